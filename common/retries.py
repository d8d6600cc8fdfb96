"""Creating a thing under an id that the client chose, so that a retry creates nothing more."""

import hashlib
import json
from collections.abc import Callable
from typing import TypeVar
from uuid import UUID, uuid4

from django.db import IntegrityError, models, transaction
from django.utils.translation import gettext

from common.refusals import Conflict


class Retryable(models.Model):
    """`fingerprint` stands for the request as first sent, whatever the row has become since."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    fingerprint = models.CharField(max_length=32, blank=True)

    class Meta:
        abstract = True


Row = TypeVar("Row", bound=Retryable)


def fingerprint_of(*content: object) -> str:
    text = json.dumps(content, sort_keys=True, default=str)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def id_reused() -> Conflict:
    return Conflict("id_reused", gettext("This id has already been used for something else."))


def earlier_try(model: type[Row], id: UUID | None, fingerprint: str) -> Row | None:
    row = model._default_manager.filter(pk=id).first() if id else None
    if row and row.fingerprint != fingerprint:
        raise id_reused()
    return row


def create_once(
    model: type[Row], id: UUID | None, content: object, create: Callable[[UUID, str], Row]
) -> tuple[Row, bool]:
    """Calls `create(id, fingerprint)` in a transaction, unless this request was carried out before.

    `content` must include the club or whatever else owns the row, so that a stranger's id never matches.
    """
    fingerprint = fingerprint_of(content) if id else ""
    if row := earlier_try(model, id, fingerprint):
        return row, False
    try:
        with transaction.atomic():
            return create(id or uuid4(), fingerprint), True
    except (IntegrityError, Conflict):
        # A twin of this request may have got there first.
        if row := earlier_try(model, id, fingerprint):
            return row, False
        raise
