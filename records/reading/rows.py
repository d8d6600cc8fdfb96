"""What each row of a table says."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, time
from functools import cached_property, lru_cache
from typing import NamedTuple

from records.reading.cells import DASHES, name_key, partners_in, read_name, word_key
from records.reading.dates import DateOrder, When, is_a_month, read_date, read_time
from records.reading.delimited import BALTIC, DelimitedSheet
from records.reading.endings import (
    DRAWS,
    ENDING_COLUMNS,
    REASONS,
    WINNERS,
    Ending,
    ScoreKind,
    read_ending,
    read_score,
    spell_out,
)
from records.reading.files import Table
from records.reading.headers import COLUMNS, SEAT_COLUMNS, Header
from records.reading.problems import Problem, Unreadable, quoted
from records.reading.workbook import WorkbookSheet
from records.spreadsheets import LITHUANIAN_STATUSES, unguarded
from scoring.errors import gettext_noop
from scoring.rules import HouseRules
from scoring.seats import Seating

MAX_PROBLEMS = 10_000
TOTALS_ROW = frozenset(("total", "totals", "grandtotal", "sum", "isviso", "viso", "suma"))
NO_CONTENT = re.compile(r"\s*([-–—_=\x1a]*|```\w*)\s*")
NOT_COUNTED = frozenset(
    word_key(word)
    for status, title in LITHUANIAN_STATUSES.items()
    if status != "finished"
    for word in (status, title)
)
NOBODY_WINS = frozenset(word for word, reason in REASONS.items() if reason in ("draw", "double_forfeit"))
NOT_LITHUANIAN = re.compile(r"[^\x00-\x7fąčęėįšųūžĄČĘĖĮŠŲŪŽ„“”’–]")


class Name(NamedTuple):
    """A name as the file first spells it, and where. With an id, it is not any other of that name."""

    text: str
    row: int
    column: str
    id: str = ""
    # “Ona, Jonas” as a whole side may be a pair, or a surname and a first name.
    may_be_two: bool = False


class MatchRow(NamedTuple):
    """`a` and `b` hold keys of Contents.names, in seat order."""

    row: int
    when: When
    a: tuple[str, ...]
    b: tuple[str, ...]
    ending: Ending


class Problems(list[Problem]):
    """Keeps the first of however many there are."""

    total = 0

    def add(self, problem: Problem) -> None:
        self.total += 1
        if len(self) < MAX_PROBLEMS:
            self.append(problem)

    def drop(self, unwanted: Callable[[Problem], bool]) -> None:
        kept = [problem for problem in self if not unwanted(problem)]
        self.total -= len(self) - len(kept)
        self[:] = kept


@dataclass(slots=True)
class Contents:
    names: dict[str, Name] = field(default_factory=dict)
    matches: list[MatchRow] = field(default_factory=list)
    date_order: DateOrder = "dmy"
    score: ScoreKind | None = None
    errors: Problems = field(default_factory=Problems)
    warnings: Problems = field(default_factory=Problems)

    def day_of(self, match: MatchRow) -> date:
        day = match.when.day(self.date_order)
        assert day is not None  # rows without a day in this order were taken out
        return day


def needs_score(header: Header) -> bool:
    """Beside a winner, a score is read only if the organiser says what it counts."""
    return (
        not (header.winners_first or header.read.keys() & {"winner", "marks_a"}) or "score" in header.answered
    )


class RowReader:
    def __init__(self, table: Table, rules: HouseRules, score: ScoreKind | None, alone: bool | None) -> None:
        self.alone, self.winners_first, self.asked = alone, table.header.winners_first, set[str]()
        self.reads_score = "marks_a" not in table.header.read and bool(score or needs_score(table.header))
        self.header, self.sheet = table.header, table.sheet
        self.has_partners = table.header.has_partners
        self.last_dated = 0, ""
        self.contents = Contents(score=score)
        self.of_players = table.header.kind == "players"
        self.encoding = table.sheet.encoding if isinstance(table.sheet, DelimitedSheet) else None
        self.title_keys = {column: word_key(self.header.title(column)) for column in self.header.read}
        # A club's file says the same few things over and over.
        remembered = lru_cache(maxsize=50_000)
        self.word = remembered(word_key)
        self.name = remembered(self._name)
        self.date = remembered(lambda text: read_date(text, table.sheet.epoch))
        self.time = remembered(read_time)
        self.ending = remembered(lambda cells, sizes: read_ending(cells, Seating(*sizes), rules))

    def read_row(self, number: int, cells: list[str]) -> None:
        texts = dict.fromkeys(COLUMNS, "")
        for column, place in self.header.read.items():
            if place < len(cells):
                texts[column] = cells[place]
        if self.of_players:
            self._read_player(number, texts)
        elif self._overlong(cells):
            message = gettext_noop(
                "This row has more cells than the header. Put quotes around a cell that holds the separator."
            )
            self.contents.errors.add(Problem("extra_cells", message, row=number))
        elif not self._passed_over(number, cells, texts):
            self._read_match(number, texts)

    def _overlong(self, cells: list[str]) -> bool:
        """A remark may stand right of the table, but a number there was pushed out by a stray separator."""
        beyond = cells[len(self.header.titles) :] if self.header.titles and self.encoding else []
        return any(len(cell.strip()) in (1, 2) for cell in beyond)

    def _passed_over(self, number: int, cells: list[str], texts: dict[str, str]) -> bool:
        """Whether this row is the furniture of a table, or a match that does not count."""
        if self.word(texts["status"]) in NOT_COUNTED:
            message = gettext_noop("This match is not finished, so it is left out.")
            self._warn("not_finished", message, number, "status")
            return True
        if self.word(texts["a1"]) and self.word(texts["b1"]):
            return all(self.word(texts[column]) == self.title_keys[column] for column in ("date", "a1", "b1"))
        words = [self.word(cell) for cell in cells if not NO_CONTENT.fullmatch(cell)]
        if TOTALS_ROW.intersection(words) and not any(
            self.word(texts[seat]) not in TOTALS_ROW and self.word(texts[seat]) for seat in SEAT_COLUMNS
        ):
            message = gettext_noop("This row holds totals, so it is left out.")
            self.contents.warnings.add(Problem("totals_row", message, row=number))
            return True
        if len(words) == 1 and is_a_month(texts["date"]):
            return True
        return all(NO_CONTENT.fullmatch(text) for text in texts.values())

    def _read_player(self, number: int, texts: dict[str, str]) -> None:
        text = f"{texts['name']} {texts['surname']}".strip()
        if NO_CONTENT.fullmatch(text) or self.word(text).rstrip("0123456789") in TOTALS_ROW:
            return
        try:
            key = self._note_name(text, number, "name")
        except Unreadable as error:
            self._refuse(error, number, "name")
            return
        if key and (first := self.contents.names[key].row) != number:
            message = gettext_noop("This name is in row %(row)d too; both rows are taken for one player.")
            self._warn("repeated_name", message, number, "name", row=first)

    def _read_match(self, number: int, texts: dict[str, str]) -> None:
        errors_before = self.contents.errors.total
        when = ending = None
        try:
            when = self.date(self._date_shown(number, texts["date"]))
        except Unreadable as error:
            self._refuse(error, number, "date")
        try:
            clock: time | None = self.time(texts["time"])
            if when and clock:
                when = when._replace(clock=clock)
        except Unreadable as error:
            self._refuse(error, number, "time")
        seated: list[str] = []
        a, b = (self._side(number, texts, side, seated) for side in "ab")
        drawn = self.word(texts["reason"]) in NOBODY_WINS
        texts["winner"] = "a" if self.winners_first and not drawn else self._side_named(texts["winner"], a, b)
        try:
            if not self._score_is_clear(number, texts):
                return
            ending = self.ending(tuple(map(texts.get, ENDING_COLUMNS)), (len(a) or 2, len(b) or 2))
        except Unreadable as error:
            self._refuse(error, number, "winner")
        if when and ending and self.contents.errors.total == errors_before:
            self.contents.matches.append(MatchRow(number, when, a, b, ending))

    def _score_is_clear(self, number: int, texts: dict[str, str]) -> bool:
        column = "score"
        if texts["winner"][:1].isdigit() and read_score(texts["winner"]):
            texts["score"], texts["winner"], column = texts["winner"], "", "winner"
        elif not self.reads_score or NO_CONTENT.fullmatch(texts["score"]):
            return True
        if (score := read_score(text := texts["score"])) is None:
            if texts["winner"] or self.word(text) not in (*WINNERS, *DRAWS):
                message = gettext_noop("“%(text)s” cannot be read as a score. Write it like 12:5, as text.")
                raise Unreadable("invalid_score", message, column=column, text=quoted(text))
            texts["winner"] = text
        elif self.contents.score:
            spell_out(score, self.contents.score, texts)
        else:
            message = gettext_noop("Say what a score such as %(a)d:%(b)d counts.")
            self._ask("ambiguous_score", message, number, column, a=score[0], b=score[1])
        return score is None or bool(self.contents.score)

    def _date_shown(self, number: int, text: str) -> str:
        """A date merged down a night's rows is stored in the first of them alone."""
        if text:
            self.last_dated = number, text
            return text
        row, above = self.last_dated
        return above if number <= self._merged_dates.get(row, 0) else ""

    @cached_property
    def _merged_dates(self) -> dict[int, int]:
        sheet = self.sheet
        return sheet.merged_down(self.header.places["date"]) if isinstance(sheet, WorkbookSheet) else {}

    def _side_named(self, winner: str, a: tuple[str, ...], b: tuple[str, ...]) -> str:
        """The side whose players the winner's cell names; or else the cell as it is."""
        if not winner or self.word(winner) in WINNERS:
            return winner
        named = {name_key(name) for name in partners_in(winner)} - {""}
        return next((side for side, keys in (("a", a), ("b", b)) if named and named <= set(keys)), winner)

    def _side(self, number: int, texts: dict[str, str], side: str, seated: list[str]) -> tuple[str, ...]:
        start = len(seated)
        if not self.has_partners:
            texts[f"{side}1"], texts[f"{side}2"] = partners_in(texts[f"{side}1"])
        for column in (f"{side}1", f"{side}2"):
            try:
                text, id = texts[column], texts[f"{column}_id"].strip()[:36]
                nobody = column[1] == "2" and text.strip() in DASHES
                key = "" if nobody else self._note_name(text, number, column, id)
                if not key and column[1] == "1":
                    raise Unreadable("required", gettext_noop("The name is missing."))
                if key in seated[start:] and self.alone is not False:
                    if self.alone is None:
                        message = gettext_noop(
                            "%(name)s has both seats of a side. Say whether that means playing alone."
                        )
                        self._ask(
                            "ambiguous_partner", message, number, column, name=self.contents.names[key].text
                        )
                    key = ""
                if key in seated:
                    message = gettext_noop("%(name)s has two seats in this match.")
                    raise Unreadable("seated_twice", message, name=self.contents.names[key].text)
            except Unreadable as error:
                self._refuse(error, number, column)
            else:
                seated += [key] if key else []
        return tuple(seated[start:])

    def _name(self, text: str) -> tuple[str, str]:
        name = read_name(unguarded(text.strip()) if self.encoding else text)
        return name_key(name), name

    def _note_name(self, text: str, number: int, column: str, id: str = "") -> str:
        key, name = self.name(text)
        key = f"{key}\0{id}" if key and id else key
        known = self.contents.names.get(key)
        if key and not known:
            whole_side = not self.of_players and not self.has_partners
            may_be_two = whole_side and any(mark in text.strip() for mark in ",;\n")
            self.contents.names[key] = Name(name, number, self.header.title(column), id, may_be_two)
            if self.encoding == BALTIC and NOT_LITHUANIAN.search(name):
                message = gettext_noop(
                    "The file was read as Windows-1257. If “%(name)s” looks wrong, save it as “CSV UTF-8”."
                )
                self._warn("doubtful_letters", message, number, column, name=name)
        elif known and known.text != name and _one_case(known.text) and not _one_case(name):
            # Of JONAS, jonas and Jonas, the last is how the player would write it.
            self.contents.names[key] = known._replace(text=name)
        return key

    def _warn(self, code: str, message: str, number: int, column: str, **values: object) -> None:
        self.contents.warnings.add(Problem(code, message, values, number, self.header.title(column)))

    def _ask(self, code: str, message: str, number: int, column: str, **values: object) -> None:
        """Once for the whole file."""
        if code not in self.asked:
            self.asked.add(code)
            self.contents.errors.add(Problem(code, message, values, number, self.header.title(column)))

    def _refuse(self, error: Unreadable, number: int, column: str) -> None:
        title = self.header.title(error.problem.column or column)
        self.contents.errors.add(replace(error.problem, row=number, column=title))


def _one_case(name: str) -> bool:
    return name.isupper() or name.islower()
