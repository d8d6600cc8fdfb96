"""The base of every route, and its conditional answers."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.utils.translation import get_language, gettext
from drf_spectacular.utils import extend_schema_field
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import APIView

from avinas_club.api.base.authentication import caller_in_header
from avinas_club.api.base.paging import PageQuery, Row, one_page
from common.etags import tagged, unchanged
from common.fields import Id, StrictSerializer
from common.refusals import Invalid, Refusal
from games.access import existing, require
from games.callers import ANYONE, Caller
from games.models import Event, Season, Table
from leagues.models import Team
from leagues.queries.events import current_season
from players.abilities import Ability
from players.models import Club, Pair, Player

FILTERED_BY: dict[str, type[Model]] = {
    "player": Player,
    "pair": Pair,
    "team": Team,
    "table": Table,
    "season": Season,
    "event": Event,
}
Person = TypeVar("Person", Player, Pair)
PLAIN_ACCEPTS = ("*/*", "application/json", "application/json, text/plain, */*")


@extend_schema_field(
    {"anyOf": [{"type": "string", "format": "uuid"}, {"type": "string", "enum": ["current"]}]}
)
class SeasonId(Id):
    """In a query."""

    CURRENT = "current"

    def to_internal_value(self, data: Any) -> Any:
        return data if data == self.CURRENT else super().to_internal_value(data)


def with_current_season(query: dict[str, Any], club: Club) -> dict[str, Any]:
    if query.get("season") != SeasonId.CURRENT:
        return query
    if (season := current_season(club)) is None:
        raise Invalid("does_not_exist", gettext("No season of this club has begun."), "season")
    return query | {"season": season.id}


class ApiView(APIView):
    """Access is checked by `games.access`, here or in the operation, not by DRF's permission classes."""

    metadata_class = None

    @property
    def caller(self) -> Caller:
        return self.request.auth if isinstance(self.request.auth, Caller) else ANYONE

    def body(self, serializer_class: type[StrictSerializer]) -> dict[str, Any]:
        return _validated(serializer_class, self.request.data)

    def show(self, serializer_class: Any, shown: Any, *, many: bool = False) -> Any:
        context = {"caller": self.caller, "request": self.request}
        return serializer_class(shown, many=many, context=context).data

    def reply(self, serializer_class: Any, shown: Any, created: bool = False) -> Response:
        return answer(self.show(serializer_class, shown), created)

    def page(self, rows: QuerySet[Row], show: type[Any] | Callable[[list[Row]], Any]) -> Response:
        """`show` is a row's serializer, or else a function of the page's rows."""
        shown, links = one_page(self.request, rows, **self.query(PageQuery))
        results = self.show(show, shown, many=True) if isinstance(show, type) else show(shown)
        return Response({**links, "results": results})

    def stored(self, rows: QuerySet[Row], id: UUID) -> Row:
        """Without a check of access."""
        return existing(self.caller, rows.filter(pk=id).first())

    def permitted(self, found: Person | None, ability: Ability = Ability.READ) -> Person:
        person = existing(self.caller, found)
        require(self.caller, person.club, ability)
        return person

    def query(self, serializer_class: type[StrictSerializer]) -> dict[str, Any]:
        return query_in(self.request.query_params, serializer_class)

    def filters(self, serializer_class: type[StrictSerializer], club: Club) -> dict[str, Any]:
        """The query, once each player, pair, team, table, season or event that it names is known to be the club's."""
        asked = with_current_season(self.query(serializer_class), club)
        for name, model in FILTERED_BY.items():
            if name in asked and not model._default_manager.filter(pk=asked[name], club=club).exists():
                raise Invalid("does_not_exist", gettext("This club has nothing with this id."), name)
        return asked


class PolledView(ApiView):
    """A route whose plain GET is answered ahead of DRF, which would cost more than the answer does."""

    @staticmethod
    def answer_ahead(request: HttpRequest, caller: Caller, *args: Any, **kwargs: Any) -> HttpResponse | None:
        """None, or any refusal, leaves the request to `get`."""
        raise NotImplementedError

    @classmethod
    def as_view(cls, **initkwargs: Any) -> Any:
        through_drf = super().as_view(**initkwargs)

        @wraps(through_drf)
        def view(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            if request.method == "GET" and request.META.get("HTTP_ACCEPT", "*/*") in PLAIN_ACCEPTS:
                header = request.META.get("HTTP_AUTHORIZATION")
                with suppress(Refusal, ValidationError):
                    if header or settings.SESSION_COOKIE_NAME not in request.COOKIES:
                        caller = caller_in_header(header) if header else ANYONE
                        if response := cls.answer_ahead(request, caller, **kwargs):
                            return response
            return through_drf(request, **kwargs)

        return view


def query_in(given: QueryDict, serializer_class: type[StrictSerializer]) -> dict[str, Any]:
    """Parameters that the serializer does not name are passed over, and so are empty ones."""
    return _validated(
        serializer_class, {name: given[name] for name in serializer_class._declared_fields if given.get(name)}
    )


@cache
def _instance(serializer_class: type[StrictSerializer]) -> StrictSerializer:
    """Building the fields costs more than using them, and `run_validation` keeps no state."""
    return serializer_class()


def _validated(serializer_class: type[StrictSerializer], data: Any) -> dict[str, Any]:
    serializer = _instance(serializer_class)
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
    return unchanged(request, tag) or HttpResponse(content(), "application/json", headers=tagged(tag))
