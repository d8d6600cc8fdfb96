import shutil
import sqlite3
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import DatabaseError

from avinas_club.management.base import AvinasCommand
from avinas_club.server.backups.archive import BackupError
from avinas_club.server.backups.restoring import restore_backup


class Command(AvinasCommand):
    help = "Puts back everything in a backup, on either database. The service may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="from `avinas backup`; - for standard input")
        parser.add_argument(
            "--replace", action="store_true", help="replace the data that is here, after backing it up"
        )

    def handle(self, *args: Any, file: str, replace: bool, **options: Any) -> None:
        if file != "-" and Path(file).is_dir():
            raise CommandError(f"Not restored. {file} is a folder; name one of the backups in it.")
        try:
            with TemporaryFile(dir=settings.DATA_DIR) if file == "-" else open(file, "rb") as source:
                if file == "-":
                    # A ZIP is read from its end, which a pipe does not allow.
                    shutil.copyfileobj(sys.stdin.buffer, source)
                restore_backup(source, replace=replace, say=self.stdout.write)
        except OSError as error:
            raise CommandError(
                f"Not restored. {error.filename or file}: {error.strerror or error}."
            ) from None
        except (BackupError, DatabaseError, sqlite3.Error) as error:
            raise CommandError(f"Not restored. {error}") from None
