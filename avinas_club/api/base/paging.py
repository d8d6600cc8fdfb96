"""Cursor paging on a unique key of several columns. DRF's uses one, and loses rows among many equals."""

import base64
import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from common.addresses import public_url
from common.fields import QueryWhole, StrictSerializer, Text, moment_in
from common.refusals import Invalid

PAGE_SIZE = 100
MAX_PAGE_SIZE = 500

Row = TypeVar("Row", bound=Model)


class PageQuery(StrictSerializer):
    cursor = Text(2000, required=False, help_text="From `next` or `previous`.")
    page_size = QueryWhole(1, MAX_PAGE_SIZE, default=PAGE_SIZE)


def one_page(
    request: Request, rows: QuerySet[Row], page_size: int, cursor: str = ""
) -> tuple[list[Row], dict[str, str | None]]:
    """With its links. `rows` must be ordered by columns of its own that are never null and together are unique."""
    order, backwards = [str(column) for column in rows.query.order_by], False
    if cursor:
        backwards, place = _read_cursor(cursor, rows.model, order)
        rows = (rows.reverse() if backwards else rows).filter(_beyond(order, place, backwards))
    found = list(rows[: page_size + 1])
    shown = found[:page_size][::-1] if backwards else found[:page_size]
    onward, back = len(found) > page_size, bool(cursor)
    has_next, has_previous = (back, onward) if backwards else (onward, back)
    return shown, {
        "next": _link(request, order, shown[-1], False) if shown and has_next else None,
        "previous": _link(request, order, shown[0], True) if shown and has_previous else None,
    }


def _beyond(order: Sequence[str], place: Sequence[Any], backwards: bool) -> Q:
    column = order[0].lstrip("-")
    way = "lt" if order[0].startswith("-") != backwards else "gt"
    past = Q(**{f"{column}__{way}": place[0]})
    if len(order) == 1:
        return past
    # The first condition alone lets an index seek to the place.
    return Q(**{f"{column}__{way}e": place[0]}) & (past | _beyond(order[1:], place[1:], backwards))


def _link(request: Request, order: Sequence[str], row: Model, backwards: bool) -> str:
    place = [str(getattr(row, column.lstrip("-"))) for column in order]
    cursor = base64.urlsafe_b64encode(json.dumps([backwards, *place]).encode()).decode().rstrip("=")
    return replace_query_param(public_url(request, request.get_full_path()), "cursor", cursor)


def _read_cursor(cursor: str, model: type[Model], order: Sequence[str]) -> tuple[bool, list[Any]]:
    try:
        backwards, *texts = json.loads(base64.urlsafe_b64decode(cursor + "=="))
        fields: list[Any] = [model._meta.get_field(column.lstrip("-")) for column in order]
        if all(isinstance(text, str) and text.isprintable() for text in texts):
            place = [field.to_python(text) for field, text in zip(fields, texts, strict=True)]
            if all(_usable(value) for value in place):
                return bool(backwards), place
    except (ValueError, TypeError, ValidationError, RecursionError):
        pass
    raise Invalid("invalid", gettext("This cursor is not one that this list gave."), "cursor")


def _usable(value: object) -> bool:
    return moment_in(str(value)) is not None if isinstance(value, datetime) else value is not None
