"""Entering and correcting hands, and reconciling two phones' sheets of one match."""

from typing import Annotated, NotRequired, TypedDict
from uuid import UUID

from django.urls import path
from django.utils.translation import gettext
from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.documents import serializer_of
from avinas_club.api.base.schema import documented
from avinas_club.api.matches.base import MatchView, shown_match
from avinas_club.api.matches.serializers import Match, NamedHand, Sides
from avinas_club.api.referee import HandReport, report_in
from avinas_club.api.sheets import HAND_EXAMPLE
from common.fields import Id, Seconds, Several, StrictSerializer, Whole
from common.refusals import Invalid
from games.documents.sheets import SheetDocument, sheet_document
from games.hands import MAX_HANDS
from games.operations.hands import Entry, correct_hand, enter_hand, remove_hand
from games.operations.reconciling import SecondSheet, preview, reconcile, require_reconciling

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
    duplicate_of: NotRequired[Annotated[UUID, "Another phone had entered it, as this hand."]]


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


class SentHand(TimedHand):
    id = Id()


class Reconciliation(StrictSerializer):
    after = Id(allow_null=True, help_text="The last hand that the sender shares with the server.")
    hands = Several(child=SentHand(), max_length=MAX_HANDS, help_text="All that it has since, in order.")
    separate = Several(
        child=Id(), max_length=MAX_HANDS, required=False, help_text="Sent hands that only look alike."
    )
    remove = Several(
        child=Id(), max_length=MAX_HANDS, required=False, help_text="Stored hands that were wrong."
    )
    version = Whole(1, 2**31 - 1, required=False, help_text="The preview's, to carry it out.")


class ReconciledLine(TypedDict):
    stored: UUID | None
    sent: UUID | None


class ReconciliationPreview(TypedDict):
    version: int
    lines: Annotated[list[ReconciledLine], "The hands that would follow `after`."]
    sheet: Annotated[SheetDocument, "As it would be. Its last hands are those of `lines`."]
    match: Annotated[Match, "As it is."]


SECOND_SHEET = {
    "after": None,
    "hands": [{**HAND_EXAMPLE, "id": "7d0c5b1e-3a52-4f6d-9c38-2e8f1a4b6c03", "age": 240}],
}
EITHER = PolymorphicProxySerializer(
    "PreviewOrMatch", [serializer_of(ReconciliationPreview), serializer_of(Match)], None
)


class ReconcileView(MatchView):
    require_access = staticmethod(require_reconciling)

    @documented("reconcile_sheets", EITHER, body=Reconciliation, example=SECOND_SHEET)
    def post(self, request: Request, id: UUID) -> Response:
        """Without `version` it stores nothing and answers with a preview; with it, with the match."""
        values = self.body(Reconciliation)
        version = values.pop("version", None)
        values["hands"] = [
            Entry(report_in(hand), hand["id"], age=hand.get("age")) for hand in values["hands"]
        ]
        if version:
            return self.changed(reconcile(self.caller, id, SecondSheet(**values), version))
        scored, lines, sheet = preview(self.caller, id, SecondSheet(**values))
        shown: ReconciliationPreview = {
            "version": scored.match.version,
            "lines": [
                {"stored": stored.id if stored else None, "sent": sent.id if sent else None}
                for stored, sent in lines
            ],
            "sheet": sheet_document(sheet),
            "match": shown_match(request, self.caller, scored, inside=True),
        }
        return Response(shown)


urlpatterns = [
    path("matches/<uuid:id>/hands/", HandsView.as_view(), name="api-hands"),
    path("matches/<uuid:id>/hands/<uuid:hand_id>/", HandView.as_view(), name="api-hand"),
    path("matches/<uuid:id>/reconcile/", ReconcileView.as_view(), name="api-reconcile"),
]
