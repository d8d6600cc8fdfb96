"""Answers that are not JSON, such as `?format=csv` and `?format=xlsx`."""

from typing import Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request

from avinas_club.api.base.views import query_in
from common.fields import Choice, StrictSerializer
from records.spreadsheets import CONTENT_TYPES


class FormatQuery(StrictSerializer):
    format = Choice(["json", *CONTENT_TYPES], required=False, help_text="A spreadsheet is not paged.")


class AlwaysJSON(DefaultContentNegotiation):
    """The view makes its stream or file itself, and a refusal is JSON whatever was asked for."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class OrSpreadsheet(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        if "format" in request.query_params:
            return AlwaysJSON().select_renderer(request, renderers)
        return super().select_renderer(request, renderers, format_suffix)


def spreadsheet_format(request: Request) -> str | None:
    """None for JSON."""
    asked = query_in(request.query_params, FormatQuery).get("format")
    return asked if asked in CONTENT_TYPES else None
