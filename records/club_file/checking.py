"""Checking a row of a club's file as strictly as the API checks a request."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from django.db import models
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from common.fields import Choice, Day, Flag, Id, Moment, StrictSerializer, Text, Whole, Worded
from records.club_file.sections import Check, Section
from records.reading.problems import Unreadable, quoted
from scoring.errors import gettext_noop

MAX_DOCUMENT = 200_000
SMALL, LARGE = 2**15 - 1, 2**30


class AnyObject(Worded, serializers.JSONField):
    """What history keeps: any object that every database can store."""

    default_error_messages = StrictSerializer.default_error_messages

    def to_internal_value(self, data: Any) -> Any:
        try:
            text = json.dumps(data, ensure_ascii=False, allow_nan=False)
        except (ValueError, RecursionError):
            self.fail("invalid")
        if not isinstance(data, dict) or len(text) > MAX_DOCUMENT:
            self.fail("invalid")
        if re.search("[\0\ud800-\udfff]", text.replace("\\\\", "").replace("\\u0000", "\0")):
            self.fail("invalid")
        return data


def wrong(place: str, cause: str) -> Unreadable:
    message = gettext_noop("The club file cannot be imported. %(place)s: %(cause)s")
    return Unreadable("invalid_club_file", message, column=quoted(place), place=quoted(place), cause=cause)


def checked(section: Section, row: Any, place: str) -> dict[str, Any]:
    try:
        values: dict[str, Any] = _shape_of(section).run_validation(row)
    except ValidationError as error:
        detail: Any = error.detail
        while isinstance(detail, Mapping):
            name, detail = next(iter(detail.items()))
            place += f".{name}"
        raise wrong(place, str(detail[0])) from None
    return values


@cache
def _shape_of(section: Section) -> StrictSerializer:
    fields = {
        name: section.checks.get(name) or _check_of(section.model._meta.get_field(name))
        for name in section.fields
    }
    shape: StrictSerializer = type(section.name, (StrictSerializer,), fields)()
    return shape


def _check_of(column: Any) -> Check:
    """A field that has a default may be absent, so that a file from before it was added still imports."""
    optional = not column.primary_key and (column.has_default() or column.null or column.blank)
    options = {"allow_null": column.null, "required": not optional}
    if column.choices:
        return Choice([value for value, _ in column.choices], **options)
    match column:
        case models.ForeignKey() | models.UUIDField():
            return Id(**options)
        case models.BooleanField():
            return Flag(**options)
        case models.DateTimeField():
            return Moment(**options)
        case models.DateField():
            return Day(**options)
        case models.IntegerField():
            kind = column.get_internal_type()
            most = SMALL if "Small" in kind else LARGE
            return Whole(0 if "Positive" in kind else -most, most, **options)
        case models.JSONField():
            return AnyObject(**options)
    return Text(column.max_length or MAX_DOCUMENT, allow_blank=column.blank, trim_whitespace=False, **options)
