"""A club's changes, as JSON or as server-sent events."""

from importlib import import_module
from typing import Annotated, Any, NamedTuple, TypedDict

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.authentication import caller_in_header
from avinas_club.api.base.bodies import to_json
from avinas_club.api.base.formats import AlwaysJSON
from avinas_club.api.base.schema import Refusal, documented
from avinas_club.api.base.views import ApiView, query_in
from common.fields import Choice, Id, QueryWhole, StrictSerializer, Text
from games.access import club_named, refusal_for
from games.callers import ANYONE, Caller, user_caller, viewing_caller, viewing_cookie, with_viewing_key
from games.following import Batch, Follower, access_of
from players import models
from players.changes import Type, last_change
from players.models.changes import ClubChange

EVENT_STREAM = "text/event-stream"
ALSO = {
    (200, EVENT_STREAM): OpenApiTypes.STR,
    410: OpenApiResponse(Refusal, "`changes_lost`: `after` was never issued, or a later change is gone."),
}


class Types(Text):
    def to_internal_value(self, data: Any) -> Any:
        return {Choice(Type.values).run_validation(name.strip()) for name in data.split(",")}

    def run_validators(self, value: Any) -> None:
        """They are for text."""


class ChangesQuery(StrictSerializer):
    after = QueryWhole(0, 10**18, required=False, help_text="The `last` of the answer before; else from now.")
    type = Types(1000, required=False, help_text="Only these, with commas between them.")
    match = Id(required=False)
    event = Id(required=False)
    about = Id(
        required=False,
        help_text="A match, a table or an event: its own changes, and the wider ones that may alter it.",
    )
    minor = Choice(["true", "false"], default="true", help_text="`false` passes over changes in mid-match.")
    key = Text(required=False, help_text="A viewing link's key, where no header can be sent.")


class ChangeFeed(TypedDict):
    results: list[ClubChange]
    last: Annotated[int, "The next `after`. It moves past what a filter left out."]
    more: bool


class Credential(NamedTuple):
    """What a stream was opened with, so that it can be asked again whether that still holds."""

    header: str
    key: str
    session: str
    cookie: str

    def caller(self) -> Caller:
        if self.header or self.key:
            return caller_in_header(self.header) if self.header else viewing_caller(self.key)
        request = HttpRequest()
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(self.session or None)
        user = get_user(request)
        return with_viewing_key(user_caller(user) if isinstance(user, models.User) else ANYONE, self.cookie)


def as_event(change: models.Change) -> bytes:
    return b"id: %d\ndata: %s\n\n" % (change.number, to_json(change.as_dict()))


class EventStream(HttpResponse):
    """The start of a stream, which the front then holds open. Under WSGI it ends, and the reader asks again."""

    def __init__(self, changes: list[models.Change], follower: Follower, credential: Credential) -> None:
        headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
        super().__init__(b"".join(map(as_event, changes)), EVENT_STREAM, headers=headers)
        self.follower, self.credential = follower, credential


class ChangesView(ApiView):
    content_negotiation_class = AlwaysJSON

    @documented("list_changes", ChangeFeed, query=ChangesQuery, more=ALSO)
    def get(self, request: Request, club: str) -> HttpResponse:
        """Oldest first. `Accept: text/event-stream` keeps it open, and then `Last-Event-ID` overrides `after`."""
        streaming, given = EVENT_STREAM in request.headers.get("Accept", ""), request.query_params.copy()
        if streaming and (resumed := request.headers.get("Last-Event-ID")):
            given["after"] = resumed
        credential = Credential(
            request.headers.get("Authorization", ""),
            given.get("key", ""),
            request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""),
            request.COOKIES.get(viewing_cookie(club), ""),
        )
        caller = credential.caller() if credential.key else self.caller
        found = club_named(caller, club)
        if not access_of(caller, found):
            raise refusal_for(caller, found)
        asked = query_in(given, ChangesQuery)
        asked.pop("key", None)
        after, minor = asked.pop("after", None), asked.pop("minor") == "true"
        follower = Follower(
            caller, found, last_change(found.id) if after is None else after, minor=minor, **asked
        )
        batch = None if after is None else Batch(found.id, after)
        changes = follower.take(batch) if batch else []
        if streaming:
            return EventStream(changes, follower, credential)
        results, more = [change.as_dict() for change in changes], bool(batch and batch.more)
        feed = ChangeFeed(results=results, last=follower.position, more=more)
        return Response(feed, headers={"Cache-Control": "no-store"})


urlpatterns = [path("clubs/<slug:club>/changes/", ChangesView.as_view(), name="api-changes")]
