import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from avinas_club.management.base import AvinasCommand, club_named
from avinas_club.server.backups.saving import written_whole
from records.club_file.writing import write_club


class Command(AvinasCommand):
    help = "Writes a whole club as one JSON file, which `avinas import_results` reads into an empty club."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--club", required=True, metavar="SLUG")
        parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="compressed if it ends in .gz")

    def handle(self, *args: Any, club: str, output: Path | None, **options: Any) -> None:
        found = club_named(club)
        if output is None:
            return write_club(found, sys.stdout.buffer)
        try:
            # A failure halfway must not spoil the export that is already there.
            with written_whole(output) as file:
                write_club(found, file, compressed=output.suffix == ".gz")
        except OSError as error:
            raise CommandError(f"Cannot write {output}: {error.strerror}.") from None
        return None
