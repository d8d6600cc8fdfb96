"""The columns that an import knows, under their English and Lithuanian titles."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Literal

from records.reading.cells import tidy, word_key
from records.reading.dates import read_date
from records.reading.problems import Unreadable, quoted
from records.reading.sheets import Row, Sheet

ROWS_SEARCHED = 50
SEAT_COLUMNS = ("a1", "a2", "b1", "b2")
TOTAL_COLUMNS = ("marks_a", "marks_b", "rams_a", "rams_b")
# An export tells namesakes apart by these.
ID_COLUMNS = tuple(f"{seat}_id" for seat in SEAT_COLUMNS)
PLAYER_COLUMNS = ("name", "surname")

# The titles of the Lithuanian template and export. They are a file format, so they are not in the catalogue.
LITHUANIAN_TITLES = {
    "date": "Data",
    "time": "Laikas",
    "a1": "A1",
    "a2": "A2",
    "b1": "B1",
    "b2": "B2",
    "winner": "Laimėtojas",
    "marks_a": "Raštai A",
    "marks_b": "Raštai B",
    "rams_a": "Avinai A",
    "rams_b": "Avinai B",
    "reason": "Priežastis",
    "target_marks": "Raštų riba",
    "status": "Būsena",
    **{column: column.upper().replace("_", " ") for column in ID_COLUMNS},
    "name": "Vardas",
    "surname": "Pavardė",
}
COLUMNS = tuple(LITHUANIAN_TITLES)
OTHER_TITLES = {
    "date": "played at, played on, match date, date played, diena, partijos data, žaidimo data",
    "winner": "winners, winning side, won by, laimėtojai, laimėjo, nugalėtojas, nugalėtojai, laimėjusi pora",
    "reason": "ending, baigtis, pabaiga",
    "name": "player, players, names, player name, full name, first name, žaidėjas, žaidėjai, "
    "vardas pavardė, vardas ir pavardė, žaidėjo vardas, narys, nariai",
    "surname": "last name, family name",
    **{
        f"{side}{seat}": f"player {side}{seat}, {side}{seat} player, side {side} player {seat}, "
        f"team {side} player {seat}, {side} player {seat}, žaidėjas {side}{seat}, {side}{seat} žaidėjas, "
        f"{side} žaidėjas {seat}"
        for side in "ab"
        for seat in "12"
    },
    **{f"marks_{side}": f"{side} marks, {side} raštai, {side} poros raštai" for side in "ab"},
    **{f"rams_{side}": f"{side} rams, {side} avinai, {side} poros avinai" for side in "ab"},
}
KNOWN_TITLES = {
    word_key(title): column
    for column in COLUMNS
    for title in (column, LITHUANIAN_TITLES[column], *OTHER_TITLES.get(column, column).split(", "))
}
# A table with such a title holds matches, though its only known column may be “Player”.
SPEAKS_OF_MATCHES = re.compile("opponent|winner|varzov|priesinink|laimejo|laimetoj|nugaletoj")


@dataclass(frozen=True, slots=True)
class Header:
    """Where a sheet's table starts, and which of its columns (from 0) holds what."""

    row: int
    rows_before_data: int
    titles: tuple[str, ...]
    places: Mapping[str, int]
    doubled: tuple[str, ...] = ()
    # The columns that the organiser has placed, or has said are not there.
    answered: frozenset[str] = frozenset()

    @property
    def kind(self) -> Literal["results", "players"]:
        # A list of members may well have a date, a status or a reason beside each name.
        of_results = self.places.keys() & {*SEAT_COLUMNS, *TOTAL_COLUMNS, "winner"}
        if "name" not in self.places or of_results:
            return "results"
        in_doubt = any(SPEAKS_OF_MATCHES.search(word_key(title)) for title in self.unused)
        return "results" if in_doubt and "name" not in self.answered else "players"

    @property
    def missing(self) -> list[str]:
        if self.kind == "players":
            return []
        needed = ["date", "a1", "b1"]
        # With one partner's column and not the other's, every match would pass for one su Joneliu.
        if self.has_partners or self._may_have_partners:
            needed += ["a2", "b2"]
        needed += TOTAL_COLUMNS if self.places.keys() & TOTAL_COLUMNS else ["winner"]
        return [column for column in needed if column not in self.places]

    @property
    def has_partners(self) -> bool:
        return "a2" in self.places or "b2" in self.places

    @property
    def _may_have_partners(self) -> bool:
        """Whether two unknown columns stand where partners would: after each first player, or after both."""
        if not self.places.keys() >= {"a1", "b1"} or self.answered >= {"a2", "b2"}:
            return False
        first, last = sorted((self.places["a1"], self.places["b1"]))
        unknown = {place for place, title in enumerate(self.titles) if title} - set(self.places.values())
        return unknown >= {last + 2 if last == first + 1 else first + 1, last + 1}

    @property
    def strength(self) -> tuple[bool, int, int]:
        """Orders the candidates for a file's header, the likeliest last."""
        return self.kind == "results" and len(self.places) > 2, len(self.places), len(self.titles)

    @property
    def unused(self) -> list[str]:
        used = set(self.places.values())
        return [title for place, title in enumerate(self.titles) if title and place not in used]

    def title(self, column: str) -> str:
        """What the file itself calls a column."""
        place = self.places.get(column, len(self.titles))
        return (self.titles[place] if place < len(self.titles) else "") or column


def find_header(sheet: Sheet) -> Header | None:
    """The row that names the most known columns; failing that, the first of the widest."""
    top = list(islice(sheet.rows(), ROWS_SEARCHED))
    candidates = [_as_header(row, count) for count, row in enumerate(top, 1)]
    widest = max(candidates, key=_width, default=None)
    # A title such as "Players", alone above a wider table, is not that table's header.
    named = [
        header for header in candidates if header.places and widest and _width(header) * 2 >= _width(widest)
    ]
    best = max(candidates, key=lambda header: header.strength[:2], default=None)
    if best and best.strength[0]:
        return best
    return max(named, key=lambda header: (len(header.places), _width(header)), default=widest)


def header_at(sheet: Sheet, number: int) -> Header:
    """The table begins below this row. A row that is empty, or row 0, gives it no titles."""
    above = list(takewhile(lambda row: row[0] <= number, islice(sheet.rows(), ROWS_SEARCHED)))
    if above and above[-1][0] == number:
        return _as_header(above[-1], len(above))
    return Header(number, len(above), (), {})


def with_chosen_columns(header: Header, chosen: Mapping[str, int]) -> Header:
    """`chosen` gives columns by their number from 1, or 0 for one that the file does not have."""
    taken = {number - 1 for number in chosen.values()}
    places = {column: place for column, place in header.places.items() if place not in taken}
    places = {column: place for column, place in places.items() if column not in chosen}
    places |= {column: number - 1 for column, number in chosen.items() if number}
    doubled = tuple(column for column in header.doubled if column not in chosen and column in places)
    mapped = Header(header.row, header.rows_before_data, header.titles, places, doubled, frozenset(chosen))
    if "date" in places and _is_a_date(mapped.title("date")):
        # The file has no header at all: this row is its first match.
        return Header(header.row - 1, header.rows_before_data - 1, (), places, doubled)
    return mapped


def _as_header(row: Row, count: int) -> Header:
    number, cells = row
    places: dict[str, int] = {}
    doubled = []
    for place, cell in enumerate(cells):
        column = KNOWN_TITLES.get(word_key(cell))
        if column and places.setdefault(column, place) != place:
            doubled.append(column)
    return Header(number, count, tuple(quoted(tidy(cell)) for cell in cells), places, tuple(doubled))


def _width(header: Header) -> int:
    return sum(map(bool, header.titles))


def _is_a_date(text: str) -> bool:
    try:
        read_date(text)
    except Unreadable:
        return False
    return True
