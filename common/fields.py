"""Strict fields: DRF's own take "2" for a number and "yes" for true, and pass over unknown names."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice
from typing import Any, ClassVar
from uuid import UUID

from django.utils.translation import gettext_lazy
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ValidationError

from common.limits import MAX_NAME, YEARS

MOST_UNKNOWN_NAMED = 10
AN_ID = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")


class Worded:
    """DRF has no Lithuanian, so every message that a field can give is ours.

    The fields check their own bounds too: DRF's validators keep the language of their first failure.
    """

    default_error_messages: ClassVar[dict[str, Any]] = {
        "required": gettext_lazy("This field is required."),
        "null": gettext_lazy("This field cannot be null."),
    }


class StrictSerializer(Worded, serializers.Serializer[Any]):
    """A JSON object with these fields and no others."""

    default_error_messages = {
        "invalid": gettext_lazy("This must be a JSON object."),
        "unknown_field": gettext_lazy("There is no such field."),
    }

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            self.fail("invalid")
        if unknown := list(islice((name for name in data if name not in self.fields), MOST_UNKNOWN_NAMED)):
            detail = ErrorDetail(str(self.error_messages["unknown_field"]), "unknown_field")
            raise ValidationError({name[:MAX_NAME]: [detail] for name in unknown})
        return super().to_internal_value(data)


class Whole(Worded, serializers.IntegerField):
    default_error_messages = {
        "invalid": gettext_lazy("This must be a whole number."),
        "min_value": gettext_lazy("This must be at least {min_value}."),
        "max_value": gettext_lazy("This must be at most {max_value}."),
    }

    def __init__(self, min_value: int, max_value: int, **kwargs: Any) -> None:
        self.bounds = min_value, max_value
        super().__init__(min_value=min_value, max_value=max_value, **kwargs)

    def to_internal_value(self, data: Any) -> int:
        if type(data) is not int:
            self.fail("invalid")
        if data < self.bounds[0]:
            self.fail("min_value", min_value=self.min_value)
        if data > self.bounds[1]:
            self.fail("max_value", max_value=self.max_value)
        return data


class Seconds(Worded, serializers.FloatField):
    default_error_messages = {"invalid": gettext_lazy("This must be a number of seconds, from 0 to {most}.")}
    most = 10**9

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=0, max_value=self.most, **kwargs)

    def to_internal_value(self, data: Any) -> float:
        if type(data) not in (int, float) or not 0 <= data <= self.most:
            self.fail("invalid", most=self.most)
        return float(data)


class QueryWhole(Whole):
    """A number in the query string, where everything is text."""

    def to_internal_value(self, data: Any) -> int:
        return super().to_internal_value(int(data) if re.fullmatch(r"-?[0-9]{1,18}", data) else data)


class Flag(Worded, serializers.BooleanField):
    default_error_messages = {"invalid": gettext_lazy("This must be true or false.")}

    def to_internal_value(self, data: Any) -> bool:
        if type(data) is not bool:
            self.fail("invalid")
        return data


class Choice(Worded, serializers.ChoiceField):
    default_error_messages = {"invalid_choice": gettext_lazy("This must be one of: {choices}.")}

    def __init__(self, choices: Iterable[str | int], **kwargs: Any) -> None:
        self.allowed = list(choices)
        super().__init__(self.allowed, **kwargs)

    def to_internal_value(self, data: Any) -> Any:
        if type(data) not in (str, int) or data not in self.allowed:
            self.fail("invalid_choice", choices=", ".join(map(str, self.allowed)))
        return data


class Text(Worded, serializers.CharField):
    default_error_messages = {
        "invalid": gettext_lazy("This must be text."),
        "blank": gettext_lazy("This cannot be empty."),
        "max_length": gettext_lazy("This may have at most {max_length} characters."),
        "null_characters_not_allowed": gettext_lazy("Text cannot hold NUL or half a surrogate pair."),
    }

    def __init__(self, max_length: int = MAX_NAME, **kwargs: Any) -> None:
        super().__init__(max_length=max_length, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        if re.search("[\0\ud800-\udfff]", data):
            self.fail("null_characters_not_allowed")
        if self.max_length and len(data.strip() if self.trim_whitespace else data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


class Id(Worded, serializers.UUIDField):
    default_error_messages = {"invalid": gettext_lazy("This must be a UUID.")}

    def to_internal_value(self, data: Any) -> UUID:
        if not isinstance(data, str) or not AN_ID.fullmatch(data):
            self.fail("invalid")
        return UUID(data)


class Money(Worded, serializers.RegexField):
    """A decimal string, always kept with two places."""

    default_error_messages = {"invalid": gettext_lazy("This must be an amount in quotes, such as “0.50”.")}

    def __init__(self, **kwargs: Any) -> None:
        self.pattern = re.compile(r"^[0-9]{1,6}(\.[0-9]{1,2})?$")
        super().__init__(self.pattern, **kwargs)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if data is None or data is serializers.empty:
            return super().run_validation(data)
        if not isinstance(data, str) or not self.pattern.fullmatch(data):
            self.fail("invalid")
        return f"{Decimal(data):.2f}"


def moment_in(text: object) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text.upper()) if isinstance(text, str) else None
    except ValueError:
        return None
    return moment if moment and moment.tzinfo and moment.year in YEARS else None


def day_in(text: object) -> date | None:
    try:
        day = date.fromisoformat(text) if isinstance(text, str) and len(text) == 10 else None
    except ValueError:
        return None
    return day if day and day.year in YEARS else None


def hour_in(text: object) -> time | None:
    fits = isinstance(text, str) and re.fullmatch(r"([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?", text)
    return time.fromisoformat(str(text)) if fits else None


class Moment(Worded, serializers.DateTimeField):
    default_error_messages = {
        "invalid": gettext_lazy("This must be a time with its offset, such as 2026-03-14T19:00:00+02:00.")
    }

    def to_internal_value(self, value: Any) -> datetime:
        return self.enforce_timezone(moment_in(value) or self.fail("invalid"))


class Day(Worded, serializers.DateField):
    default_error_messages = {"invalid": gettext_lazy("This must be a date, such as 2026-03-14.")}

    def to_internal_value(self, value: Any) -> date:
        return day_in(value) or self.fail("invalid")


class Hour(Worded, serializers.TimeField):
    default_error_messages = {"invalid": gettext_lazy("This must be a time of day, such as 19:00.")}

    def to_internal_value(self, value: Any) -> time:
        return hour_in(value) or self.fail("invalid")


class Several(Worded, serializers.ListField):
    """`Several(child=…, max_length=…)`. The length is checked first, so a huge list is refused quickly."""

    default_error_messages = {
        "not_a_list": gettext_lazy("This must be a list."),
        "min_length": gettext_lazy("This list needs at least {min_length}."),
        "max_length": gettext_lazy("This list may have at most {max_length}."),
    }

    def to_internal_value(self, data: Any) -> list[Any]:
        if not isinstance(data, list):
            self.fail("not_a_list")
        if len(data) < (self.min_length or 0):
            self.fail("min_length", min_length=self.min_length)
        if self.max_length is not None and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)
