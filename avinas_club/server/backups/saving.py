"""Making a backup: one moment's data, while tables go on playing."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import IO

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.utils import timezone

from avinas_club.server.backups.archive import DATABASE, BackupError, Contents, write_archive
from avinas_club.server.backups.copying import applied_migrations, migrate_file, opened, replace_rows
from common.addresses import address_on_cards
from games.models import Match
from players.models import Club, User

DATED = re.compile(r"avinas-\d{8}-\d{6}\.zip")


def backups_folder() -> Path:
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def dated_name(start: str = "avinas") -> str:
    return f"{start}-{timezone.now():%Y%m%d-%H%M%S}.zip"


def holds_data() -> bool:
    return Club.objects.exists() or User.objects.exists()


def summary(alias: str = DEFAULT_DB_ALIAS) -> str:
    return f"clubs: {Club.objects.using(alias).count()}, matches: {Match.objects.using(alias).count()}"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """In the data folder, which is private and on a disk; the system's own may be in memory."""
    with TemporaryDirectory(dir=settings.DATA_DIR, prefix=".scratch-") as folder:
        yield Path(folder)


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """The file appears complete or not at all, and only its owner may read it."""
    with NamedTemporaryFile(dir=path.parent, prefix=".avinas-", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            draft.close()
            os.replace(draft.name, path)
        finally:
            # Windows cannot remove an open file, and closing one on a full disk fails.
            try:
                draft.close()
            finally:
                Path(draft.name).unlink(missing_ok=True)


def write_backup(file: IO[bytes], *, summarise: bool = True) -> str:
    """Returns what it holds, in words. Before an upgrade, today's models could not read that."""
    made_at = timezone.now().isoformat(timespec="seconds")
    with scratch_folder() as folder:
        _snapshot(folder / DATABASE)
        with opened(folder / DATABASE) as copy:
            held = summary(copy.alias) if summarise else ""
        write_archive(file, Contents(made_at, settings.SECRET_KEY, address_on_cards(), folder / DATABASE))
    return held


def save_dated(start: str) -> Path:
    """Two in one second must not be one file."""
    while (path := backups_folder() / dated_name(start)).exists():
        time.sleep(0.2)
    with written_whole(path) as file:
        write_backup(file, summarise=False)
    return path


def _snapshot(path: Path) -> None:
    live = connections[DEFAULT_DB_ALIAS]
    if live.vendor == "sqlite":
        with live.cursor() as cursor:
            # Unlike a copy of the pages, this leaves behind what was deleted, such as an erased name.
            cursor.execute("VACUUM INTO %s", [str(path)])
        return
    with opened(path) as file, transaction.atomic():
        with live.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        # The code may have been upgraded already, and the database not yet.
        if not (applied := applied_migrations(live)):
            raise BackupError("This database has no tables. Is DATABASE_URL the server's?")
        models = migrate_file(file, only=applied)
        with transaction.atomic(file.alias):
            replace_rows(models, live, file)


def prune(folder: Path, keep: int) -> None:
    """Only files with the names that `dated_name` gives are ever removed."""
    for old in sorted(path for path in folder.iterdir() if DATED.fullmatch(path.name))[:-keep]:
        old.unlink()
