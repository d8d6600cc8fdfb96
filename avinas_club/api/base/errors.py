"""Every refusal in one shape, and in the reader's language."""

from itertools import product
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import UnreadablePostError
from django.utils.translation import gettext
from drf_standardized_errors.handler import ExceptionHandler
from rest_framework import exceptions

from common.outages import outage_behind
from common.refusals import Refusal


class Handler(ExceptionHandler):
    def convert_known_exceptions(self, exc: Exception) -> Exception:
        if refusal := exc if isinstance(exc, Refusal) else outage_behind(exc):
            return _from_refusal(refusal)
        if isinstance(exc, SuspiciousOperation | UnreadablePostError):
            return exceptions.ParseError(gettext("The request cannot be read."))
        exc = super().convert_known_exceptions(exc)
        if isinstance(exc, exceptions.APIException) and (detail := _own_words(exc)):
            exc.detail = exceptions.ErrorDetail(detail, exc.default_code)
        return exc

    def format_exception(self, exc: exceptions.APIException) -> dict[str, Any]:
        refusal = super().format_exception(exc)
        for error, name in product(refusal["errors"], ("detail", "attr")):
            # It may quote a client's lone surrogate, which UTF-8 cannot hold.
            error[name] = error[name] and error[name].encode(errors="replace").decode()
        return refusal

    def get_headers(self, exc: exceptions.APIException) -> dict[str, str]:
        challenge = {"WWW-Authenticate": "Bearer"} if exc.status_code == 401 else {}
        return super().get_headers(exc) | challenge


def _from_refusal(refusal: Refusal) -> exceptions.APIException:
    detail = {refusal.attr: refusal.detail} if refusal.attr else refusal.detail
    kind = exceptions.ValidationError if refusal.status == 400 and refusal.attr else exceptions.APIException
    error = kind(detail, refusal.code)
    error.status_code = refusal.status
    error.wait = getattr(refusal, "wait", None)  # type: ignore[attr-defined]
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
