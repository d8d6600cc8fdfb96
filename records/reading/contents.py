"""What a table says: its matches or players, and everything that is wrong or unclear in it."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, time
from functools import cached_property, lru_cache
from typing import NamedTuple

from records.reading.cells import DASHES, name_key, partners_in, read_name, word_key
from records.reading.dates import DateOrder, When, is_a_month, read_date, read_time
from records.reading.delimited import BALTIC, DelimitedSheet
from records.reading.endings import ENDING_COLUMNS, WINNERS, Ending, read_ending
from records.reading.files import Table
from records.reading.headers import COLUMNS, PLAYER_COLUMNS, SEAT_COLUMNS
from records.reading.problems import Problem, Unreadable
from records.reading.workbook import WorkbookSheet
from records.spreadsheets import LITHUANIAN_STATUSES, unguarded
from scoring.errors import gettext_noop
from scoring.rules import STANDARD_RULES, HouseRules
from scoring.seats import Seating

MAX_PROBLEMS = 10_000
PROGRESS_EVERY = 5_000
TOTALS_ROW = frozenset(("total", "totals", "grandtotal", "sum", "isviso", "viso", "suma"))
NO_CONTENT = re.compile(r"\s*([-–—_=\x1a]*|```\w*)\s*")
NOT_COUNTED = frozenset(
    word_key(word)
    for status, title in LITHUANIAN_STATUSES.items()
    if status != "finished"
    for word in (status, title)
)
NOT_LITHUANIAN = re.compile(r"[^\x00-\x7fąčęėįšųūžĄČĘĖĮŠŲŪŽ„“”’–]")
SEATINGS = {(a, b): Seating(a, b) for a in (1, 2) for b in (1, 2)}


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


@dataclass(slots=True)
class Contents:
    names: dict[str, Name] = field(default_factory=dict)
    matches: list[MatchRow] = field(default_factory=list)
    date_order: DateOrder = "dmy"
    errors: Problems = field(default_factory=Problems)
    warnings: Problems = field(default_factory=Problems)

    def day_of(self, match: MatchRow) -> date:
        day = match.when.day(self.date_order)
        assert day is not None  # rows without a day in this order were taken out
        return day


def read_contents(
    table: Table,
    rules: HouseRules = STANDARD_RULES,
    date_order: DateOrder | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Contents:
    reader = _Reader(table, rules)
    contents = reader.contents
    for question in _questions_about_the_table(table):
        contents.errors.add(question)
    if contents.errors:
        return contents
    try:
        for count, (number, cells) in enumerate(table.rows(), 1):
            reader.read_row(number, cells)
            if count % PROGRESS_EVERY == 0:
                on_progress(min(count / max(table.size, 1), 1))
    except Unreadable as error:
        contents.errors.add(error.problem)
    _settle_date_order(contents, date_order, table.header.title("date"))
    _warn_of_swapped_dates(contents, table.header.title("date"))
    if not contents.names and not contents.errors and not contents.warnings:
        contents.warnings.add(Problem("no_rows", gettext_noop("The file has no rows below its header.")))
    contents.errors.sort(key=lambda problem: problem.row or 0)
    return contents


def _questions_about_the_table(table: Table) -> list[Problem]:
    header = table.header
    if table.rivals:
        message = gettext_noop("Several sheets hold such a table: %(sheets)s. Choose the one to import.")
        return [Problem("ambiguous_sheet", message, {"sheets": ", ".join((table.sheet.name, *table.rivals))})]
    missing = gettext_noop("No column is headed “%(column)s”. Rename a column, or say which one it is.")
    doubled = gettext_noop("More than one column could be “%(column)s”. Say which one it is.")
    used = PLAYER_COLUMNS if header.kind == "players" else COLUMNS[: -len(PLAYER_COLUMNS)]
    return [
        *(Problem("missing_column", missing, {"column": name}, header.row, name) for name in header.missing),
        *(
            Problem("ambiguous_column", doubled, {"column": name}, header.row, name)
            for name in header.doubled
            if name in used
        ),
    ]


class _Reader:
    def __init__(self, table: Table, rules: HouseRules) -> None:
        self.header, self.sheet = table.header, table.sheet
        self.has_partners = table.header.has_partners
        self.last_dated = 0, ""
        self.contents = Contents()
        self.of_players = table.header.kind == "players"
        self.encoding = table.sheet.encoding if isinstance(table.sheet, DelimitedSheet) else None
        self.title_keys = {column: word_key(self.header.title(column)) for column in self.header.places}
        # A club's file says the same few things over and over.
        remembered = lru_cache(maxsize=50_000)
        self.word = remembered(word_key)
        self.name = remembered(self._name)
        self.date = remembered(lambda text: read_date(text, table.sheet.epoch))
        self.time = remembered(read_time)
        self.ending = remembered(lambda cells, sizes: read_ending(cells, SEATINGS[sizes], rules))

    def read_row(self, number: int, cells: list[str]) -> None:
        texts = dict.fromkeys(COLUMNS, "")
        for column, place in self.header.places.items():
            if place < len(cells):
                texts[column] = cells[place]
        if self.of_players:
            self._read_player(number, texts)
        elif self.header.titles and self.encoding and any(map(str.strip, cells[len(self.header.titles) :])):
            self._read_overlong(number, cells, texts)
        elif not self._passed_over(number, cells, texts):
            self._read_match(number, texts)

    def _read_overlong(self, number: int, cells: list[str], texts: dict[str, str]) -> None:
        """A remark may stand right of the table, but a number there was pushed out by a stray separator."""
        if any(len(cell.strip()) in (1, 2) for cell in cells[len(self.header.titles) :]):
            message = gettext_noop(
                "This row has more cells than the header. Put quotes around a cell that holds the separator."
            )
            self.contents.errors.add(Problem("extra_cells", message, row=number))
        elif not self._passed_over(number, cells, texts):
            self._read_match(number, texts)

    def _passed_over(self, number: int, cells: list[str], texts: dict[str, str]) -> bool:
        """Whether this row is the furniture of a table, or a match that does not count."""
        if self.word(texts["status"]) in NOT_COUNTED:
            message = gettext_noop("This match is not finished, so it is left out.")
            self.contents.warnings.add(
                Problem("not_finished", message, {}, number, self.header.title("status"))
            )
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
            title = self.header.title("name")
            self.contents.warnings.add(Problem("repeated_name", message, {"row": first}, number, title))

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
        texts["winner"] = self._side_named(texts["winner"], a, b)
        try:
            ending = self.ending(tuple(map(texts.get, ENDING_COLUMNS)), (len(a) or 2, len(b) or 2))
        except Unreadable as error:
            self._refuse(error, number, "winner")
        if when and ending and self.contents.errors.total == errors_before:
            self.contents.matches.append(MatchRow(number, when, a, b, ending))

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
                problem = Problem(
                    "doubtful_letters", message, {"name": name}, number, self.header.title(column)
                )
                self.contents.warnings.add(problem)
        elif known and known.text != name and _one_case(known.text) and not _one_case(name):
            # Of JONAS, jonas and Jonas, the last is how the player would write it.
            self.contents.names[key] = known._replace(text=name)
        return key

    def _refuse(self, error: Unreadable, number: int, column: str) -> None:
        self.contents.errors.add(error.problem.at(number, self.header.title(error.problem.column or column)))


def _one_case(name: str) -> bool:
    return name.isupper() or name.islower()


def _warn_of_swapped_dates(contents: Contents, column: str) -> None:
    """A spreadsheet that expects the month first makes 3 July of 07/03, and leaves 14/03 as text."""
    dates = [match for match in contents.matches if not match.when.only_order]
    if len(dates) == len(contents.matches):
        return
    if any(match.when.dmy != match.when.mdy or contents.day_of(match).day > 12 for match in dates):
        return
    message = gettext_noop(
        "This date is read as %(day)s. The dates after the 12th are written in another way, "
        "so a spreadsheet may have swapped its day and month. Check it."
    )
    for match in dates:
        if (day := contents.day_of(match)).day != day.month:
            contents.warnings.add(Problem("doubtful_date", message, {"day": str(day)}, match.row, column))


def _settle_date_order(contents: Contents, chosen: DateOrder | None, column: str) -> None:
    """One order holds for the whole file: the one chosen, or the one that its own dates prove."""
    proofs = Counter(order for match in contents.matches if (order := match.when.only_order))
    if not chosen and not proofs:
        if unclear := next((match for match in contents.matches if match.when.dmy != match.when.mdy), None):
            message = gettext_noop(
                "This date is either %(dmy)s or %(mdy)s, and no other row tells which. "
                "Say whether the day or the month comes first (date_order)."
            )
            readings = {"dmy": str(unclear.when.dmy), "mdy": str(unclear.when.mdy)}
            contents.errors.add(Problem("ambiguous_date_order", message, readings, unclear.row, column))
        return
    contents.date_order = order = chosen or proofs.most_common(1)[0][0]
    if order == "dmy":
        message = gettext_noop("This date has its month first, but the file is read with the day first.")
    else:
        message = gettext_noop("This date has its day first, but the file is read with the month first.")
    for match in contents.matches:
        if not match.when.day(order):
            contents.errors.add(Problem("mixed_date_order", message, {}, match.row, column))
    contents.matches = [match for match in contents.matches if match.when.day(order)]
