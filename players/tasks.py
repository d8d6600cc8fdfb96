"""The Celery task that sends webhooks."""

from uuid import UUID

from celery import shared_task

from common.queueing import enqueue
from players.delivering import due, start_sending


@shared_task(name="players.deliver")
def deliver(webhook: str) -> None:
    start_sending(UUID(webhook))


def queue_deliveries(webhook_id: UUID) -> None:
    enqueue("webhooks", deliver.name, str(webhook_id))


def sweep_deliveries() -> None:
    for webhook_id in due().values_list("webhook", flat=True).distinct():
        queue_deliveries(webhook_id)
