"""Entering and correcting hands."""

from uuid import UUID

from django.urls import path
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import documented
from avinas_club.api.matches.base import MatchView
from avinas_club.api.matches.serializers import Match, NamedHand, Sides
from avinas_club.api.referee import HandReport, report_in
from avinas_club.api.sheets import HAND_EXAMPLE
from common.fields import Id, Seconds, Whole
from common.refusals import Invalid
from games.operations.hands import Entry, correct_hand, enter_hand, remove_hand

PLACING = ("id", "after", "before", "age", "sides")


class TimedHand(NamedHand):
    age = Seconds(required=False, help_text="Since it was tapped. A retry may give another.")


class NewHand(TimedHand):
    after = Id(required=False, allow_null=True, help_text="The last hand that the sender has; null for none.")
    before = Id(required=False, help_text="To insert a forgotten hand.")
    sides = Sides(required=False, help_text="As on the sender's sheet: refused if the seats have changed.")


class CorrectedHand(HandReport):
    id = Id(required=False, help_text="If given, the same as in the address.")
    version = Whole(1, 2**31 - 1, required=False, help_text="The version that the sender saw.")


class MatchAfterEntry(Match):
    duplicate_of = serializers.UUIDField(
        required=False, help_text="Another phone had entered it, as this hand."
    )


class HandsView(MatchView):
    @documented(
        "enter_hand", MatchAfterEntry, body=NewHand, example={**HAND_EXAMPLE, "after": None}, creates=True
    )
    def post(self, request: Request, id: UUID) -> Response:
        """With `id` and `after`, no retry or second phone can double a hand. 200 means that nothing changed."""
        values = self.body(NewHand)
        entry = Entry(report_in(values), **{name: values[name] for name in PLACING if name in values})
        scored, created, duplicate_of = enter_hand(self.caller, id, entry)
        return self.changed(scored, created, **({"duplicate_of": duplicate_of} if duplicate_of else {}))


class HandView(MatchView):
    @documented("correct_hand", Match, body=CorrectedHand, example={**HAND_EXAMPLE, "version": 1})
    def put(self, request: Request, id: UUID, hand_id: UUID) -> Response:
        """Replaces the hand and replays the sheet, which may end the match earlier or reopen it."""
        values = self.body(CorrectedHand)
        if values.get("id", hand_id) != hand_id:
            raise Invalid(
                "invalid", gettext("A hand keeps its id. Give the one in the address, or none."), "id"
            )
        return self.changed(correct_hand(self.caller, id, hand_id, report_in(values), values.get("version")))

    @documented("remove_hand", Match)
    def delete(self, request: Request, id: UUID, hand_id: UUID) -> Response:
        return self.changed(remove_hand(self.caller, id, hand_id))


urlpatterns = [
    path("matches/<uuid:id>/hands/", HandsView.as_view(), name="api-hands"),
    path("matches/<uuid:id>/hands/<uuid:hand_id>/", HandView.as_view(), name="api-hand"),
]
