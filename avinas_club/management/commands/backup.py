import sys
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from avinas_club.management.base import AvinasCommand
from avinas_club.server.backups.archive import BackupError
from avinas_club.server.backups.saving import (
    backups_folder,
    dated_name,
    holds_data,
    prune,
    write_backup,
    written_whole,
)


class Command(AvinasCommand):
    help = "Saves every club, every account and the secret key in one file. The service may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "place",
            nargs="?",
            metavar="FILE_OR_FOLDER",
            help="`backups` in the data folder unless given; - for standard output",
        )
        parser.add_argument("--keep", type=int, metavar="N", help="then delete all but the folder's newest N")
        parser.add_argument("--replace", action="store_true", help="overwrite a file of that name")

    def handle(self, *args: Any, place: str | None, keep: int | None, replace: bool, **options: Any) -> None:
        try:
            path = Path(place) if place else backups_folder()
            dated = place != "-" and (path.is_dir() or str(place).endswith(("/", "\\")))
            if keep is not None and (keep < 1 or not dated):
                raise CommandError("--keep needs a folder, and a number from 1 up.")
            if place == "-":
                if sys.stdout.isatty():
                    raise CommandError("A backup is not text. Send it to a file: avinas backup - > FILE")
                self.stderr.write(f"Backed up ({write_backup(sys.stdout.buffer)}).", str)
                return
            if not dated and path.suffix.lower() != ".zip":
                raise CommandError(
                    f"There is no folder {path.absolute()}. For a file, end its name with .zip."
                )
            self.save(path / dated_name() if dated else path, replace)
            if not holds_data():
                self.stderr.write(
                    "Warning: it holds no club and no account. Are these the server's settings?"
                )
            elif keep:
                # Backups of an emptied database must not push the good ones out.
                prune(path, keep)
        except OSError as error:
            raise CommandError(
                f"No backup was made in {place or settings.DATA_DIR}: {error.strerror}."
            ) from None
        except BackupError as error:
            raise CommandError(str(error)) from None

    def save(self, path: Path, replace: bool) -> None:
        if path.exists() and not (replace and path.is_file()):
            raise CommandError(f"{path} exists. Choose another name, or add --replace.")
        with written_whole(path) as file:
            held = write_backup(file)
        self.stdout.write(
            f"Backed up to {path.absolute()} ({held}). It holds the secret key, so keep it private."
        )
