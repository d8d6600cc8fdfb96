"""The ways in which an operation says no. Pages and the API both show them as they are."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext

from scoring.errors import RuleError


class Refusal(Exception):
    """`code` is stable, `detail` is in the reader's language, and `attr` names the field at fault."""

    status = 400

    def __init__(self, code: str, detail: str, attr: str | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.attr = attr


class Invalid(Refusal):
    """The input is wrong in itself."""


class Unidentified(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404

    def __init__(self, detail: str = "") -> None:
        super().__init__("not_found", detail or gettext("Nothing was found at this address."))


class Conflict(Refusal):
    """The input clashes with what is stored."""

    status = 409


class Throttled(Refusal):
    """`wait` is in seconds."""

    status = 429

    def __init__(self, detail: str, wait: int) -> None:
        super().__init__("throttled", detail)
        self.wait = wait


@contextmanager
def rules_apply(place: str = "") -> Iterator[None]:
    """Turns what `scoring` refuses into a translated Invalid, its field within `place`."""
    try:
        yield
    except RuleError as error:
        field = f"{place}.{error.field}" if place else error.field
        raise Invalid(error.code, gettext(error.template) % error.values, field) from None
