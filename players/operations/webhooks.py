"""A club's webhooks, and putting messages in their way. `players.delivering` sends them."""

import ipaddress
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

import requests
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext
from urllib3.util import parse_url

from common.refusals import Conflict, Invalid
from common.retries import create_once
from players.changes import Notice, Type, holding_club
from players.models import Change, Club, Delivery, Webhook
from players.tasks import queue_deliveries

MOST_IN_A_CLUB = 10
MAX_URL = 2000
TEST = "webhook.test"


def add_webhook(
    club: Club, url: str, types: Iterable[str] = (), id: UUID | None = None
) -> tuple[Webhook, bool]:
    url, types = _clean_url(url), _in_order(types)

    def create(id: UUID, fingerprint: str) -> Webhook:
        if club.webhooks.count() >= MOST_IN_A_CLUB:
            raise Conflict("too_many_webhooks", gettext("A club may have ten webhooks. Delete one first."))
        return club.webhooks.create(id=id, fingerprint=fingerprint, url=url, types=types)

    with holding_club(club.id):
        return create_once(Webhook, id, (club.id, url, types), create)


def change_webhook(
    webhook: Webhook,
    *,
    url: str | None = None,
    types: Iterable[str] | None = None,
    active: bool | None = None,
) -> Webhook:
    changes: dict[str, Any] = {}
    if url is not None:
        changes["url"] = _clean_url(url)
    if types is not None:
        changes["types"] = _in_order(types)
    if active is not None and active != webhook.active:
        changes["paused"] = "" if active else Webhook.Pause.ORGANISER
    Webhook.objects.filter(pk=webhook.pk).update(**changes)
    vars(webhook).update(changes)
    return webhook


def pause_after_restore() -> None:
    """A copy that is restored to look at must not write to the real receivers."""
    Webhook.objects.filter(paused="").update(paused=Webhook.Pause.RESTORED)


def add_deliveries(notices: Sequence[Notice], hooked: bool, **kwargs: Any) -> None:
    """Receives `recorded`, so a change and its deliveries are stored together or not at all."""
    if hooked:
        webhooks = Webhook.objects.filter(club=notices[0].change.club_id, paused="")
        # The lock keeps a deletion from leaving a delivery without its webhook, which would fail a hand.
        _store(
            _delivery(webhook, change)
            for webhook in webhooks.select_for_update(no_key=True)
            for change in (notice.change for notice in notices)
            if not webhook.types or change.type in webhook.types
        )


@transaction.atomic
def remove_webhook(webhook: Webhook) -> None:
    list(Webhook.objects.filter(pk=webhook.pk).select_for_update())
    webhook.delete()


def send_test(webhook: Webhook) -> Delivery:
    _require_active(webhook)
    _store([delivery := _delivery(webhook, Change(type=TEST))])
    return delivery


def send_again(delivery: Delivery) -> Delivery:
    """Under the same `webhook-id`, and with a new day of tries."""
    _require_active(delivery.webhook)
    delivery.status, delivery.problem = Delivery.Status.PENDING, ""
    delivery.tries, delivery.due_at = 0, timezone.now()
    delivery.save()
    transaction.on_commit(lambda: queue_deliveries(delivery.webhook_id))
    return delivery


def _require_active(webhook: Webhook) -> None:
    if not webhook.active:
        raise Conflict("webhook_paused", gettext("This webhook is paused. Switch it on first."))


def _delivery(webhook: Webhook, change: Change) -> Delivery:
    data = change.as_dict()
    body = json.dumps({"type": change.type, "timestamp": data["at"], "data": data})
    return Delivery(webhook=webhook, type=change.type, number=change.number, body=body)


def _store(deliveries: Iterable[Delivery]) -> None:
    for id in {delivery.webhook_id for delivery in Delivery.objects.bulk_create(deliveries)}:
        transaction.on_commit(partial(queue_deliveries, id))


def _in_order(types: Iterable[str]) -> list[str]:
    return sorted(set(types), key=Type.values.index)


def _clean_url(url: str) -> str:
    """This only spares an organiser a slip. Where a name leads is checked at each try."""
    try:
        host = parse_url(requests.Request("POST", url).prepare().url or "").host or ""
        # Django takes a name without a dot for a slip, but on the operator's own network it is none.
        URLValidator(["http", "https"])(
            url if "." in host or ":" in host else url.replace(host, "localhost", 1)
        )
    except (ValueError, ValidationError, requests.RequestException):
        message = gettext("Give a whole address, such as https://example.org/avinas.")
        raise Invalid("invalid", message, "url") from None
    public = "." in host and not host.endswith(".localhost")
    with suppress(ValueError):
        public = ipaddress.ip_address(host.strip("[]")).is_global
    if not (public or settings.WEBHOOKS_PRIVATE):
        raise Invalid("not_public", str(Delivery.Problem.NOT_PUBLIC.label), "url")
    return url
