"""Events, plans for one, how far they have got, and a knockout's bracket."""

from typing import Annotated, Any, TypedDict
from uuid import UUID

from django.urls import path
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.paging import PageQuery
from avinas_club.api.base.schema import Fault, Ids, documented
from avinas_club.api.base.views import ApiView, SeasonId
from avinas_club.api.competitions import Closing, Competition, CompetitionSettings, CompetitionView, Copying
from common.documents import IdText
from common.fields import Choice, Flag, Hour, Id, Moment, QueryWhole, StrictSerializer, Text, Whole
from common.refusals import NotFound
from games import models
from games.access import find_club
from leagues.formats.base import formats, progress_of
from leagues.operations import event_settings as settings
from leagues.operations.brackets import settle_conflicts
from leagues.operations.competitions import MAX_ROUNDS
from leagues.operations.entrants import MAX_ENTRANTS
from leagues.operations.event_settings import MAX_LEGS
from leagues.operations.events import add_event, change_event, remove_event
from leagues.plans import MOST_HOURS, USUAL_MINUTES, own_pace, plans_for
from leagues.queries.brackets import BracketDocument, bracket_document
from leagues.queries.events import events_of
from players.abilities import Ability

FORMATS = list(formats())
LEFTOVERS = models.Event.Leftovers.values
EVENT = {"name": "Friday night", "format": "swiss", "round_limit": 4, "rules": {"hand_limit": 16}}


class EventQuery(PageQuery):
    season = SeasonId(required=False)


class PlayOff(StrictSerializer):
    size = Whole(
        2, MAX_ENTRANTS, required=False, allow_null=True, help_text="How many go on. A knockout takes none."
    )
    third_place = Flag(required=False)
    best_of = Choice(settings.BEST_OF, required=False)
    final_best_of = Choice(settings.BEST_OF, required=False, help_text="As `best_of` unless given.")


class SignUpTerms(StrictSerializer):
    capacity = Whole(1, MAX_ENTRANTS, required=False, allow_null=True, help_text="Any more wait.")
    closes_at = Moment(required=False, allow_null=True, help_text="Else with the event's first evening.")


def _optional(name: str, help_text: str) -> Whole:
    return Whole(*settings.BOUNDS[name], required=False, allow_null=True, help_text=help_text)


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
    groups = _optional("groups", "Of a round robin.")
    playoff = PlayOff(required=False, allow_null=True)
    boards = _optional("boards", "Makes it an event for teams, whose ties have so many matches.")
    division = _optional("division", "Its level in its season, from 1 at the top.")
    round_minutes = _optional("round_minutes", "The clock never starts by itself.")
    start_time = Hour(required=False, allow_null=True)
    place = Text(settings.MAX_PLACE, required=False, allow_blank=True)
    description = Text(settings.MAX_DESCRIPTION, required=False, allow_blank=True)
    sign_up = SignUpTerms(required=False, allow_null=True)


class EventChanges(EventSettings, Closing):
    pass


class NewEvent(EventSettings, Copying):
    """It needs a `name` and a `format` unless it is a copy."""


class Event(Competition):
    seeded_from = serializers.SerializerMethodField()
    playoff = PlayOff(allow_null=True)
    sign_up = SignUpTerms(allow_null=True)

    class Meta:
        model = models.Event
        fields = [
            *Competition.Meta.fields,
            *(name for name in EventSettings._declared_fields if name not in Competition.Meta.fields),
        ]

    def get_seeded_from(self, event: models.Event) -> UUID | None:
        return event.seeding_event_id or event.seeding_season_id


class EventProgress(serializers.Serializer[Any]):
    rounds_drawn = serializers.IntegerField()
    open_matches = Ids(help_text="Those that still need a result, a confirmation or a ruling.")
    over = serializers.BooleanField(help_text="Closed, or played to its end.")
    obstacle = Fault(allow_null=True, help_text="What drawing the next round would be refused with.")


class EventsView(CompetitionView):
    @documented("list_events", Event, query=EventQuery, paged=True)
    def get(self, request: Request, club: str) -> Response:
        """The latest first."""
        found = find_club(self.caller, club)
        events = events_of(found)
        if season := self.filters(EventQuery, found).get("season"):
            events = events.filter(season=season)
        return self.page(events, Event)

    @documented("add_event", Event, body=NewEvent, example=EVENT, creates=True)
    def post(self, request: Request, club: str) -> Response:
        found = find_club(self.caller, club, Ability.ORGANISE)
        event, created = add_event(self.caller, found, **self.body(NewEvent))
        return self.reply(Event, event, created)


class EventView(CompetitionView):
    @documented("get_event", Event)
    def get(self, request: Request, id: UUID) -> Response:
        return self.reply(Event, self.event(id))

    @documented("change_event", Event, body=EventChanges, example={"round_limit": 5})
    def patch(self, request: Request, id: UUID) -> Response:
        """Matches already drawn keep their house rules, and follow the event to another season."""
        event = change_event(self.caller, self.event(id, Ability.ORGANISE), **self.body(EventChanges))
        return self.reply(Event, event)

    @documented("remove_event", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """Only while nothing has been played in it."""
        remove_event(self.caller, self.event(id, Ability.ORGANISE))
        return Response(status=204)


class ProgressView(CompetitionView):
    @documented("get_event_progress", EventProgress)
    def get(self, request: Request, id: UUID) -> Response:
        return self.reply(EventProgress, progress_of(self.event(id)))


class BracketView(CompetitionView):
    @documented("get_bracket", BracketDocument)
    def get(self, request: Request, id: UUID) -> Response:
        """Every round of a knockout to the final, once the first is drawn."""
        return _bracket(self.event(id))


def _bracket(event: models.Event) -> Response:
    if (bracket := progress_of(event).bracket) is None:
        raise NotFound(gettext("Only a knockout has a bracket."))
    return Response(bracket_document(bracket))


class ConflictRemedy(StrictSerializer):
    remedy = Choice(["replay", "stand"])
    tie = Whole(
        0, MAX_ENTRANTS, required=False, help_text="Its place in its round, from 0. Else all of that round."
    )


class ConflictsView(CompetitionView):
    @documented("settle_conflict", BracketDocument, body=ConflictRemedy, example={"remedy": "replay"})
    def post(self, request: Request, id: UUID) -> Response:
        """Replaying voids what the wrong entrants played and seats the right ones. 409 `no_conflict`."""
        event = self.event(id, Ability.ORGANISE)
        settle_conflicts(self.caller, event, **self.body(ConflictRemedy))
        return _bracket(event)


class Placing(TypedDict):
    place: int
    id: Annotated[IdText, "The pair's, player's or team's."]
    name: str


class Placings(TypedDict):
    final: bool
    results: list[Placing]


class PlacingsView(CompetitionView):
    @documented("get_placings", Placings)
    def get(self, request: Request, id: UUID) -> Response:
        """Every entrant. A bracket comes first; those whom nothing separates share a place."""
        progress = progress_of(self.event(id))
        results: list[Placing] = [
            {"place": place, "id": entrant.key, "name": entrant.name}
            for place, entrant in progress.named_placings()
        ]
        return Response(Placings(final=progress.over, results=results))


class PlanQuery(StrictSerializer):
    pairs = QueryWhole(2, MAX_ENTRANTS)
    tables = QueryWhole(1, MAX_ENTRANTS)
    minutes = QueryWhole(1, MOST_HOURS * 60)


class Plan(serializers.Serializer[Any]):
    event = serializers.DictField(help_text="Settings to make the event with.")
    rounds = serializers.IntegerField()
    minutes = serializers.IntegerField()
    least_matches = serializers.IntegerField(help_text="How many every pair gets.")


class Plans(serializers.Serializer[Any]):
    results = Plan(many=True)
    own_times = serializers.BooleanField(help_text="Whether the lengths come from this club's matches.")


class PlansView(ApiView):
    @documented("list_plans", Plans, query=PlanQuery)
    def get(self, request: Request, club: str) -> Response:
        """Up to three that fit."""
        pace = own_pace(find_club(self.caller, club, Ability.ORGANISE))
        plans = plans_for(**self.query(PlanQuery), pace=pace or USUAL_MINUTES)
        return self.reply(Plans, {"results": plans, "own_times": bool(pace)})


urlpatterns = [
    path("clubs/<slug:club>/events/", EventsView.as_view(), name="api-events"),
    path("events/<uuid:id>/", EventView.as_view(), name="api-event"),
    path("events/<uuid:id>/progress/", ProgressView.as_view(), name="api-progress"),
    path("events/<uuid:id>/bracket/", BracketView.as_view(), name="api-bracket"),
    path("events/<uuid:id>/bracket/conflicts/", ConflictsView.as_view(), name="api-conflicts"),
    path("events/<uuid:id>/placings/", PlacingsView.as_view(), name="api-placings"),
    path("clubs/<slug:club>/plans/", PlansView.as_view(), name="api-plans"),
]
