"""Paper results, rulings, time, and agreeing to the result."""

from uuid import UUID

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.frame.fields import Choice, Id, Shape, Text
from avinas_club.api.frame.schema import route
from avinas_club.api.matches import shapes
from avinas_club.api.matches.base import MatchRoute
from games.operations import endings
from games.operations.confirmation import confirm, dispute
from scoring.paper import PaperResult
from scoring.seats import SIDES


class NewRuling(Shape):
    kind = Choice(endings.RULING_KINDS)
    side = Choice(SIDES, required=False, help_text="That forfeits, or that the match is awarded to.")
    note = Text(endings.MAX_NOTE, required=False, allow_blank=True)


class Ending(Shape):
    after = Id(required=False, allow_null=True, help_text="The last hand that the sender has; null for none.")


class Confirmation(Shape):
    side = Choice(SIDES, default=None, help_text="An organiser confirms for both, and need not say.")
    winner = Choice(SIDES, allow_null=True, help_text="The winner that the sender saw; null for none.")


class NewDispute(Confirmation):
    side = Choice(SIDES)
    note = Text(endings.MAX_NOTE, required=False, allow_blank=True)


class ResultRoute(MatchRoute):
    @route(
        "set_result",
        shapes.Match,
        body=shapes.PaperResult,
        example={"marks": {"a": 12, "b": 7}, "rams": {"a": 0, "b": 3}},
    )
    def put(self, request: Request, id: UUID) -> Response:
        """The totals from a paper sheet. While set, they stand in place of any hands."""
        result = PaperResult.from_dict(self.body(shapes.PaperResult))
        return self.changed(endings.set_result(self.caller, id, result))

    @route("remove_result", shapes.Match)
    def delete(self, request: Request, id: UUID) -> Response:
        return self.changed(endings.set_result(self.caller, id, None))


class RulingRoute(MatchRoute):
    @route(
        "set_ruling", shapes.Match, body=NewRuling, example={"kind": "forfeit", "side": "b", "note": "Absent"}
    )
    def put(self, request: Request, id: UUID) -> Response:
        """`time` only sets `time_called`; the others override the sheet. A table may void its own friendly."""
        return self.changed(endings.rule(self.caller, id, **self.body(NewRuling)))

    @route("remove_ruling", shapes.Match)
    def delete(self, request: Request, id: UUID) -> Response:
        """Takes back the ruling, and the call of time."""
        return self.changed(endings.remove_ruling(self.caller, id))


class EndRoute(MatchRoute):
    @route("end_match", shapes.Match, body=Ending, example={"after": None})
    def put(self, request: Request, id: UUID) -> Response:
        """Decides the sheet as it stands. An organiser may at any time, the table once time is called."""
        return self.changed(endings.end_match(self.caller, id, **self.body(Ending)))

    @route("resume_match", shapes.Match)
    def delete(self, request: Request, id: UUID) -> Response:
        return self.changed(endings.resume_match(self.caller, id))


class ConfirmRoute(MatchRoute):
    @route("confirm_result", shapes.Match, body=Confirmation, example={"side": "b", "winner": "a"})
    def post(self, request: Request, id: UUID) -> Response:
        return self.changed(confirm(self.caller, id, **self.body(Confirmation)))


class DisputeRoute(MatchRoute):
    @route(
        "dispute_result",
        shapes.Match,
        body=NewDispute,
        example={"side": "b", "winner": "a", "note": "Hand 4"},
    )
    def post(self, request: Request, id: UUID) -> Response:
        return self.changed(dispute(self.caller, id, **self.body(NewDispute)))


urlpatterns = [
    path("matches/<uuid:id>/result/", ResultRoute.as_view()),
    path("matches/<uuid:id>/ruling/", RulingRoute.as_view()),
    path("matches/<uuid:id>/end/", EndRoute.as_view()),
    path("matches/<uuid:id>/confirm/", ConfirmRoute.as_view()),
    path("matches/<uuid:id>/dispute/", DisputeRoute.as_view()),
]
