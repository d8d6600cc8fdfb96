"""Drawing rounds, and what an organiser does to one."""

from collections.abc import Sequence
from typing import Annotated, NotRequired, TypedDict, cast
from uuid import UUID

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import answer
from avinas_club.api.competitions import CompetitionView
from avinas_club.api.events.ties import Tie, shown_tie
from avinas_club.api.players import PLAYER_IDS
from avinas_club.api.tables import key_and_url
from common.documents import IdText, Timestamp, timestamp
from common.fields import Flag, Id, Moment, Several, StrictSerializer, Whole
from games import models
from games.access import find, require_following
from games.documents.matches import MatchHand, MatchRow, match_documents, match_rows
from games.keys import Keyed
from games.queries import find_event
from leagues.operations.competitions import MAX_ROUNDS
from leagues.operations.drawing import MAX_DAYS_APART, draw_fixtures, draw_round
from leagues.operations.entrants import MAX_ENTRANTS
from leagues.operations.event_settings import MAX_MINUTES
from leagues.operations.rounds import change_round, swap_tables, take_back
from leagues.operations.swaps import swap_entrants
from leagues.queries.events import DrawnRound, drawn_rounds
from leagues.queries.teams import ties_in
from players.abilities import Ability
from players.models import Club

STARTS_AT = "2026-10-02T19:00:00+03:00"
MATCH_IDS = ["c1a7e0d4-3f52-4b8e-9a60-2d8f5b7c4e04", "e4b9d2f6-7a18-4c35-b0d9-6f1a3c8e5d05"]


class NewRound(StrictSerializer):
    id = Id(required=False)
    number = Whole(1, MAX_ROUNDS)
    starts_at = Moment(required=False, allow_null=True)
    pairings = Several(
        child=Several(child=Id(), min_length=2, max_length=2),
        max_length=MAX_ENTRANTS,
        required=False,
        help_text="For the format `manual`: two entrants each. Whoever is left out has a bye.",
    )


class RoundChanges(StrictSerializer):
    starts_at = Moment(required=False, help_text="The matches that have not begun move with it.")
    locked = Flag(required=False)
    time_called = Flag(required=False, help_text="For every match of the round that is still undecided.")
    ends_at = Moment(
        required=False, allow_null=True, help_text="Sets or stops the clock, which then calls time."
    )
    paused = Flag(required=False)
    add_minutes = Whole(1, MAX_MINUTES, required=False, help_text="To a clock that runs or is paused.")


class NewFixtures(StrictSerializer):
    starts_at = Moment(help_text="Of the first round drawn now.")
    every_days = Whole(1, MAX_DAYS_APART, default=7)


class EntrantSwap(StrictSerializer):
    entrants = Several(
        child=Id(), min_length=2, max_length=2, help_text="Their own ids, or their pairs' or players'."
    )


class TableSwap(StrictSerializer):
    matches = Several(child=Id(), min_length=2, max_length=2)


class DrawnMatch(MatchRow, Keyed):
    hands: NotRequired[Annotated[list[MatchHand], "Left out in the list of rounds."]]


class Round(TypedDict):
    id: UUID
    event: UUID
    number: int
    starts_at: Timestamp | None
    stage: Annotated[str, models.Round.Stage]
    ends_at: Timestamp | None
    seconds_left: Annotated[int | None, "While the clock is paused."]
    ties: Annotated[list[Tie], "Between teams."]
    locked: Annotated[bool, "Whether all its matches are."]
    time_called: Annotated[bool, "Whether it has been, in any of its matches."]
    matches: Annotated[list[DrawnMatch], "In the order of the draw."]
    byes: Annotated[list[IdText], "Pairs, or in a mixer players."]


class Rounds(TypedDict):
    results: list[Round]


class RoundBase(CompetitionView):
    def find(self, id: UUID, ability: Ability = Ability.ORGANISE) -> models.Round:
        return find(self.caller, models.Round.objects.select_related("event__club"), id, ability)

    def rows(self, club: Club, rounds: Sequence[DrawnRound], *, hands: bool = True) -> list[Round]:
        matches = [match for drawn in rounds for match in drawn.matches]
        show = match_documents if hands else match_rows
        rows = show(matches, inside=self.caller.may(Ability.READ_BOOKS, club))
        organiser = self.caller.may(Ability.ORGANISE, club)
        shown = {
            match.id: cast(DrawnMatch, {**row, **key_and_url(self.request, match)} if organiser else row)
            for match, row in zip(matches, rows, strict=True)
        }
        ties = ties_in([drawn.round for drawn in rounds]) if rounds and rounds[0].round.event.boards else []
        return [
            {
                "id": drawn.round.id,
                "event": drawn.round.event_id,
                "number": drawn.round.number,
                "starts_at": timestamp(drawn.round.starts_at),
                "stage": drawn.round.stage,
                "ends_at": timestamp(drawn.round.ends_at),
                "seconds_left": drawn.round.seconds_left,
                "ties": [
                    shown_tie(self.request, self.caller, tie)
                    for tie in ties
                    if tie.round_id == drawn.round.id
                ],
                "locked": drawn.locked,
                "time_called": drawn.time_called,
                "matches": [shown[match.id] for match in drawn.matches],
                "byes": drawn.byes,
            }
            for drawn in rounds
        ]

    def afresh(self, round: models.Round) -> Response:
        stored = self.stored(round.event.rounds.all(), round.pk)
        return Response(self.rows(round.event.club, drawn_rounds([stored]))[0])


class RoundsView(RoundBase):
    @documented("list_rounds", Round, paged=True)
    def get(self, request: Request, id: UUID) -> Response:
        event = find_event(self.caller, id)
        require_following(self.caller, event.club, event.id)
        rounds = event.rounds.order_by("number")
        return self.page(rounds, lambda rows: self.rows(event.club, drawn_rounds(rows), hands=False))

    @documented("draw_round", Round, body=NewRound, example={"number": 1}, creates=True)
    def post(self, request: Request, id: UUID) -> Response:
        """Draws the round and locks the one before, or answers 200 with the round if it exists.

        409 `round_open` while an earlier match is neither finished nor void, `event_over` when nothing is
        left to play. A round robin draws ahead freely and locks nothing.
        """
        event = self.event(id, Ability.ORGANISE)
        drawn, created = draw_round(self.caller, event, **self.body(NewRound))
        return answer(self.rows(event.club, [drawn])[0], created)


class FixturesView(RoundBase):
    @documented("draw_fixtures", Rounds, body=NewFixtures, example={"starts_at": STARTS_AT}, creates=True)
    def post(self, request: Request, id: UUID) -> Response:
        """Draws and dates all that is left of a round robin. The answer has the new rounds."""
        event = self.event(id, Ability.ORGANISE)
        rounds = draw_fixtures(self.caller, event, **self.body(NewFixtures))
        return answer(Rounds(results=self.rows(event.club, rounds)), bool(rounds))


class RoundView(RoundBase):
    @documented("get_round", Round)
    def get(self, request: Request, id: UUID) -> Response:
        round = self.stored(models.Round.objects.select_related("event__club"), id)
        require_following(self.caller, round.club, round.event_id)
        return self.afresh(round)

    @documented("change_round", Round, body=RoundChanges, example={"time_called": True})
    def patch(self, request: Request, id: UUID) -> Response:
        round = self.find(id)
        change_round(self.caller, round, **self.body(RoundChanges))
        return self.afresh(round)

    @documented("take_back_round", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """Only the last round, and only while nothing is entered in it. The round before is unlocked."""
        take_back(self.caller, self.find(id))
        return Response(status=204)


class EntrantSwapView(RoundBase):
    @documented("swap_entrants", Round, body=EntrantSwap, example={"entrants": PLAYER_IDS})
    def post(self, request: Request, id: UUID) -> Response:
        """Each takes the other's seat or bye. One may be a late arrival who has neither."""
        round = self.find(id)
        swap_entrants(self.caller, round, **self.body(EntrantSwap))
        return self.afresh(round)


class TableSwapView(RoundBase):
    @documented("swap_tables", Round, body=TableSwap, example={"matches": MATCH_IDS})
    def post(self, request: Request, id: UUID) -> Response:
        round = self.find(id)
        swap_tables(self.caller, round, **self.body(TableSwap))
        return self.afresh(round)


urlpatterns = [
    path("events/<uuid:id>/rounds/", RoundsView.as_view(), name="api-rounds"),
    path("events/<uuid:id>/fixtures/", FixturesView.as_view(), name="api-fixtures"),
    path("rounds/<uuid:id>/", RoundView.as_view(), name="api-round"),
    path("rounds/<uuid:id>/swap-entrants/", EntrantSwapView.as_view(), name="api-entrant-swap"),
    path("rounds/<uuid:id>/swap-tables/", TableSwapView.as_view(), name="api-table-swap"),
]
