"""Checking what a club's file holds. Nothing here is the API's, so tightening that refuses no old export."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.db import models
from django.utils.translation import gettext

from common.fields import AN_ID, day_in, hour_in, moment_in
from scoring.errors import gettext_noop

MAX_DOCUMENT = 200_000
SMALL, LARGE = 2**15 - 1, 2**30
UNSTORABLE = re.compile("[\0\ud800-\udfff]")

# Returns the value as it is to be stored, or raises Wrong.
Check = Callable[[Any], Any]


class Wrong(Exception):
    def __init__(self, cause: str, *place: object) -> None:
        self.cause, self.place = cause, place


def at(step: object, check: Check, value: Any) -> Any:
    try:
        return check(value)
    except Wrong as wrong:
        raise Wrong(wrong.cause, step, *wrong.place) from None


def _such_that(holds: Callable[[Any], object], cause: str, **values: object) -> Check:
    def check(value: Any) -> Any:
        if not holds(value):
            raise Wrong(gettext(cause).format(**values))
        return value

    return check


def whole(least: int = 0, most: int = LARGE) -> Check:
    cause = gettext_noop("This must be a whole number from {least} to {most}.")
    return _such_that(lambda it: type(it) is int and least <= it <= most, cause, least=least, most=most)


def one_of(choices: Iterable[str]) -> Check:
    known, cause = tuple(choices), gettext_noop("This must be one of: {choices}.")
    return _such_that(known.__contains__, cause, choices=", ".join(known))


def text(most: int = MAX_DOCUMENT) -> Check:
    cause = gettext_noop("This must be text of at most {most} characters.")
    return _such_that(
        lambda it: type(it) is str and len(it) <= most and not UNSTORABLE.search(it), cause, most=most
    )


def _storable(document: Any) -> bool:
    try:
        written = json.dumps(document, ensure_ascii=False, allow_nan=False)
    except (ValueError, RecursionError):
        return False
    unescaped = written.replace("\\\\", "").replace("\\u0000", "\0")
    return type(document) is dict and len(written) <= MAX_DOCUMENT and not UNSTORABLE.search(unescaped)


flag = _such_that(lambda it: type(it) is bool, gettext_noop("This must be true or false."))
any_object = _such_that(_storable, gettext_noop("This must be a JSON object."))
a_list = _such_that(lambda it: type(it) is list, gettext_noop("This must be a list."))
money = _such_that(
    lambda it: type(it) is str and re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,2})?", it),
    gettext_noop("This must be an amount in quotes, such as “0.50”."),
)


def _read_by(read: Callable[[Any], Any], cause: str) -> Check:
    def check(value: Any) -> Any:
        if not (found := read(value)):
            raise Wrong(gettext(cause))
        return found

    return check


an_id = _read_by(
    lambda it: type(it) is str and AN_ID.fullmatch(it) and it.lower(), gettext_noop("This must be a UUID.")
)
day = _read_by(day_in, gettext_noop("This must be a date, such as 2026-03-14."))
hour = _read_by(hour_in, gettext_noop("This must be a time of day, such as 19:00."))
moment = _read_by(
    moment_in, gettext_noop("This must be a time with its offset, such as 2026-03-14T19:00:00+02:00.")
)


def or_null(check: Check) -> Check:
    return lambda value: None if value is None else check(value)


def list_of(check: Check) -> Check:
    return lambda values: [at(number, check, value) for number, value in enumerate(a_list(values))]


def object_of(checks: Mapping[str, Check], required: Iterable[str] = ()) -> Check:
    needed = frozenset(required)

    def check(row: Any) -> dict[str, Any]:
        if type(row) is not dict:
            raise Wrong(gettext("This must be a JSON object."))
        if unknown := row.keys() - checks.keys():
            raise Wrong(gettext("There is no such field."), min(unknown))
        if missing := needed - row.keys():
            raise Wrong(gettext("This field is required."), min(missing))
        return {name: at(name, checks[name], value) for name, value in row.items()}

    return check


def check_of(column: Any) -> Check:
    """What a column can hold."""
    if column.choices:
        return one_of([*(value for value, _ in column.choices), *[""] * column.blank])
    if isinstance(column, models.IntegerField):
        kind = column.get_internal_type()
        most = SMALL if "Small" in kind else LARGE
        return whole(0 if "Positive" in kind else -most, most)
    if isinstance(column, models.CharField | models.TextField):
        return text(column.max_length or MAX_DOCUMENT)
    by_type = {
        "BooleanField": flag,
        "DateTimeField": moment,
        "DateField": day,
        "TimeField": hour,
        "JSONField": any_object,
    }
    return an_id if column.is_relation else (by_type | {"UUIDField": an_id})[column.get_internal_type()]
