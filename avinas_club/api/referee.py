"""Refereeing the cards, and the serializers of a hand that is reported by them."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.urls import path
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.documents import serializer_of
from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import ApiView
from avinas_club.api.sheets import HandFacts, TableAndRules, hand_in
from common.fields import Choice, Several, StrictSerializer, Worded
from common.refusals import rules_apply
from games.access import require
from games.cards import Report, recorded_hand
from games.queries import find_match, scored_match
from scoring.cards import Record, referee
from scoring.cards.game import Trick
from scoring.hands import HAND_FIELDS, KINDS, KNOCKS, SUITS
from scoring.seats import SEATS

# Well above any lawful list, so that a card too many gets the referee's own answer.
LONGEST_LIST = 100

RECORD_EXAMPLE = {
    "dealer": "b2",
    "deal": {
        "a1": ["7S", "QC", "QH", "JC", "JD", "7H", "TS", "KS"],
        "b1": ["QS", "AS", "7C", "AC", "TC", "KC", "9C", "8C"],
        "a2": ["QD", "JS", "AH", "TH", "KH", "9H", "8H", "9S"],
        "b2": ["JH", "8S", "7D", "AD", "TD", "KD", "9D", "8D"],
    },
    "calls": [7, "pass", "pass", "pass"],
    "trump": "S",
    "plays": ["QC", "AS", "JS", "JH", "7S", "QS", "9S", "8S", "QH", "AC", "QD", "AD", "JC", "TC", "TH", "TD"],
}


@extend_schema_field({"type": "string", "description": "Rank then suit, such as `QC` or `10h`."})
class Card(Worded, serializers.Field[str, Any, str, Any]):
    """Any text: the referee says whether it is a card."""

    default_error_messages = {"invalid": gettext_lazy("This must be text.")}

    def to_internal_value(self, data: Any) -> str:
        return data if isinstance(data, str) else self.fail("invalid")


@extend_schema_field({"oneOf": [{"type": "integer"}, {"type": "string", "enum": ["pass"]}]})
class Call(Worded, serializers.Field[Any, Any, Any, Any]):
    default_error_messages = {"invalid": gettext_lazy("A call is a whole number or “pass”.")}

    def to_internal_value(self, data: Any) -> Any:
        return data if type(data) is int or data == "pass" else self.fail("invalid")


class DealtCards(StrictSerializer):
    """Each seat's cards in the order dealt. Two players: both batches in one list."""

    a1 = Several(child=Card(), max_length=LONGEST_LIST)
    b1 = Several(child=Card(), max_length=LONGEST_LIST)
    a2 = Several(child=Card(), max_length=LONGEST_LIST, required=False)
    b2 = Several(child=Card(), max_length=LONGEST_LIST, required=False)


class CardRecord(TableAndRules):
    """A hand, card by card."""

    dealer = Choice(SEATS)
    deal = DealtCards()
    knock = Choice(KNOCKS, required=False, help_text="In a sevens hand.")
    calls = Several(child=Call(), max_length=LONGEST_LIST, required=False, help_text="In an auction hand.")
    trump = Choice(SUITS, required=False, help_text="In an auction hand: the suit that the declarer named.")
    plays = Several(child=Card(), max_length=LONGEST_LIST, required=False, help_text="In the order played.")


class HandReport(HandFacts):
    """The `kind` and result of a hand, or else its `record`."""

    default_error_messages = {
        "not_with_record": gettext_lazy("The result comes from the record, so leave this field out.")
    }

    kind = Choice(KINDS, required=False, help_text="Required without a `record`.")
    record = CardRecord(required=False, help_text="Its `players` and `rules` default to the match's.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "record" in attrs:
            faults = {name: "not_with_record" for name in HAND_FIELDS if name in attrs}
        else:
            faults = {} if "kind" in attrs else {"kind": "required"}
        if faults:
            raise ValidationError({n: ErrorDetail(str(self.error_messages[c]), c) for n, c in faults.items()})
        return attrs


def report_in(values: Mapping[str, Any]) -> Report:
    return values.get("record") or hand_in(values)


Tricks = serializer_of(Trick)


class RefereedHand(serializers.Serializer[Any]):
    hand = HandFacts(source="hand.as_dict", help_text="Ready to submit.")
    tricks = Tricks(many=True, help_text="Those that count.")
    uncounted_tricks = Tricks(many=True, help_text="Played on after the house rule `at_61` ended the hand.")


class KeptRecord(RefereedHand):
    record = CardRecord()
    fits = serializers.BooleanField(
        help_text="False once a correction has given this hand another dealer or table than its record's."
    )


class RefereeView(ApiView):
    authentication_classes = ()

    @documented(
        "referee_hand",
        RefereedHand,
        body=CardRecord,
        example=RECORD_EXAMPLE,
        answer_example=dict(RefereedHand(referee(Record.from_dict(RECORD_EXAMPLE))).data),
    )
    def post(self, request: Request) -> Response:
        """Checks a hand card by card and derives its result. Stores nothing and needs no token."""
        values = self.body(CardRecord)
        with rules_apply():
            game = referee(Record.from_dict(values))
        return self.reply(RefereedHand, game)


class RecordView(ApiView):
    @documented("get_hand_record", KeptRecord)
    def get(self, request: Request, id: UUID, hand_id: UUID) -> Response:
        """The cards of a hand that was entered as a record; 404 for any other hand."""
        match = find_match(self.caller, id)
        require(self.caller, match)
        _, game, fits = recorded_hand(scored_match(match), hand_id)
        return Response({"record": Record.of(game).as_dict(), "fits": fits, **RefereedHand(game).data})


urlpatterns = [
    path("referee/", RefereeView.as_view(), name="api-referee"),
    path("matches/<uuid:id>/hands/<uuid:hand_id>/record/", RecordView.as_view(), name="api-record"),
]
