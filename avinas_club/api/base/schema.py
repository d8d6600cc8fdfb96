"""Describing routes for the OpenAPI schema."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import get_lib_doc_excludes
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import (
    Direction,
    OpenApiExample,
    OpenApiResponse,
    extend_schema,
    inline_serializer,
)
from rest_framework import serializers

from avinas_club.api.base.documents import Serializer, serializer_of
from avinas_club.api.base.formats import FormatQuery
from avinas_club.api.base.paging import PageQuery
from avinas_club.api.base.views import ApiView, PolledView
from common.fields import StrictSerializer
from records.spreadsheets import CONTENT_TYPES

Method = TypeVar("Method", bound=Callable[..., Any])


class StoredSerializer(serializers.ModelSerializer[Any]):
    """Shows a row: the model's `Meta.fields`, with any `Meta.notes` on them, and all that is declared besides.

    Every field is in every answer, and a relation is its id.
    """

    def get_field_names(self, declared_fields: Any, info: Any) -> list[str]:
        return list(dict.fromkeys([*self.Meta.fields, *declared_fields]))

    def build_field(self, name: str, *args: Any) -> Any:
        kind, options = super().build_field(name, *args)
        if kind is self.serializer_related_field:
            kind, options = serializers.UUIDField, options | {"source": f"{name}_id"}
        kept = {key: value for key, value in options.items() if key in ("source", "allow_null", "choices")}
        return kind, kept | {"read_only": True, "help_text": getattr(self.Meta, "notes", {}).get(name)}


class Ids(serializers.ListField):
    """A list of rows, shown as their ids."""

    child = serializers.UUIDField()

    def to_representation(self, rows: Any) -> list[Any]:
        return [row.id for row in rows]


class Fault(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="Stable.")
    detail = serializers.CharField(help_text="Follows `Accept-Language`.")
    attr = serializers.CharField(allow_null=True, help_text="The field at fault, such as `hands.3.sevens`.")


class Refusal(serializers.Serializer[Any]):
    type = serializers.ChoiceField(["validation_error", "client_error", "server_error"])
    errors = Fault(many=True)  # type: ignore[assignment]


REFUSALS = {
    400: "The input is wrong.",
    401: "A token or a key is needed, or is not valid.",
    403: "The role or key is too weak.",
    404: "There is no such thing, or it is another private club's.",
    429: "Too many requests; see `Retry-After`.",
    503: "The database is away, its disk is full, or readers are too many; see `Retry-After`.",
}
REFUSALS_OF_WRITES = {
    409: "The request clashes with what is stored.",
    413: "The body is too large.",
    415: "The body is not of the type that this route reads.",
}


@cache
def _page_of(row: Serializer) -> serializers.Serializer[Any]:
    links = {name: serializers.CharField(allow_null=True) for name in ("next", "previous")}
    return inline_serializer(f"{row.__name__}Page", {**links, "results": row(many=True)})


def _described(answer: Any) -> Any:
    return serializer_of(answer) if isinstance(answer, type) else answer


def documented(
    name: str,
    returns: Any,
    *,
    body: Any = None,
    query: type[StrictSerializer] | None = None,
    example: Mapping[str, Any] | None = None,
    answer_example: Mapping[str, Any] | None = None,
    paged: bool = False,
    creates: bool = False,
    tagged: bool = False,
    spreadsheet: bool = False,
    more: Mapping[Any, Any] | None = None,
) -> Callable[[Method], Method]:
    """`creates`: 201, or 200 for a repeat. `tagged`: has an ETag. `returns` None: 204. `more`: other answers."""
    returns, more = _described(returns), {status: _described(each) for status, each in (more or {}).items()}
    if paged:
        returns, query = _page_of(returns), query or PageQuery
    responses: dict[Any, Any] = {200: returns} if returns is not None else {} if more else {204: None}
    responses |= more
    if creates:
        responses[201] = returns
    if spreadsheet:
        responses |= {(200, kind.partition(";")[0]): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()}
    if tagged:
        responses[304] = OpenApiResponse(description="Unchanged since the ETag in `If-None-Match`.")
    examples = [OpenApiExample("Example", example, request_only=True)] if example else []
    if answer_example:
        examples.append(OpenApiExample("Answer", answer_example, response_only=True))
    return extend_schema(
        operation_id=name,
        summary=name.replace("_", " ").capitalize(),
        request=body,
        parameters=[each for each in (query, spreadsheet and FormatQuery) if each],
        responses=responses,
        examples=examples,
    )


def undescribed() -> list[type]:
    """Their docstrings are for maintainers, and must not stand in for a subclass's in the manual."""
    return [*get_lib_doc_excludes(), ApiView, PolledView, StoredSerializer]  # type: ignore[no-untyped-call]


class Schema(AutoSchema):
    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.removeprefix("avinas_club.api.").split(".")[0]]

    def get_auth(self) -> list[Any]:
        return [*super().get_auth(), {}]

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        refusals = REFUSALS | ({} if self.method == "GET" else REFUSALS_OF_WRITES)
        content = {"application/json": {"schema": self.resolve_serializer(Refusal, direction).ref}}
        described = {
            str(status): {"description": text, "content": content} for status, text in refusals.items()
        }
        return {**super()._get_response_bodies(direction), **described}


class ClosedSerializer(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = StrictSerializer
    match_subclasses = True

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        schema = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)  # type: ignore[no-untyped-call]
        return {**schema, "additionalProperties": False}


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "avinas_club.api.base.authentication.BearerAuthentication"
    name = "bearer"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {
            "type": "http",
            "scheme": "bearer",
            "description": "A token, or the key of a table, a match or a viewing link.",
        }


class BrowserScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "avinas_club.api.base.authentication.BrowserAuthentication"
    name = "browser"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {"type": "apiKey", "in": "cookie", "name": "sessionid"}
