"""Events, how far they have got, and a knockout's bracket."""

from typing import Any
from uuid import UUID

from django.urls import path
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.paging import PageQuery, page
from avinas_club.api.base.schema import Answer, Fault, page_of, route
from avinas_club.api.base.views import answer
from avinas_club.api.competitions import Closing, Competition, CompetitionSettings, CompetitionView
from common.fields import Choice, Id, Text, Whole
from common.refusals import NotFound
from games import models
from games.access import find_club
from leagues.operations.competitions import MAX_ROUNDS
from leagues.operations.events import MAX_LEGS, add_event, change_event, remove_event
from leagues.queries.brackets import bracket_of
from leagues.queries.events import events_of
from leagues.queries.progress import Progress
from players.abilities import Ability
from scoring.seats import SIDES

FORMATS = models.Event.Format.values
LEFTOVERS = models.Event.Leftovers.values
EVENT = {"name": "Friday night", "format": "swiss", "round_limit": 4, "rules": {"hand_limit": 16}}


class EventQuery(PageQuery):
    season = Id(required=False)


class EventSettings(CompetitionSettings):
    format = Choice(FORMATS, required=False)
    season = Id(required=False, allow_null=True)
    round_limit = Whole(1, MAX_ROUNDS, required=False, allow_null=True)
    leftovers = Choice(LEFTOVERS, required=False, help_text="Whether those left over in a mixer play.")
    legs = Whole(1, MAX_LEGS, required=False, help_text="How often everyone meets in a round robin.")
    seeded_from = Id(
        required=False,
        allow_null=True,
        help_text="The season or event whose table seeds a knockout. Else its own season's, else the club's.",
    )


class EventChanges(EventSettings, Closing):
    pass


class NewEvent(EventSettings):
    id = Id(required=False)
    name = Text()
    format = Choice(FORMATS)


class Event(Competition):
    format = serializers.ChoiceField(FORMATS)
    season = serializers.UUIDField(allow_null=True)
    round_limit = serializers.IntegerField(allow_null=True)
    leftovers = serializers.ChoiceField(LEFTOVERS)
    legs = serializers.IntegerField()
    seeded_from = serializers.UUIDField(allow_null=True)


class EventProgress(Answer):
    rounds_drawn = serializers.IntegerField()
    open_matches = serializers.ListField(
        child=serializers.UUIDField(), help_text="Those that still need a result, a confirmation or a ruling."
    )
    over = serializers.BooleanField(help_text="Closed, or played to its end.")
    obstacle = Fault(allow_null=True, help_text="What drawing the next round would be refused with.")


class BracketLine(Answer):
    id = serializers.UUIDField(help_text="The pair's.")
    name = serializers.CharField()
    seed = serializers.IntegerField(allow_null=True)


class BracketTie(Answer):
    a = BracketLine(allow_null=True)
    b = BracketLine(allow_null=True)
    match = serializers.UUIDField(allow_null=True)
    status = serializers.ChoiceField(models.Status.values, allow_null=True)
    bye = serializers.BooleanField()
    winner = serializers.ChoiceField(SIDES, allow_null=True)


class BracketRound(Answer):
    number = serializers.IntegerField()
    drawn = serializers.BooleanField()
    ties = BracketTie(many=True, help_text="The winners of each two meet in the next round.")


class Bracket(Answer):
    rounds = BracketRound(many=True)
    champion = BracketLine(allow_null=True)


class EventBase(CompetitionView):
    def row(self, event: models.Event) -> dict[str, Any]:
        links = {"season": event.season_id, "seeded_from": event.seeding_event_id or event.seeding_season_id}
        return self.shown(event, "format", "round_limit", "leftovers", "legs") | links


class EventsView(EventBase):
    @route("list_events", page_of(Event), query=EventQuery)
    def get(self, request: Request, club: str) -> Response:
        """The latest first."""
        found = find_club(self.caller, club)
        events = events_of(found)
        if season := self.filters(EventQuery, found).get("season"):
            events = events.filter(season=season)
        return page(request, events, lambda rows: [self.row(event) for event in rows])

    @route("add_event", Event, body=NewEvent, example=EVENT, creates=True)
    def post(self, request: Request, club: str) -> Response:
        found = find_club(self.caller, club, Ability.ORGANISE)
        event, created = add_event(self.caller, found, **self.body(NewEvent))
        return answer(self.row(event), created)


class EventView(EventBase):
    @route("get_event", Event)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(self.row(self.event(id)))

    @route("change_event", Event, body=EventChanges, example={"round_limit": 5})
    def patch(self, request: Request, id: UUID) -> Response:
        """Matches already drawn keep their house rules, and follow the event to another season."""
        event = change_event(self.caller, self.event(id, Ability.ORGANISE), **self.body(EventChanges))
        return Response(self.row(event))

    @route("remove_event", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """Only while nothing has been played in it."""
        remove_event(self.caller, self.event(id, Ability.ORGANISE))
        return Response(status=204)


class ProgressView(CompetitionView):
    @route("get_event_progress", EventProgress)
    def get(self, request: Request, id: UUID) -> Response:
        progress = Progress(self.event(id))
        obstacle = progress.obstacle()
        return Response(
            {
                "rounds_drawn": progress.rounds_drawn,
                "open_matches": [fixture.id for fixture in progress.open_matches],
                "over": progress.over,
                "obstacle": obstacle and Fault(obstacle).data,
            }
        )


class BracketView(CompetitionView):
    @route("get_bracket", Bracket)
    def get(self, request: Request, id: UUID) -> Response:
        """Every round of a knockout to the final, once the first is drawn."""
        event = self.event(id)
        if event.format != models.Event.Format.KNOCKOUT:
            raise NotFound(gettext("Only a knockout has a bracket."))
        return Response(bracket_of(event))


urlpatterns = [
    path("clubs/<slug:club>/events/", EventsView.as_view()),
    path("events/<uuid:id>/", EventView.as_view()),
    path("events/<uuid:id>/progress/", ProgressView.as_view()),
    path("events/<uuid:id>/bracket/", BracketView.as_view()),
]
