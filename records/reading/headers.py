"""The columns that an import knows, under their English and Lithuanian titles."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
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
# In a file that puts the winners first, these stand for the seats.
OUTCOME_COLUMNS = dict(zip(("winner1", "winner2", "loser1", "loser2"), SEAT_COLUMNS, strict=True))
SECOND = {"winner": "winner2", "loser1": "loser2"}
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
    "winner1": "Laimėtojas 1",
    "winner2": "Laimėtojas 2",
    "loser1": "Pralaimėtojas 1",
    "loser2": "Pralaimėtojas 2",
    "score": "Rezultatas",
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
    "winner1": "1 winner, first winner, winning player 1, winner player 1, w1, 1 laimėtojas, nugalėtojas 1, "
    "1 nugalėtojas, laimėjo 1, laimėtojai 1",
    "winner2": "2 winner, second winner, winning player 2, winner player 2, winner partner, winner's partner, w2, "
    "2 laimėtojas, nugalėtojas 2, 2 nugalėtojas, laimėjo 2, laimėtojai 2, laimėtojo partneris",
    "loser1": "loser, losers, losing side, 1 loser, first loser, losing player 1, loser player 1, l1, pralaimėtojas, "
    "pralaimėtojai, pralaimėjo, pralaimėję, pralaimėjęs, pralaimėjusi pora, 1 pralaimėtojas, pralaimėjo 1, "
    "pralaimėjęs 1, pralaimėtojai 1",
    "loser2": "2 loser, second loser, losing player 2, loser player 2, loser partner, loser's partner, l2, "
    "2 pralaimėtojas, pralaimėjo 2, pralaimėjęs 2, pralaimėtojai 2, pralaimėtojo partneris",
    "score": "result, final score, marks, raštai",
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
# No title is a yes or a no, an e-mail address or a Lithuanian surname.
SURNAME = re.compile(r"(?<!^sav)(?<!^min)(aitė|[yuū]tė|ienė|[ae]vičius|auskas|inskas|aitis)$")
NO_TITLE = re.compile(rf"^(taip|ne|yes|true|false)$|\w@\w|{SURNAME.pattern}")


Kind = Literal["results", "players"]
KINDS: tuple[Kind, ...] = ("results", "players")


@dataclass(frozen=True)
class Header:
    """Where a sheet's table starts, and which of its columns (from 0) holds what."""

    row: int
    rows_before_data: int
    titles: tuple[str, ...]
    places: Mapping[str, int]
    doubled: tuple[str, ...] = ()
    # The columns that the organiser has placed, or has said are not there.
    answered: frozenset[str] = frozenset()
    said_kind: Kind | None = None

    @property
    def winners_first(self) -> bool:
        return bool(self.places.keys() & OUTCOME_COLUMNS) and not self.places.keys() & {"a1", "b1"}

    @cached_property
    def read(self) -> dict[str, int]:
        """`places` as they are used: winners and losers are sides a and b."""
        places = {column: place for column, place in self.places.items() if column not in OUTCOME_COLUMNS}
        if self.winners_first:
            places |= {"a1": places.pop("winner")} if "winner" in places else {}
            places |= {seat: self.places[it] for it, seat in OUTCOME_COLUMNS.items() if it in self.places}
        return places

    @property
    def _speaks_of_results(self) -> bool:
        # A list of members may well have a date, a status, a score or a reason beside each name.
        return bool(self.read.keys() & {*SEAT_COLUMNS, *TOTAL_COLUMNS, "winner"})

    @property
    def of_no_known_kind(self) -> bool:
        return not (self.said_kind or "name" in self.places or self._speaks_of_results or any(self.answered))

    @property
    def kind(self) -> Kind:
        if self.said_kind or "name" not in self.places or self._speaks_of_results:
            return self.said_kind or "results"
        in_doubt = any(SPEAKS_OF_MATCHES.search(word_key(title)) for title in self.unused)
        return "results" if in_doubt and "name" not in self.answered else "players"

    @property
    def missing(self) -> list[str]:
        if self.kind == "players":
            return [] if "name" in self.places else ["name"]
        needed, has = ["date", "a1", "b1"], self.read.keys()
        # With one partner's column and not the other's, every match would pass for one su Joneliu.
        if self.has_partners or self._may_have_partners:
            needed += ["a2", "b2"]
        if has & TOTAL_COLUMNS:
            needed += TOTAL_COLUMNS[2:] if "score" in has and not has & TOTAL_COLUMNS[:2] else TOTAL_COLUMNS
        elif not (self.winners_first or "score" in has):
            needed += ["winner"]
        called = {seat: column for column, seat in OUTCOME_COLUMNS.items() if self.winners_first}
        return [called.get(column, column) for column in needed if column not in has]

    @property
    def has_partners(self) -> bool:
        return "a2" in self.read or "b2" in self.read

    @property
    def _may_have_partners(self) -> bool:
        """Whether two unknown columns stand where partners would: after each first player, or after both."""
        partners = {"winner2", "loser2"} if self.winners_first else {"a2", "b2"}
        if not self.read.keys() >= {"a1", "b1"} or self.answered >= partners:
            return False
        first, last = sorted((self.read["a1"], self.read["b1"]))
        if self.winners_first and last == first + 2 and not any(self.titles[first + 1 : last]):
            return first + 1 not in self.read.values()
        unknown = {place for place, title in enumerate(self.titles) if title} - set(self.read.values())
        return unknown >= {last + 2 if last == first + 1 else first + 1, last + 1}

    @property
    def strength(self) -> tuple[bool, int, int]:
        """Orders the candidates for a file's header, the likeliest last."""
        return self.kind == "results" and len(self.places) > 2, len(self.places), len(self.titles)

    @property
    def unused(self) -> list[str]:
        used = set(self.read.values())
        return [title for place, title in enumerate(self.titles) if title and place not in used]

    def title(self, column: str) -> str:
        """What the file itself calls a column."""
        place = self.read.get(column, len(self.titles))
        return (self.titles[place] if place < len(self.titles) else "") or column


def find_header(sheet: Sheet) -> Header | None:
    """The row that names the most known columns; failing that, the first row of the table."""
    top = list(islice(sheet.rows(), ROWS_SEARCHED))
    candidates = [_as_header(row, count) for count, row in enumerate(top, 1)]
    best = max(candidates, key=lambda header: header.strength[:2], default=None)
    if best is None or best.strength[0]:
        return best
    widest = max(map(_width, candidates))
    # A title such as "Players", alone above a wider table, is not that table's header. Nor is a member's row
    # that happens to say "narys".
    named = [
        header
        for header in candidates
        if header.places
        and _width(header) * 2 >= widest
        and not _is_a_row_with_a_known_word(header, candidates)
    ]
    if named:
        return max(named, key=lambda header: (len(header.places), _width(header)))
    first = next(place for place, header in enumerate(candidates) if _width(header) == widest)
    # A row of titles is often narrower than those below it, by the column that numbers them.
    while first and _width(above := candidates[first - 1]) * 2 > widest:
        if not (holds_data(candidates[first]) or (not above.titles[0] and _width(above) == widest - 1)):
            break
        first -= 1
    return replace(candidates[first], places={}, doubled=())


def holds_data(header: Header) -> bool:
    """Whether this row is plainly a match or a player, and no row of titles."""
    cells = header.titles
    return any(cell.isdigit() for cell in cells[:1]) or any(
        NO_TITLE.search(it.lower()) or _is_a_date(it) for it in cells
    )


def _is_a_row_with_a_known_word(header: Header, rows: list[Header]) -> bool:
    if len(header.places) > 1 or _width(header) == 1:
        return False
    again = any(
        row.places == header.places and row.titles != header.titles and _width(row) > 1 for row in rows
    )
    return again or any(NO_TITLE.search(cell.lower()) for cell in header.titles)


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
    return replace(header, places=places, doubled=doubled, answered=frozenset(chosen))


def _as_header(row: Row, count: int) -> Header:
    number, cells = row
    places: dict[str, int] = {}
    doubled = []
    known = [KNOWN_TITLES.get(word_key(cell)) for cell in cells]
    for place, column in enumerate(known):
        if column in SECOND and column in places and "loser1" in known:
            column = SECOND[column]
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
