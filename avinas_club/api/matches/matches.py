"""Listing, starting, reading and mending matches."""

from datetime import date, datetime, time
from typing import Annotated, Any, TypedDict
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.bodies import to_json
from avinas_club.api.base.formats import OrSpreadsheet, spreadsheet_format
from avinas_club.api.base.paging import PageQuery
from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import ApiView, PolledView, conditional
from avinas_club.api.matches import serializers
from avinas_club.api.matches.base import MatchView, match_tag, shown_match
from avinas_club.api.players import PLAYER_IDS
from avinas_club.api.referee import report_in
from common.etags import unchanged
from games.access import find_club, require
from games.callers import Caller
from games.documents.matches import MatchRow, match_rows
from games.documents.sheets import Penalties, penalties_document
from games.models import Match
from games.models.matches import IN_ORDER_PLAYED
from games.operations.hands import Entry
from games.operations.matches import NewMatch, mend_match, replace_match_key, start_match, take_back_match
from games.queries import filter_matches, find_match, glance_at, scored_match
from games.scopes import within_reach
from leagues.queries.chances import moments_of
from players.abilities import Ability
from players.models import Club
from records.exports import matches_download
from scoring.paper import PaperResult


class MatchesView(MatchView):
    content_negotiation_class = OrSpreadsheet

    @documented("list_matches", MatchRow, query=serializers.MatchQuery, paged=True, spreadsheet=True)
    def get(self, request: Request, club: str) -> HttpResponse:
        """Newest first by default, without their hands. A table's key lists the matches that it reaches."""
        found = find_club(self.caller, club, Ability.LOOK_UP)
        if file_format := spreadsheet_format(request):
            return matches_download(found, file_format, self.matches(found))
        inside = self.caller.may(Ability.READ_STAKES, found)
        return self.page(self.matches(found), lambda rows: match_rows(rows, inside=inside))

    def matches(self, club: Club) -> QuerySet[Match]:
        asked = self.filters(serializers.MatchQuery, club)
        filters = {name: value for name, value in asked.items() if name not in PageQuery._declared_fields}
        for name, hour in (("since", time.min), ("until", time.max)):
            if type(filters.get(name)) is date:
                filters[name] = datetime.combine(filters[name], hour, club.zone)
        table = self.caller.table
        matches = within_reach(table) if table and table.club_id == club.id else club.matches.all()
        oldest_first = filters.pop("order") == "oldest"
        found = filter_matches(matches, **filters)
        return found.order_by(*IN_ORDER_PLAYED) if oldest_first else found

    @documented(
        "start_match",
        serializers.Match,
        body=serializers.NewMatch,
        example={"sides": {"a": PLAYER_IDS[:1], "b": PLAYER_IDS[1:]}},
        creates=True,
    )
    def post(self, request: Request, club: str) -> Response:
        """Empty, with its hands, or with the result from a paper sheet."""
        found = find_club(self.caller, club, Ability.HOST)
        return self.changed(*start_match(self.caller, found, _new_match(self.body(serializers.NewMatch))))


def _new_match(values: dict[str, Any]) -> NewMatch:
    values["hands"] = [Entry(report_in(hand), hand.get("id")) for hand in values.get("hands", ())]
    if "result" in values:
        values["result"] = PaperResult.from_dict(values["result"])
    return NewMatch(**values)


def _read(request: HttpRequest, caller: Caller, id: UUID) -> HttpResponse:
    match = find_match(caller, id)
    inside = Ability.READ_STAKES in require(caller, match)
    return conditional(
        request,
        match_tag(caller, match, inside=inside),
        lambda: to_json(shown_match(request, caller, scored_match(match), inside=inside)),
    )


class OneMatchView(MatchView, PolledView):
    @staticmethod
    def answer_ahead(request: HttpRequest, caller: Caller, id: UUID) -> HttpResponse | None:
        if "HTTP_IF_NONE_MATCH" in request.META and (match := glance_at(id=id)):
            inside = Ability.READ_STAKES in require(caller, match)
            if response := unchanged(request, match_tag(caller, match, inside=inside)):
                return response
        return _read(request, caller, id)

    @documented("get_match", serializers.Match, tagged=True)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        return _read(request, self.caller, id)

    @documented("mend_match", serializers.Match, body=serializers.MatchChanges, example={"dealer": "b1"})
    def patch(self, request: Request, id: UUID) -> Response:
        """Every hand is kept. A table may mend the seats and the dealer; only an organiser may lock."""
        return self.changed(mend_match(self.caller, id, **self.body(serializers.MatchChanges)))

    @documented("take_back_match", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """A friendly in which nothing has been entered."""
        take_back_match(self.caller, id)
        return Response(status=204)


class MatchKeyView(MatchView):
    @documented("rotate_match_key", serializers.Match)
    def post(self, request: Request, id: UUID) -> Response:
        """The old key is dead at once."""
        return self.changed(replace_match_key(self.caller, id))


class MatchPenaltiesView(MatchView):
    @documented("list_match_penalties", Penalties)
    def get(self, request: Request, id: UUID) -> Response:
        """The value of every possible hand at this table, for clients that work offline."""
        match = find_match(self.caller, id)
        require(self.caller, match)
        return Response(penalties_document(match.seating, match.house_rules))


class HistoryView(MatchView):
    @documented("list_history", serializers.Change, paged=True)
    def get(self, request: Request, id: UUID) -> Response:
        """Every change, oldest first."""
        match = find_match(self.caller, id)
        require(self.caller, match.club, Ability.READ_BOOKS)
        return self.page(match.history.order_by("version"), serializers.Change)


class Chance(TypedDict):
    hand: Annotated[UUID | None, "Null at the start."]
    a: Annotated[float, "Side a's chance of winning. A draw counts as half."]


class Chances(TypedDict):
    results: list[Chance]


class ChancesView(ApiView):
    @documented("get_chances", Chances)
    def get(self, request: Request, id: UUID) -> Response:
        """At the start and after each counted hand, if the sides are equally good."""
        match = find_match(self.caller, id)
        require(self.caller, match)
        moments = moments_of(scored_match(match))
        return Response(Chances(results=[{"hand": at.hand, "a": round(at.a, 6)} for at in moments]))


urlpatterns = [
    path("clubs/<slug:club>/matches/", MatchesView.as_view(), name="api-matches"),
    path("matches/<uuid:id>/", OneMatchView.as_view(), name="api-one-match"),
    path("matches/<uuid:id>/rotate-key/", MatchKeyView.as_view(), name="api-match-key"),
    path("matches/<uuid:id>/penalties/", MatchPenaltiesView.as_view(), name="api-match-penalties"),
    path("matches/<uuid:id>/history/", HistoryView.as_view(), name="api-history"),
    path("matches/<uuid:id>/chances/", ChancesView.as_view(), name="api-chances"),
]
