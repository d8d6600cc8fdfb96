"""What a table says: its matches or players, and everything that is wrong or unclear in it."""

from collections import Counter
from collections.abc import Callable

from records.reading.dates import DateOrder
from records.reading.endings import ScoreKind
from records.reading.files import Table
from records.reading.headers import COLUMNS, OUTCOME_COLUMNS, PLAYER_COLUMNS
from records.reading.problems import Problem, Unreadable, quoted
from records.reading.rows import Contents, RowReader, needs_score
from scoring.errors import gettext_noop
from scoring.rules import STANDARD_RULES, HouseRules

PROGRESS_EVERY = 5_000


def read_contents(
    table: Table,
    rules: HouseRules = STANDARD_RULES,
    date_order: DateOrder | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
    *,
    score: ScoreKind | None = None,
    alone: bool | None = None,
) -> Contents:
    reader = RowReader(table, rules, score, alone)
    contents = reader.contents
    for question in _questions_about_the_table(table):
        contents.errors.add(question)
    if contents.errors:
        return contents
    if table.titles_in_doubt:
        message = gettext_noop("This row is taken for the titles, and is not imported: %(titles)s")
        titles = {"titles": quoted(", ".join(filter(None, table.header.titles)))}
        contents.warnings.add(Problem("titles_row", message, titles, table.header.row))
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
    if header.of_no_known_kind:
        message = gettext_noop("The columns’ titles are not known. Say whether these are results or players.")
        return [Problem("ambiguous_kind", message, row=header.row or None)]
    missing = gettext_noop("No column is headed “%(column)s”. Rename a column, or say which one it is.")
    doubled = gettext_noop("More than one column could be “%(column)s”. Say which one it is.")
    used = PLAYER_COLUMNS if header.kind == "players" else COLUMNS[: -len(PLAYER_COLUMNS)]
    unread = (*([] if header.winners_first else OUTCOME_COLUMNS), *([] if needs_score(header) else ["score"]))
    return [
        *(Problem("missing_column", missing, {"column": name}, header.row, name) for name in header.missing),
        *(
            Problem("ambiguous_column", doubled, {"column": name}, header.row, name)
            for name in header.doubled
            if name in used and name not in unread
        ),
    ]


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
