"""Restoring a backup: all of it or nothing, in one transaction, so the service may be running."""

import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, nullcontext
from pathlib import Path
from typing import IO
from uuid import UUID

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, OperationalError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import F, Max, Model
from django.utils import timezone
from django.utils.translation import gettext
from psycopg.errors import DeadlockDetected

from avinas_club.server.backups.archive import KEY, BackupError, Contents, read_archive
from avinas_club.server.backups.copying import applied_migrations, migrate_file, opened, replace_rows
from avinas_club.server.backups.saving import (
    backups_folder,
    dated_name,
    holds_data,
    save_dated,
    scratch_folder,
    summary,
    written_whole,
)
from avinas_club.server.database import migrate
from common.addresses import note_cards_printed
from leagues.models import Revision
from players.feed import last_numbers, number_on_after_restore
from players.operations.webhooks import pause_after_restore

TRIES = 5
Say = Callable[[str], None]


def restore_backup(file: IO[bytes], *, replace: bool, say: Say) -> None:
    with scratch_folder() as folder:
        contents = read_archive(file, folder)
        new_key = _key_changes(contents)
        if damaged(contents.database):
            raise BackupError(gettext("The database in this backup is damaged. Try an earlier backup."))
        with opened(contents.database) as saved:
            if not applied_migrations(saved):
                raise BackupError(gettext("The database in this backup is not one of Avinas Club."))
            models = migrate_file(saved)
            _make_way(replace, say)
            # Written before the data and put in place after it, so that a full disk cannot part the two.
            with written_whole(settings.DATA_DIR / KEY) if new_key else nullcontext() as key_file:
                if key_file:
                    key_file.write(contents.secret_key.encode())
                    key_file.flush()
                _load(models, saved)
    settings.SECRET_KEY = contents.secret_key
    note_cards_printed(contents.address_on_cards)
    say(f"Restored the backup of {contents.made_at} ({summary()}).")
    if new_key:
        say("Its secret key is now in use. If the server or workers are running, restart them.")


def _key_changes(contents: Contents) -> bool:
    changes = contents.secret_key != settings.SECRET_KEY
    if changes and os.environ.get("AVINAS_SECRET_KEY"):
        raise BackupError(
            "AVINAS_SECRET_KEY is not this backup's key, so no printed card would work. "
            f"Unset it, or set it to the text of “{KEY}” in the backup, which is a ZIP file."
        )
    return changes


def damaged(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=20)) as database:
            return bool(database.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return True
        raise


def _make_way(replace: bool, say: Say) -> None:
    """Whatever is here is kept, even when it is to be replaced."""
    live = connections[DEFAULT_DB_ALIAS]
    if live.vendor == "sqlite" and damaged(path := Path(live.settings_dict["NAME"])):
        if not replace:
            raise BackupError(f"{path} is damaged. Stop the server, then add --replace to set it aside.")
        aside = backups_folder() / dated_name("damaged").removesuffix(".zip")
        aside.mkdir()
        (aside / KEY).write_text(settings.SECRET_KEY, encoding="utf-8")
        for part in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
            if part.exists():
                shutil.move(part, aside)
        say(f"The damaged database is now in {aside}. If the server is running, restart it.")
    migrate()
    applied_migrations(live)
    if not holds_data():
        return
    if not replace:
        raise BackupError(
            f"There is data here already ({summary()}). Add --replace to put the backup in its place."
        )
    say(f"What was here is saved in {save_dated('before-restore')}")


def _load(models: list[type[Model]], saved: Database) -> None:
    for tries_left in reversed(range(TRIES)):
        try:
            with transaction.atomic():
                highest = Revision.objects.aggregate(highest=Max("number", default=0))["highest"]
                numbers = _hold_numbers()
                replace_rows(models, saved, connections[DEFAULT_DB_ALIAS])
                pause_after_restore()
                number_on_after_restore(numbers)
                # Revisions must never go back: readers hold them as ETags, and a worker may be publishing one.
                Revision.objects.update(number=F("number") + highest + 1, due_since=timezone.now())
            return
        except OperationalError as error:
            # Locking every table can cross with a request that holds one and wants another.
            if not (tries_left and isinstance(error.__cause__, DeadlockDetected)):
                raise


def _hold_numbers() -> dict[UUID, int]:
    """A hand that slipped in after they were read would have its number given out again."""
    if (live := connections[DEFAULT_DB_ALIAS]).vendor == "postgresql":
        with live.cursor() as cursor:
            cursor.execute("LOCK players_changecounter")
    return last_numbers()
