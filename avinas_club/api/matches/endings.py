"""Paper results, rulings, time, and agreeing to the result."""

from typing import Annotated, TypedDict
from uuid import UUID

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import documented
from avinas_club.api.matches.base import MatchView
from avinas_club.api.matches.serializers import Match, PaperResult
from avinas_club.api.players import PLAYER_IDS
from common.fields import Choice, Flag, Id, StrictSerializer, Text
from games.access import find_club
from games.operations import endings
from games.operations.confirmation import confirm, confirm_waiting, dispute
from leagues.operations.leaving import substitute
from players.abilities import Ability
from scoring import paper
from scoring.seats import SIDES


class NewRuling(StrictSerializer):
    kind = Choice(endings.RULING_KINDS)
    side = Choice(SIDES, required=False, help_text="That forfeits, or that the match is awarded to.")
    note = Text(endings.MAX_NOTE, required=False, allow_blank=True)


class Ending(StrictSerializer):
    after = Id(required=False, allow_null=True, help_text="The last hand that the sender has; null for none.")


class Confirmation(StrictSerializer):
    side = Choice(SIDES, default=None, help_text="An organiser confirms for both, and need not say.")
    winner = Choice(SIDES, allow_null=True, help_text="The winner that the sender saw; null for none.")


class NewDispute(Confirmation):
    side = Choice(SIDES)
    note = Text(endings.MAX_NOTE, required=False, allow_blank=True)


class ResultView(MatchView):
    @documented(
        "set_result", Match, body=PaperResult, example={"marks": {"a": 12, "b": 7}, "rams": {"a": 0, "b": 3}}
    )
    def put(self, request: Request, id: UUID) -> Response:
        """The totals from a paper sheet. While set, they stand in place of any hands."""
        result = paper.PaperResult.from_dict(self.body(PaperResult))
        return self.changed(endings.set_result(self.caller, id, result))

    @documented("remove_result", Match)
    def delete(self, request: Request, id: UUID) -> Response:
        return self.changed(endings.set_result(self.caller, id, None))


class RulingView(MatchView):
    @documented(
        "set_ruling", Match, body=NewRuling, example={"kind": "forfeit", "side": "b", "note": "Absent"}
    )
    def put(self, request: Request, id: UUID) -> Response:
        """`time` only sets `time_called`; the others override the sheet. A table may void its own friendly."""
        return self.changed(endings.rule(self.caller, id, **self.body(NewRuling)))

    @documented("remove_ruling", Match)
    def delete(self, request: Request, id: UUID) -> Response:
        """Takes back the ruling, and the call of time."""
        return self.changed(endings.remove_ruling(self.caller, id))


class EndView(MatchView):
    @documented("end_match", Match, body=Ending, example={"after": None})
    def put(self, request: Request, id: UUID) -> Response:
        """Decides the sheet as it stands. An organiser may at any time, the table once time is called."""
        return self.changed(endings.end_match(self.caller, id, **self.body(Ending)))

    @documented("resume_match", Match)
    def delete(self, request: Request, id: UUID) -> Response:
        return self.changed(endings.resume_match(self.caller, id))


class ConfirmView(MatchView):
    @documented("confirm_result", Match, body=Confirmation, example={"side": "b", "winner": "a"})
    def post(self, request: Request, id: UUID) -> Response:
        return self.changed(confirm(self.caller, id, **self.body(Confirmation)))


class DisputeView(MatchView):
    @documented(
        "dispute_result", Match, body=NewDispute, example={"side": "b", "winner": "a", "note": "Hand 4"}
    )
    def post(self, request: Request, id: UUID) -> Response:
        return self.changed(dispute(self.caller, id, **self.body(NewDispute)))


class Confirmed(TypedDict):
    confirmed: Annotated[int, "How many results."]


class ConfirmWaitingView(MatchView):
    @documented("confirm_waiting_results", Confirmed)
    def post(self, request: Request, club: str) -> Response:
        """Every result that waits for its sides, but none that is disputed or locked."""
        found = find_club(self.caller, club, Ability.ORGANISE)
        return Response(Confirmed(confirmed=confirm_waiting(self.caller, found)))


class Substitution(StrictSerializer):
    leaves = Id()
    enters = Id()
    for_the_night = Flag(
        required=False, help_text="In the event's later rounds of that evening too. For organisers."
    )


class SubstituteView(MatchView):
    @documented(
        "substitute", Match, body=Substitution, example={"leaves": PLAYER_IDS[0], "enters": PLAYER_IDS[1]}
    )
    def post(self, request: Request, id: UUID) -> Response:
        """A drawn pair keeps its points. A stand-in who has a seat or a bye of their own earns nothing here."""
        return self.changed(substitute(self.caller, id, **self.body(Substitution)))


urlpatterns = [
    path("clubs/<slug:club>/confirm-waiting/", ConfirmWaitingView.as_view(), name="api-confirm-waiting"),
    path("matches/<uuid:id>/substitute/", SubstituteView.as_view(), name="api-substitute"),
    path("matches/<uuid:id>/result/", ResultView.as_view(), name="api-result"),
    path("matches/<uuid:id>/ruling/", RulingView.as_view(), name="api-ruling"),
    path("matches/<uuid:id>/end/", EndView.as_view(), name="api-end"),
    path("matches/<uuid:id>/confirm/", ConfirmView.as_view(), name="api-confirm"),
    path("matches/<uuid:id>/dispute/", DisputeView.as_view(), name="api-dispute"),
]
