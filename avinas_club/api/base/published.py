"""Serving what the workers have published."""

from django.http import HttpRequest, HttpResponse
from rest_framework import serializers

from avinas_club.api.base.schema import DocumentSerializer
from avinas_club.api.base.views import conditional, etag
from common.fields import Choice, QueryWhole, StrictSerializer
from leagues.queries.published import Published


class TableQuery(StrictSerializer):
    by = Choice(["pairs", "players"], default="pairs")
    limit = QueryWhole(1, 1_000_000, required=False, help_text="Only the top of the table.")


class PublishedTable(DocumentSerializer):
    stale = serializers.BooleanField(
        help_text="True from a change that bears on it until new figures are out."
    )
    computed_at = serializers.DateTimeField(allow_null=True)


def published_answer(
    request: HttpRequest, table: Published, name: str, limit: int | None = None
) -> HttpResponse:
    return conditional(request, etag(table.tag, name, limit or "all"), lambda: table.as_json(limit))
