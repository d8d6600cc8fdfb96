"""Two phones' sheets of one match."""

from uuid import UUID

from django.urls import path
from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import DocumentSerializer, documented
from avinas_club.api.matches.base import MatchView, shown_match
from avinas_club.api.matches.hands import TimedHand
from avinas_club.api.matches.serializers import Match
from avinas_club.api.referee import report_in
from avinas_club.api.sheets import HAND_EXAMPLE, Sheet
from common.fields import Id, Several, StrictSerializer, Whole
from games.documents import sheet_document
from games.hands import MAX_HANDS
from games.operations.hands import Entry
from games.operations.reconciling import SecondSheet, preview, reconcile, require_reconciling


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


class ReconciledLine(DocumentSerializer):
    stored = serializers.UUIDField(allow_null=True)
    sent = serializers.UUIDField(allow_null=True)


class ReconciliationPreview(DocumentSerializer):
    version = serializers.IntegerField()
    lines = ReconciledLine(many=True, help_text="The hands that would follow `after`.")
    sheet = Sheet(help_text="As it would be. Its last hands are those of `lines`.")
    match = Match(help_text="As it is.")


EXAMPLE = {
    "after": None,
    "hands": [{**HAND_EXAMPLE, "id": "7d0c5b1e-3a52-4f6d-9c38-2e8f1a4b6c03", "age": 240}],
}
EITHER = PolymorphicProxySerializer("PreviewOrMatch", [ReconciliationPreview, Match], None)


class ReconcileView(MatchView):
    require_access = staticmethod(require_reconciling)

    @documented("reconcile_sheets", EITHER, body=Reconciliation, example=EXAMPLE)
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
        return Response(
            {
                "version": scored.match.version,
                "lines": [
                    {"stored": stored and stored.id, "sent": sent and sent.id} for stored, sent in lines
                ],
                "sheet": sheet_document(sheet),
                "match": shown_match(request, self.caller, scored, inside=True),
            }
        )


urlpatterns = [path("matches/<uuid:id>/reconcile/", ReconcileView.as_view(), name="api-reconcile")]
