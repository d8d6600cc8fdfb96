"""Every refusal in one shape, and in the reader's language."""

from django.core.exceptions import SuspiciousOperation
from django.http import UnreadablePostError
from django.utils.translation import gettext
from drf_standardized_errors.handler import ExceptionHandler
from rest_framework import exceptions

from avinas_club.server.outages import ADVICE, RETRY_AFTER, outage_behind
from common.refusals import Refusal, Throttled


class Handler(ExceptionHandler):
    def convert_known_exceptions(self, exc: Exception) -> Exception:
        if isinstance(exc, Refusal):
            return _from_refusal(exc)
        if outage := outage_behind(exc):
            return _unavailable(outage)
        if isinstance(exc, SuspiciousOperation | UnreadablePostError):
            return exceptions.ParseError(gettext("The request cannot be read."))
        exc = super().convert_known_exceptions(exc)
        if isinstance(exc, exceptions.APIException) and (detail := _own_words(exc)):
            exc.detail = exceptions.ErrorDetail(detail, exc.default_code)
        return exc

    def get_headers(self, exc: exceptions.APIException) -> dict[str, str]:
        challenge = {"WWW-Authenticate": "Bearer"} if exc.status_code == 401 else {}
        return super().get_headers(exc) | challenge


def _unavailable(outage: str) -> exceptions.APIException:
    error = exceptions.APIException(gettext(ADVICE[outage]), outage)
    error.status_code = 503
    error.wait = RETRY_AFTER  # type: ignore[attr-defined]
    return error


def _from_refusal(refusal: Refusal) -> exceptions.APIException:
    if isinstance(refusal, Throttled):
        throttled = exceptions.Throttled(detail=refusal.detail)
        throttled.wait = refusal.wait  # type: ignore[attr-defined]
        return throttled
    detail = {refusal.attr: refusal.detail} if refusal.attr else refusal.detail
    kind = exceptions.ValidationError if refusal.status == 400 and refusal.attr else exceptions.APIException
    error = kind(detail, refusal.code)
    error.status_code = refusal.status
    return error


def _own_words(error: exceptions.APIException) -> str | None:
    """DRF has no Lithuanian for these."""
    return {
        "not_found": gettext("Nothing was found at this address."),
        "method_not_allowed": gettext("This address does not take that method."),
        "not_acceptable": gettext("This address cannot answer in the format that was asked for."),
        "unsupported_media_type": gettext(
            "This address does not read that Content-Type. JSON is application/json."
        ),
    }.get(error.default_code)
