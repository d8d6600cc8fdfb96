"""Scoring that stores nothing, and the serializers of hands, rules and sheets that other routes share."""

from collections.abc import Mapping
from typing import Any

from django.urls import path
from django.utils import translation
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import DocumentSerializer, documented
from avinas_club.api.base.views import ApiView
from common.fields import Choice, Flag, Money, Several, StrictSerializer, Whole
from common.refusals import rules_apply
from games.documents import penalties_document, sheet_document
from games.hands import MAX_HANDS
from scoring import rules
from scoring.hands import HAND_FIELDS, KINDS, KNOCKS, MARGINS, PACK_POINTS, SUITS, Hand
from scoring.outcomes import REASONS
from scoring.seats import SEATS, SIDES, Seating
from scoring.sheet import score

HAND_EXAMPLE = {"kind": "sevens", "declarer": "a2", "sevens": 2, "declarer_points": 74}


class HandFacts(StrictSerializer):
    """The result in words, in points, or in both if they agree."""

    kind = Choice(KINDS)
    declarer = Choice([*SEATS, *SIDES], required=False, help_text="A seat, or just the side.")
    sevens = Whole(1, len(SUITS), required=False)
    knock = Choice(KNOCKS, required=False)
    won = Flag(required=False, help_text="Whether the declarers won.")
    margin = Choice(MARGINS, required=False, help_text="The losers' points in an auction hand.")
    declarer_points = Whole(0, PACK_POINTS, required=False)
    defender_points = Whole(0, PACK_POINTS, required=False)
    false_bid = Flag(required=False, help_text="`true` stands in place of any result.")
    bid = Whole(1, max(rules.PACKS) // 4, required=False)
    trump = Choice(SUITS, required=False)


def hand_in(values: Mapping[str, Any]) -> Hand:
    return Hand(**{name: values[name] for name in HAND_FIELDS if name in values})


class HouseRules(StrictSerializer):
    target_marks = Whole(1, rules.MAX_TARGET_MARKS, required=False)
    hand_limit = Whole(1, rules.MAX_HAND_LIMIT, required=False, allow_null=True)
    false_bid = Choice(rules.FALSE_BID_RULES, required=False)
    auction_stop = Choice(rules.AUCTION_STOPS, required=False)
    stake_fixed = Money(required=False)
    stake_per_ram = Money(required=False)
    pack = Choice(rules.PACKS, required=False)


class PlayerCounts(StrictSerializer):
    a = Whole(1, 2)
    b = Whole(1, 2)


class TableAndRules(StrictSerializer):
    players = PlayerCounts(required=False)
    rules = HouseRules(required=False)


def table_and_rules(values: Mapping[str, Any]) -> tuple[Seating, rules.HouseRules]:
    return Seating(**values.get("players", {})), rules.HouseRules.from_dict(values.get("rules", {}))


class HandsToScore(TableAndRules):
    hands = Several(child=HandFacts(), max_length=MAX_HANDS)
    dealer = Choice(SEATS, default="a1", help_text="Of the first hand.")


class BySide(DocumentSerializer):
    a = serializers.IntegerField()
    b = serializers.IntegerField()


class Penalty(DocumentSerializer):
    side = serializers.ChoiceField(SIDES)
    rams = serializers.IntegerField()
    marks = serializers.IntegerField()


class Factor(DocumentSerializer):
    name = serializers.CharField(
        help_text="`sevens`, a margin, `false_bid`, `knock`, `counter`, `lost`, `alone`."
    )
    value = serializers.IntegerField()


class SheetLine(DocumentSerializer):
    number = serializers.IntegerField()
    dealer = serializers.ChoiceField(SEATS)
    counted = serializers.BooleanField()
    penalty = Penalty(allow_null=True, help_text="The full value, before striking out.")
    factors = Factor(many=True, help_text="Their product is the penalty.")
    struck = serializers.IntegerField(help_text="How many of the winners' rams it struck out.")
    explanation = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        return {**HandFacts().get_fields(), **super().get_fields()}


class Outcome(DocumentSerializer):
    winner = serializers.ChoiceField(SIDES, allow_null=True)
    reason = serializers.ChoiceField(REASONS)
    stake = serializers.CharField(required=False, help_text="Not shown outside the club.")


class Totals(DocumentSerializer):
    rams = BySide(help_text="Those standing.")
    rams_struck = BySide()
    marks = BySide()
    next_dealer = serializers.ChoiceField(SEATS, allow_null=True)
    leader = serializers.ChoiceField(
        SIDES, allow_null=True, help_text="Who would win if time were called now."
    )
    outcome = Outcome(allow_null=True)
    explanation = serializers.CharField(allow_null=True, help_text="Of the outcome.")


class Sheet(Totals):
    hands = SheetLine(many=True)


class HandValue(DocumentSerializer):
    hand = HandFacts()
    penalty = Penalty(allow_null=True)
    loses_match = serializers.ChoiceField(SIDES, allow_null=True)
    explanation = serializers.CharField()


class Penalties(DocumentSerializer):
    results = HandValue(many=True)
    points_to_win = serializers.IntegerField()
    margins = serializers.DictField(child=serializers.IntegerField(), help_text="The losers' least points.")
    card_points = serializers.DictField(child=serializers.IntegerField())


@translation.override("en")
def _example_sheet() -> dict[str, Any]:
    return sheet_document(score([hand_in(HAND_EXAMPLE)]))


class ScoreView(ApiView):
    authentication_classes = ()

    @documented(
        "score_hands",
        Sheet,
        body=HandsToScore,
        example={"hands": [HAND_EXAMPLE]},
        answer_example=_example_sheet(),
    )
    def post(self, request: Request) -> Response:
        """Scores a list of hands. Stores nothing and needs no token."""
        values = self.body(HandsToScore)
        seating, house_rules = table_and_rules(values)
        with rules_apply():
            sheet = score(map(hand_in, values["hands"]), seating, values["dealer"], house_rules)
        return Response(sheet_document(sheet))


class PenaltiesView(ApiView):
    authentication_classes = ()

    @documented("list_penalties", Penalties, body=TableAndRules, example={"players": {"a": 1, "b": 2}})
    def post(self, request: Request) -> Response:
        """The value of every possible hand at such a table. Stores nothing and needs no token."""
        return Response(penalties_document(*table_and_rules(self.body(TableAndRules))))


urlpatterns = [
    path("score/", ScoreView.as_view(), name="api-score"),
    path("penalties/", PenaltiesView.as_view(), name="api-penalties"),
]
