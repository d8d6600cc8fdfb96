"""Scoring that stores nothing, and the serializers of hands and rules that other routes share."""

from collections.abc import Mapping
from typing import Any

from django.urls import path
from django.utils import translation
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.documents import reads
from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import ApiView
from common.fields import Choice, Flag, Money, Several, StrictSerializer, Whole
from common.refusals import rules_apply
from games.documents.sheets import Penalties, SheetDocument, penalties_document, sheet_document
from games.hands import MAX_HANDS
from scoring import rules
from scoring.hands import HAND_FIELDS, KINDS, KNOCKS, MARGINS, PACK_POINTS, SUITS, Hand
from scoring.seats import SEATS, SIDES, Seating
from scoring.sheet import score

HAND_EXAMPLE = {"kind": "sevens", "declarer": "a2", "sevens": 2, "declarer_points": 74}


@reads(Hand)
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


@reads(rules.HouseRules)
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


@translation.override("en")
def _example_sheet() -> SheetDocument:
    return sheet_document(score([hand_in(HAND_EXAMPLE)]))


class ScoreView(ApiView):
    authentication_classes = ()

    @documented(
        "score_hands",
        SheetDocument,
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
