"""Finds the table in a file, and refuses quickly what is no table or too large a one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import Any

from records.reading.cells import tidy
from records.reading.delimited import NO_SEPARATOR, DelimitedSheet, ways_to_read
from records.reading.headers import (
    PLAYER_COLUMNS,
    ROWS_SEARCHED,
    SURNAME,
    Header,
    Kind,
    find_header,
    header_at,
    holds_data,
    with_chosen_columns,
)
from records.reading.problems import Unreadable, not_a_table
from records.reading.sheets import Row, Sheet
from records.reading.workbook import visible_sheets
from scoring.errors import gettext_noop

MAX_UPLOAD_BYTES = 20 << 20
MAX_UPLOAD_ROWS = 200_000
OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"
NO_TABLES = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp|%PDF-|\x1f\x8b|\{\\rtf"
    rb"|(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|svg|table)",
    re.DOTALL | re.IGNORECASE,
)
YES_OR_NO = ("taip", "ne", "yes", "no", "true", "false")
LOOKS_LIKE_A_NAME = re.compile(r"[^\W\d_]+\.?(?:(?:[-'’]|,? +)[^\W\d_]+\.?){0,3}")


@dataclass(frozen=True, slots=True)
class Table:
    sheet: Sheet
    header: Header
    size: int
    # Other sheets of the workbook whose tables could be imported just as well, and are not.
    rivals: tuple[str, ...] = ()
    most_rows: int | None = None
    # Nothing shows whether its first row holds titles, and it is taken to.
    titles_in_doubt: bool = False

    def rows(self) -> Iterator[Row]:
        for count, row in enumerate(islice(self.sheet.rows(), self.header.rows_before_data, None), 1):
            if self.most_rows and count > self.most_rows:
                raise _too_many_rows()
            yield row


def open_table(
    data: bytes,
    *,
    sheet: str = "",
    header_row: int | None = None,
    columns: Mapping[str, int] | None = None,
    kind: Kind | None = None,
    limited: bool = True,
) -> Table:
    """Raises Unreadable for a file that no choice of sheet or columns would make readable."""
    found = _candidates(data, limited)
    if sheet:
        found = [candidate for candidate in found if candidate[0].name == sheet]
        if not found:
            message = gettext_noop("The file has no sheet named “%(text)s” with a table on it.")
            raise Unreadable("no_such_sheet", message, text=sheet)
    if not found:
        raise Unreadable("empty", gettext_noop("The file is empty."))
    best, header = max(found, key=lambda candidate: candidate[1].strength)
    if not header.places and not columns:
        best, header = _bare_list_of_names(found) or (best, header)
    rivals = tuple(
        other.name
        for other, its in found
        if other.name != best.name
        and its.places
        and (its.kind, its.strength[0]) == (header.kind, header.strength[0])
    )
    titles_in_doubt = False
    if header_row is not None:
        header = header_at(best, header_row)
    elif not header.places and holds_data(header):
        header = Header(header.row - 1, header.rows_before_data - 1, (), {})
    elif not header.places:
        titles_in_doubt = True
    header = replace(with_chosen_columns(header, columns) if columns else header, said_kind=kind)
    if "name" not in header.places and (kind == "players" or (header.of_no_known_kind and not header.titles)):
        header = _with_names_found(best, header)
    size = best.count() - header.rows_before_data
    if limited and size > MAX_UPLOAD_ROWS:
        raise _too_many_rows()
    return Table(best, header, size, rivals, MAX_UPLOAD_ROWS if limited else None, titles_in_doubt)


def open_as_answered(data: bytes, answers: Mapping[str, Any], *, limited: bool = True) -> Table:
    options = {name: answers[name] for name in ("sheet", "header_row", "columns", "kind") if name in answers}
    return open_table(data, limited=limited, **options)


def _candidates(data: bytes, limited: bool) -> list[tuple[Sheet, Header]]:
    if data.startswith(OLD_OR_LOCKED_WORKBOOK):
        message = gettext_noop(
            "This is an old (XLS) or password-protected workbook. Save it as XLSX without a password."
        )
        raise Unreadable("old_workbook", message)
    if NO_TABLES.match(data[:200]):
        raise not_a_table()
    if data.startswith(b"PK\x03\x04"):
        sheets = visible_sheets(data, limited)
        return [(sheet, header) for sheet in sheets if (header := find_header(sheet))]
    found: list[tuple[Sheet, Header]] = []
    refusals = []
    for way in ways_to_read(data):
        try:
            if header := find_header(way):
                found.append((way, header))
        except Unreadable as refusal:
            refusals.append(refusal)
    # Under a wrong separator a sound file may seem to leave a quote open, and the other way round.
    if refusals and not any(header.places for _, header in found):
        raise refusals[-1]
    return found


def _bare_list_of_names(found: list[tuple[Sheet, Header]]) -> tuple[Sheet, Header] | None:
    """A single column of names needs no header."""
    sheet = found[0][0]
    if isinstance(sheet, DelimitedSheet) and sheet.separator != NO_SEPARATOR:
        return None
    rows = [cells for _, cells in islice(sheet.rows(), ROWS_SEARCHED)]
    places = {place for cells in rows for place, cell in enumerate(cells) if cell.strip()}
    if len(places) != 1:
        return None
    place = places.pop()
    if len(rows) < 2 or not all(LOOKS_LIKE_A_NAME.fullmatch(tidy(cells[place])) for cells in rows):
        return None
    return sheet, Header(0, 0, (), {"name": place})


def _with_names_found(sheet: Sheet, header: Header) -> Header:
    """The first column of names, with any surnames beside it. Unasked, only if the table plainly lists people."""
    rows = (cells for _, cells in islice(sheet.rows(), header.rows_before_data, ROWS_SEARCHED))
    columns = [[tidy(cell) for cell in cells if cell.strip()] for cells in zip_longest(*rows, fillvalue="")]
    of_names = [
        place
        for place, cells in enumerate(columns)
        if cells
        and all(
            LOOKS_LIKE_A_NAME.fullmatch(it) and it[0].isupper() and it.lower() not in YES_OR_NO
            for it in cells
        )
    ]
    places = dict(zip(PLAYER_COLUMNS, of_names, strict=False))
    if len(places) == 2 and (of_names[1] > of_names[0] + 1 or all(" " in it for it in columns[of_names[0]])):
        del places["surname"]
    with_surnames = [any(map(SURNAME.search, columns[at])) for at in of_names]
    plainly = len(places) == 2 and with_surnames == [False, True]
    return replace(header, places={**header.places, **places}) if header.said_kind or plainly else header


def _too_many_rows() -> Unreadable:
    message = gettext_noop(
        "An upload has at most 200,000 rows. Split the file, or use the command “avinas import_results”."
    )
    return Unreadable("too_many_rows", message)
