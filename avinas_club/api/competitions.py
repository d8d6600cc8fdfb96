"""What the routes of seasons and events share."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from avinas_club.api.base.schema import StoredSerializer
from avinas_club.api.base.views import ApiView
from avinas_club.api.sheets import HouseRules
from common.fields import Choice, Day, Flag, Id, Several, StrictSerializer, Text, Whole
from games.access import find, require
from games.documents.matches import shown_rules
from games.models import Event, Season
from games.queries import find_event
from leagues.operations.competitions import MAX_POINTS
from leagues.queries.standings import scheme_of
from leagues.standings.tie_breaks import TIE_BREAKS
from players.abilities import Ability


class Points(StrictSerializer):
    win = Whole(0, MAX_POINTS, required=False, help_text="2 unless given.")
    draw = Whole(0, MAX_POINTS, required=False, help_text="1 unless given.")
    loss = Whole(0, MAX_POINTS, required=False, help_text="0 unless given. A forfeit never earns it.")
    bye = Whole(0, MAX_POINTS, required=False, help_text="2 unless given; in a round robin, 0.")
    cat = Whole(
        0, MAX_POINTS, required=False, help_text="On top of the win, for giving a cat. 0 unless given."
    )


class CompetitionSettings(StrictSerializer):
    """`rules`, `points` and `tie_breaks` each replace what was set before."""

    name = Text(required=False)
    starts_on = Day(required=False)
    rules = HouseRules(required=False, help_text="Only those that differ from the ones inherited.")
    points = Points(required=False)
    tie_breaks = Several(
        child=Choice(["points", *TIE_BREAKS]),
        max_length=len(TIE_BREAKS) + 1,
        required=False,
        allow_null=True,
        help_text="In order; points always come first. Null for the default.",
    )


class Copying(StrictSerializer):
    id = Id(required=False)
    copy_of = Id(
        required=False, help_text="Whatever the request does not say is as in this one, but for its dates."
    )


class Closing(StrictSerializer):
    closed = Flag(required=False, help_text="Closing locks its matches, and reopening unlocks those again.")


# Its context has the `caller`.
class Competition(StoredSerializer):
    rules = serializers.SerializerMethodField()
    points = serializers.SerializerMethodField()
    tie_breaks = serializers.SerializerMethodField()

    class Meta:
        fields = ["id", "name", "starts_on", "rules", "points", "tie_breaks", "closed"]

    @extend_schema_field(HouseRules)
    def get_rules(self, competition: Season | Event) -> dict[str, Any]:
        """Those that it sets itself. Stakes are not shown outside the club."""
        return shown_rules(
            competition.rules, inside=self.context["caller"].may(Ability.READ_BOOKS, competition.club)
        )

    @extend_schema_field(Points)
    def get_points(self, competition: Season | Event) -> dict[str, int]:
        """As in force."""
        return asdict(scheme_of(competition).points)

    @extend_schema_field(serializers.ListField(child=serializers.ChoiceField(list(TIE_BREAKS))))
    def get_tie_breaks(self, competition: Season | Event) -> list[str]:
        """As in force."""
        return list(scheme_of(competition).tie_breaks)


class CompetitionView(ApiView):
    def season(self, id: UUID, ability: Ability = Ability.READ) -> Season:
        return find(self.caller, Season.objects.select_related("club"), id, ability)

    def event(self, id: UUID, ability: Ability = Ability.READ) -> Event:
        event = find_event(self.caller, id)
        require(self.caller, event.club, ability)
        return event
