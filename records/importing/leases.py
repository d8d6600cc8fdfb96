"""One worker at a time has an import, for as long as it shows signs of life."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import F, Q
from django.utils import timezone

from records.models import Import

LEASE = timedelta(seconds=20)
SECONDS_BETWEEN_SIGNS = 1


class Superseded(Exception):
    """The import was stopped, or given to another worker. This one must write nothing more."""


class Lease:
    def __init__(self, job: Import) -> None:
        self.job = job
        self._last_sign = monotonic()

    def update(self, **changes: Any) -> None:
        mine = Import.objects.filter(pk=self.job.pk, run=self.job.run, status=Import.Status.RUNNING)
        if not mine.update(alive_at=timezone.now(), **{"progress": self.job.progress, **changes}):
            raise Superseded
        for name, value in changes.items():
            setattr(self.job, name, value)
        self._last_sign = monotonic()

    def report(self, percent: float) -> None:
        """Cheap enough to call often."""
        self.job.progress = int(percent)
        if monotonic() - self._last_sign > SECONDS_BETWEEN_SIGNS:
            self.update()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that no other worker can overtake."""
        with transaction.atomic():
            self.update()
            yield


def lapsed() -> Q:
    return Q(status=Import.Status.RUNNING, alive_at__lt=timezone.now() - LEASE)


def release_lapsed(club_id: UUID) -> None:
    Import.objects.filter(lapsed(), club=club_id).update(status=Import.Status.WAITING)


def take(job: Import) -> Lease | None:
    """None if another worker was first, or is busy with another import of this club."""
    release_lapsed(job.club_id)
    waiting = Import.objects.filter(pk=job.pk, status=Import.Status.WAITING)
    counts = {"run": F("run") + 1, "tries": F("tries") + 1, "progress": 0}
    try:
        with transaction.atomic():
            if not waiting.update(status=Import.Status.RUNNING, alive_at=timezone.now(), **counts):
                return None
            return Lease(Import.objects.get(pk=job.pk))
    except IntegrityError:
        return None
