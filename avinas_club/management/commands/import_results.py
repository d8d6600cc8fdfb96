from argparse import BooleanOptionalAction
from io import TextIOWrapper
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management import CommandError, CommandParser

from avinas_club.management.base import AvinasCommand, club_named
from players.models import Club
from records.importing.documents import ImportDocument, ImportProblem, import_document
from records.importing.operations import import_here
from records.reading.dates import DATE_ORDERS
from records.reading.endings import SCORE_KINDS
from records.reading.headers import COLUMNS, KINDS

ANSWERS = ("date_order", "sheet", "header_row", "kind", "score", "alone", "replaces", "force")
HOW_TO_ANSWER = {
    "ambiguous_date_order": "Add --date-order dmy if the day comes first, or --date-order mdy.",
    "ambiguous_name": "Add --player NAME=ID, or --player NAME=new.",
    "ambiguous_kind": "Add --kind results, or --kind players.",
    "ambiguous_score": "Add --score marks (against each side), --score marks_given, or --score points.",
    "ambiguous_partner": "Add --alone if it does.",
    "import_changed": "Add --force to replace it all the same.",
    "ambiguous_sheet": "Add --sheet NAME.",
    "missing_column": "Add --column NAME=N, counting columns from 1; 0 means that there is none.",
    "ambiguous_column": "Add --column NAME=N for the one that you mean, counting columns from 1.",
}


def column(text: str) -> tuple[str, int]:
    name, _, number = text.partition("=")
    if name not in COLUMNS or not number.isdecimal():
        raise ValueError(text)
    return name, int(number)


def player(text: str) -> tuple[str, str]:
    name, choice = text.rsplit("=", 1)
    return name, choice


class Command(AvinasCommand):
    help = "Imports results or players from CSV, TSV or XLSX, or a whole club from its JSON export."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--club", required=True, metavar="SLUG")
        parser.add_argument("--dry-run", action="store_true", help="only say what would happen")
        parser.add_argument("--season", help="its name or id")
        parser.add_argument("--date-order", choices=DATE_ORDERS, help="for dates such as 01/02/2026")
        parser.add_argument("--sheet", help="of a workbook with several tables")
        parser.add_argument("--header-row", type=int, metavar="N", help="where it is not found; 0 for none")
        parser.add_argument("--kind", choices=KINDS, help="where the titles do not tell")
        parser.add_argument("--score", choices=SCORE_KINDS, help="what a score such as 12:5 counts")
        parser.add_argument(
            "--alone", action=BooleanOptionalAction, help="one name in both seats is a lone player"
        )
        parser.add_argument(
            "--replaces", type=UUID, metavar="ID", help="an earlier import, which this file mends"
        )
        parser.add_argument(
            "--force", action="store_const", const=True, help="even if its matches were changed"
        )
        repeated: dict[str, Any] = {"action": "append", "default": []}
        parser.add_argument("--column", type=column, metavar="NAME=N", help="such as date=3", **repeated)
        parser.add_argument("--player", type=player, metavar="NAME=ID", help="an id, or “new”", **repeated)

    def handle(self, *args: Any, file: Path, club: str, dry_run: bool, **options: Any) -> None:
        found = club_named(club)
        try:
            data = file.read_bytes()
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        given = {name: options[name] for name in ANSWERS}
        given |= {"columns": dict(options["column"]), "players": dict(options["player"])}
        answers = {name: value for name, value in given.items() if value not in (None, {})}
        season = _season(found, options["season"])
        self._report(
            import_document(import_here(found, file.name, data, dry_run=dry_run, season=season, **answers))
        )

    def _report(self, job: ImportDocument) -> None:
        # A name must not stop the report in a terminal that lacks its letters.
        if isinstance(stream := self.stdout._out, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        for warning in job["warnings"]:
            self.stdout.write(f"Warning: {_line(warning)}")
        for error in job["errors"]:
            self.stderr.write(_line(error))
        if job["errors"]:
            codes = {error["code"] for error in job["errors"]}
            advice = [how for code, how in HOW_TO_ANSWER.items() if code in codes]
            raise CommandError(" ".join([f"Nothing was imported. Errors: {job['error_count']}.", *advice]))
        created, verb = job["created"], "Would add" if job["dry_run"] else "Added"
        self.stdout.write(
            f"{verb} players: {created['players']}, matches: {created['matches']}. "
            f"Rows that the club has already: {job['preview']['known']}."
        )
        if other := job["replacement"]:
            counts = ", ".join(f"{name}: {other[name]}" for name in ("kept", "added", "changed", "removed"))
            if job["replaces"]:
                self.stdout.write(f"In place of {other['file_name']}, rows {counts}.")
            else:
                self.stdout.write(
                    f"It is like {other['file_name']}. With --replaces {other['replaces']}, rows {counts}."
                )


def _season(club: Club, given: str | None) -> UUID | None:
    if not given:
        return None
    ids = [id for id, name in club.seasons.values_list("id", "name") if given in (str(id), name)]
    if len(ids) != 1:
        raise CommandError(
            f"The club has {len(ids)} seasons called “{given}”. Give a season's name or its id."
        )
    return ids[0]


def _line(problem: ImportProblem) -> str:
    place = ", ".join(f"{name} {at}" for name in ("row", "column") if (at := problem.get(name)))
    choices = f" ({', '.join(problem['choices'])})" if "choices" in problem else ""
    return f"{place}: {problem['detail']}{choices}" if place else problem["detail"]
