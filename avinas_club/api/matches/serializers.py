"""What the routes of a match take and give."""

from datetime import date, datetime
from typing import Any

from django.utils.translation import gettext_lazy
from rest_framework import serializers

from avinas_club.api.base.documents import reads
from avinas_club.api.base.paging import PageQuery
from avinas_club.api.base.schema import StoredSerializer
from avinas_club.api.base.views import SeasonId
from avinas_club.api.referee import HandReport
from avinas_club.api.sheets import HouseRules
from common.fields import (
    Choice,
    Flag,
    Id,
    Moment,
    Several,
    StrictSerializer,
    Text,
    Whole,
    day_in,
    moment_in,
)
from games import models
from games.documents.matches import MatchDocument
from games.hands import MAX_HANDS
from games.keys import Keyed
from games.models import Status
from games.operations import seats
from scoring import paper
from scoring.seats import SEATS, SIDES

MAX_TOTAL = 9999


@reads(seats.Sides)
class Sides(StrictSerializer):
    """Players' ids in seat order; one for a lone player."""

    a = Several(child=Id(), min_length=1, max_length=2)
    b = Several(child=Id(), min_length=1, max_length=2)


class PaperTotals(StrictSerializer):
    a = Whole(0, MAX_TOTAL)
    b = Whole(0, MAX_TOTAL)


@reads(paper.PaperResult)
class PaperResult(StrictSerializer):
    """The winner, or the marks and standing rams, or both if they agree."""

    winner = Choice(SIDES, required=False)
    marks = PaperTotals(required=False)
    rams = PaperTotals(required=False)
    cut_short = Flag(required=False, help_text="The match was stopped before a side reached the target.")
    false_bid = Flag(required=False, help_text="The losers' false bid ended the match.")


class NamedHand(HandReport):
    id = Id(required=False)


class Guest(StrictSerializer):
    id = Id()
    name = Text()


class Guests(Several):
    def __init__(self) -> None:
        help_text = "Players in `sides` whom the club may not have yet. They are added as guests."
        super().__init__(child=Guest(), max_length=len(SEATS), required=False, help_text=help_text)

    def to_internal_value(self, data: Any) -> Any:
        return {guest["id"]: guest["name"] for guest in super().to_internal_value(data)}


class NewMatch(StrictSerializer):
    id = Id(required=False)
    sides = Sides()
    dealer = Choice(SEATS, required=False, help_text="Of the first hand; `a1` unless given.")
    rules = HouseRules(required=False, help_text="Over the season's, over the club's.")
    played_at = Moment(required=False)
    table = Id(required=False, allow_null=True)
    after = Id(required=False, allow_null=True, help_text="The table's last match that the sender knows.")
    season = Id(required=False, allow_null=True)
    hands = Several(child=NamedHand(), max_length=MAX_HANDS, required=False)
    result = PaperResult(required=False)
    rules_seal = Text(required=False, help_text="From the table, with its `rules`: a table's key needs it.")
    guests = Guests()


class MatchChanges(StrictSerializer):
    sides = Sides(required=False)
    guests = Guests()
    hands_follow = Choice(["seats", "names"], required=False, help_text="With `sides`; `seats` unless given.")
    dealer = Choice(SEATS, required=False)
    played_at = Moment(required=False)
    table = Id(required=False, allow_null=True)
    season = Id(required=False, allow_null=True)
    locked = Flag(required=False)


class DayOrMoment(Text):
    default_error_messages = {
        "invalid": gettext_lazy("This must be a date, or a time such as 2026-03-14T19:00:00Z.")
    }

    def run_validation(self, data: Any = serializers.empty) -> date | datetime:
        text = super().run_validation(data)
        # An unescaped "+" arrives as a space.
        return day_in(text) or moment_in(text) or moment_in(text.replace(" ", "+")) or self.fail("invalid")


class MatchQuery(PageQuery):
    player = Id(required=False)
    pair = Id(required=False)
    table = Id(required=False)
    season = SeasonId(required=False)
    event = Id(required=False)
    order = Choice(["newest", "oldest"], default="newest")
    status = Choice(Status.values, required=False)
    since = DayOrMoment(required=False, help_text="A time, or a day in the club's time zone. Inclusive.")
    until = DayOrMoment(required=False, help_text="A time, or a day in the club's time zone. Inclusive.")


class Match(MatchDocument, Keyed):
    pass


class Change(StoredSerializer):
    before = serializers.DictField(allow_null=True)
    after = serializers.DictField(allow_null=True)

    class Meta:
        model = models.HistoryEntry
        fields = ["id", "action", "actor", "at"]
        notes = {"actor": "`user:`, `token:`, `table:`, `match:` or `system:`, and a name."}
