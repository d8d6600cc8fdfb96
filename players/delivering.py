"""Sending webhooks. Each that has something due gets a thread, so a slow receiver delays only itself."""

import base64
import logging
import threading
from datetime import timedelta
from uuid import UUID

import requests
import standardwebhooks
from django.conf import settings
from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from requests_hardened import Config, HTTPSession
from requests_hardened.ip_filter import InvalidIPAddress

from players.models import Delivery, Webhook

# In seconds: after each failed try, which makes a little over a day; and the wait for an answer.
PAUSES = [2, 15, 60, 300, 900, 1800, *(hours * 3600 for hours in (1, 2, 4, 4, 6, 7))]
TIMEOUT = 10
# If a sender dies in mid-try, another takes over after this long.
LEASE = timedelta(seconds=2 * TIMEOUT)
MOST_AT_ONCE = 200
KEPT = timedelta(days=30)

log = logging.getLogger(__name__)
_sending: set[UUID] = set()


def secret_of(webhook: Webhook) -> str:
    digest = salted_hmac("avinas.webhook", str(webhook.id), algorithm="sha256").digest()
    return f"whsec_{base64.b64encode(digest).decode()}"


def due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(due_at__lte=timezone.now(), webhook__paused="")


def start_sending(webhook_id: UUID) -> None:
    """What is passed over here is found again by the sweep."""
    if webhook_id not in _sending and len(_sending) < MOST_AT_ONCE:
        _sending.add(webhook_id)
        threading.Thread(target=_on_a_thread, args=[webhook_id], name="webhook", daemon=True).start()


def _on_a_thread(webhook_id: UUID) -> None:
    try:
        send_due(webhook_id)
    except Exception as error:
        log.warning("A webhook could not be sent, and will be tried again: %s", error)
    finally:
        connection.close()
        _sending.discard(webhook_id)


def send_due(webhook_id: UUID) -> None:
    waiting = (
        Delivery.objects.filter(webhook=webhook_id).select_related("webhook").order_by("due_at", "number")
    )
    while delivery := (waiting & due()).first():
        row = Delivery.objects.filter(pk=delivery.pk)
        if row.filter(due_at=delivery.due_at).update(due_at=timezone.now() + LEASE):
            # It goes back to the pool while the receiver takes its time.
            connection.close()
            _settle(delivery, _post(delivery))


def _post(delivery: Delivery) -> str:
    """The problem, if there was one."""
    webhook, now = delivery.webhook, timezone.now()
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Avinas-Club",
        "webhook-id": str(delivery.id),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(secret_of(webhook)).sign(
            str(delivery.id), now, delivery.body
        ),
    }
    guard = Config(
        ip_filter_enable=not settings.WEBHOOKS_PRIVATE,
        ip_filter_allow_loopback_ips=False,
        never_redirect=True,
        default_timeout=None,
    )
    try:
        request = requests.Request("POST", webhook.url, headers, data=delivery.body.encode()).prepare()
        # Through the adapter alone: a session would heed a proxy in the environment, and read a redirect's body.
        with HTTPSession(guard) as session:
            answer = session.get_adapter(webhook.url).send(request, stream=True, timeout=TIMEOUT)
            answer.close()
    except InvalidIPAddress:
        return Delivery.Problem.NOT_PUBLIC
    except (OSError, ValueError):
        return Delivery.Problem.NOT_TAKEN
    return "" if 200 <= answer.status_code < 300 else Delivery.Problem.NOT_TAKEN


def _settle(delivery: Delivery, problem: str) -> None:
    now, webhook = timezone.now(), Webhook.objects.filter(pk=delivery.webhook_id)
    row = Delivery.objects.filter(pk=delivery.pk)
    tried = {"tries": F("tries") + 1, "problem": problem}
    if not problem:
        row.update(**tried, status=Delivery.Status.DELIVERED, due_at=None)
        webhook.update(delivered_at=now)
    elif delivery.tries < len(PAUSES):
        row.update(**tried, due_at=now + timedelta(seconds=PAUSES[delivery.tries]))
    else:
        row.update(**tried, status=Delivery.Status.FAILED, due_at=None)
        silent = webhook.exclude(delivered_at__gt=now - timedelta(days=1))
        if silent.update(paused=Webhook.Pause.UNANSWERED):
            log.warning("Webhook %s took nothing for a day, and is switched off", delivery.webhook_id)


def forget_old_deliveries() -> None:
    for id in list(Webhook.objects.values_list("id", flat=True)):
        Delivery.objects.filter(webhook=id, created_at__lt=timezone.now() - KEPT).delete()
