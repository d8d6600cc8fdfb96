"""Backups that make themselves, their copies on a memory stick, and how long both are kept."""

import logging
import re
import secrets
import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import psutil
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Sum
from django.utils import timezone

from avinas_club.server.backups.saving import backups_folder, holds_data, save_dated, written_whole
from avinas_club.server.hall.notes import Note
from players.models import ChangeCounter

KEPT_DAYS, KEPT_AT_LEAST = 90, 10
# Play that has paused for so many seconds may be over, and the lid about to be closed.
QUIET = 15 * 60
EVENING, BEFORE_UPGRADE = "evening", "before-upgrade"
NAME = re.compile(rf"(avinas|before-restore|{EVENING}|{BEFORE_UPGRADE})-(\d{{8}}-\d{{6}})\.zip")
STICKS = ("/media/", "/run/media/", "/Volumes/")

log = logging.getLogger(__name__)


class Backup(NamedTuple):
    made_at: datetime
    kind: str
    path: Path


def backups_in(folder: Path) -> list[Backup]:
    """The newest first."""
    found = []
    for path in folder.iterdir():
        if name := NAME.fullmatch(path.name):
            with suppress(ValueError):
                found.append(Backup(datetime.strptime(f"{name[2]}Z", "%Y%m%d-%H%M%S%z"), name[1], path))
    return sorted(found, reverse=True)


def progress() -> str:
    """Differs after any change in any club, a restore included."""
    return str(ChangeCounter.objects.aggregate(all=Sum("last"))["all"])


def back_up() -> Path:
    reached = progress()
    path = save_dated(EVENING)
    Note.SAVED.write(reached)
    Note.BACKUP_FAILED.clear()
    _forget_old(backups_folder())
    return path


def back_up_before_upgrade() -> None:
    executor, release = MigrationExecutor(connection), version("avinas-club")
    due = executor.migration_plan(executor.loader.graph.leaf_nodes()) or Note.RELEASE.read() != release
    if due and executor.loader.applied_migrations:
        save_dated(BEFORE_UPGRADE)
    Note.RELEASE.write(release)


class Keeper:
    """Is asked to `look` every few seconds. No failure of its own may stop the evening."""

    def __init__(self) -> None:
        self.seen, self.since = "", 0.0

    def look(self, *, at_once: bool = False) -> None:
        now = timezone.now().timestamp()
        try:
            if (reached := progress()) != self.seen:
                self.seen, self.since = reached, now
            if reached != Note.SAVED.read() and (at_once or now - self.since >= QUIET) and holds_data():
                self.since = now
                back_up()
        except (OSError, DatabaseError) as error:
            log.warning("No backup was made: %s", error)
            with suppress(OSError):
                # Empty, so that a full disk can take it.
                Note.BACKUP_FAILED.path.touch()
        try:
            copy_out()
        except OSError as error:
            log.warning("The backups were not copied: %s", error)


def sticks() -> list[Path]:
    drives = psutil.disk_partitions()
    return [Path(d.mountpoint) for d in drives if "removable" in d.opts or d.mountpoint.startswith(STICKS)]


def copy_to(place: Path) -> None:
    """Into a folder with a name of its own, so that a stranger's stick in the same socket gets nothing."""
    if (folder := copies_folder()) is None or folder.parent != place:
        folder = place / f"Avinas Club {secrets.token_hex(2)}"
        folder.mkdir(mode=0o700)
        Note.COPIES.write(str(folder))
    copy_out()


def copies_folder() -> Path | None:
    """If it is there now. A stick may come back under another letter."""
    if not (chosen := Note.COPIES.read()):
        return None
    for folder in (Path(chosen), *(stick / Path(chosen).name for stick in sticks())):
        with suppress(OSError):
            if folder.is_dir():
                return folder
    return None


def copy_out() -> None:
    if folder := copies_folder():
        _forget_old(folder)
        for backup in _worth_keeping(backups_in(backups_folder())):
            if not (copy := folder / backup.path.name).exists():
                with backup.path.open("rb") as source, written_whole(copy) as file:
                    shutil.copyfileobj(source, file)


def _worth_keeping(backups: list[Backup]) -> list[Backup]:
    since = datetime.now(UTC) - timedelta(days=KEPT_DAYS)
    return [each for place, each in enumerate(backups) if place < KEPT_AT_LEAST or each.made_at > since]


def _forget_old(folder: Path) -> None:
    """What a person saved, by `avinas backup` or by restoring, is theirs to delete."""
    backups = backups_in(folder)
    for old in set(backups) - set(_worth_keeping(backups)):
        if old.kind in (EVENING, BEFORE_UPGRADE):
            old.path.unlink(missing_ok=True)
