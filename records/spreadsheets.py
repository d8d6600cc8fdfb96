"""Writes tables that open properly in a spreadsheet program, and in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import chain, islice

Value = str | int | float | bool | date | datetime | None
Rows = Iterable[Sequence[Value]]

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
LITHUANIAN_STATUSES = {
    "scheduled": "numatyta",
    "playing": "žaidžiama",
    "unconfirmed": "nepatvirtinta",
    "disputed": "ginčijama",
    "finished": "baigta",
    "void": "anuliuota",
}
# Where a cell begins under any usual separator, if a formula follows. Apostrophes that are already there are
# guarded too, so that taking one off always gives the text back.
CELL_START, FORMULA = r"(?<![^,;|\t\r\n])", r"""(?=['"\s]*[-=+@＝＋－＠])"""
TO_GUARD, GUARD = re.compile(CELL_START + FORMULA), re.compile(f"{CELL_START}'{FORMULA}")
# XML cannot hold these letters, and a spreadsheet would take a literal _x0041_ for the letter A.
NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
ROWS_MEASURED = 200


def guarded(text: str) -> str:
    """CSV has no types, so text that a spreadsheet would run as a formula goes behind an apostrophe."""
    return TO_GUARD.sub("'", text)


def unguarded(text: str) -> str:
    return GUARD.sub("", text)


def write_table(file_format: str, titles: Sequence[str], rows: Rows) -> bytes:
    return write_xlsx(titles, rows) if file_format == "xlsx" else write_csv(titles, rows)


def write_csv(titles: Sequence[str], rows: Rows) -> bytes:
    """Semicolons and decimal commas, as a Lithuanian Excel expects; the byte-order mark tells it UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(map(_as_text, row) for row in chain([titles], rows))
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(titles: Sequence[str], rows: Rows) -> bytes:
    # Here, since it brings numpy with it, and most processes never write a workbook.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Avinas")
    sheet.freeze_panes = "A2"
    rest = iter(rows)
    top = [titles, *islice(rest, ROWS_MEASURED)]
    for place, values in enumerate(zip(*top, strict=True), 1):
        width = max(len(_as_text(value)) for value in values)
        sheet.column_dimensions[get_column_letter(place)].width = min(max(width, 10) + 2, 40)

    def cell(value: Value, bold: bool) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, NEEDS_ESCAPE.sub(lambda letter: f"_x{ord(letter[0]):04X}_", value))
        text.data_type = "s"  # or =1+1 would be stored as a formula
        if bold:
            text.font = Font(bold=True)
        return text if value else None

    for number, row in enumerate(chain(top, rest)):
        sheet.append([cell(value, bold=number == 0) for value in row])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _as_text(value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return guarded(value)
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return str(int(value) if value.is_integer() else value).replace(".", ",")
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return str(value)
