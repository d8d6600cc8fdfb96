"""`?format=csv` and `?format=xlsx`."""

from collections.abc import Iterable
from typing import Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from avinas_club.api.base.views import query_in
from common.fields import Choice, StrictSerializer
from records.spreadsheets import CONTENT_TYPES


class FormatQuery(StrictSerializer):
    format = Choice(["json", *CONTENT_TYPES], required=False, help_text="A spreadsheet is not paged.")


class OrSpreadsheet(DefaultContentNegotiation):
    """The view makes the spreadsheet itself, and a refusal is JSON whatever was asked for."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> Any:
        if "format" in request.query_params:
            return next((renderer, renderer.media_type) for renderer in renderers)
        return super().select_renderer(request, renderers, format_suffix)


def spreadsheet_format(request: Request) -> str | None:
    """None for JSON."""
    asked = query_in(request.query_params, FormatQuery).get("format")
    return asked if asked in CONTENT_TYPES else None
