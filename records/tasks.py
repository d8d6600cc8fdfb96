"""The Celery task that carries out imports."""

from uuid import UUID

from celery import shared_task
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from common.queueing import enqueue
from records.importing.leases import lapsed
from records.importing.running import attend_to
from records.models import Import, Upload

QUEUE = "imports"
SWEEP_SIZE = 50


@shared_task(name="records.import")
def carry_out(id: str) -> None:
    attend_to(UUID(id))


def queue_import(id: UUID) -> None:
    transaction.on_commit(lambda: enqueue(QUEUE, carry_out.name, str(id)), robust=True)


def sweep_imports() -> None:
    """Queues what waits, was left by a dead worker or has rows to clear away, and drops old uploads."""
    ended = Q(status__in=(Import.Status.DONE, Import.Status.FAILED))
    untidy = Import.objects.filter(hidden_club__isnull=False).filter(ended)
    unattended = Import.objects.filter(Q(status=Import.Status.WAITING) | lapsed()).order_by("created_at")
    for jobs in (unattended, untidy):
        for id in list(jobs.values_list("id", flat=True)[:SWEEP_SIZE]):
            queue_import(id)
    # Looking first spares SQLite a write lock on every sweep.
    expired = Upload.objects.filter(kept_until__lt=timezone.now())
    if expired.exists():
        expired.delete()
