"""The base of every route, and its conditional answers."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import get_language
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from avinas_club.api.frame.fields import Shape
from games.callers import ANYONE, Caller
from players.refusals import Invalid


class Route(APIView):
    """Access is checked by `games.access`, here or in the operation, not by DRF's permission classes."""

    metadata_class = None

    @property
    def caller(self) -> Caller:
        return self.request.auth if isinstance(self.request.auth, Caller) else ANYONE

    def body(self, shape: type[Shape]) -> dict[str, Any]:
        return _validated(shape, self.request.data)

    def query(self, shape: type[Shape]) -> dict[str, Any]:
        return read_query(self.request, shape)


def read_query(request: Request, shape: type[Shape]) -> dict[str, Any]:
    """Parameters that the shape does not name are passed over, and so are empty ones."""
    given = request.query_params
    return _validated(shape, {name: given[name] for name in shape._declared_fields if given.get(name)})


def _validated(shape: type[Shape], data: Any) -> dict[str, Any]:
    serializer = shape()
    if not isinstance(data, dict):
        raise Invalid("invalid", str(serializer.error_messages["invalid"]))
    values: dict[str, Any] = serializer.run_validation(data)
    return values


def answer(data: Any, created: bool) -> Response:
    return Response(data, status=201 if created else 200)


def etag(*parts: object) -> str:
    return '"' + "-".join(map(str, (*parts, get_language()))) + '"'


def conditional(request: HttpRequest, tag: str, content: Callable[[], bytes]) -> HttpResponse:
    """304 if the client has this tag, else the JSON that `content` gives."""
    held = request.META.get("HTTP_IF_NONE_MATCH", "")
    headers = {"ETag": tag, "Cache-Control": "private, no-cache"}
    if tag in held or held == "*":
        return HttpResponse(status=304, headers=headers)
    return HttpResponse(content(), "application/json", headers=headers)
