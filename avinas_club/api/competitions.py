"""What the routes of seasons and events share."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from rest_framework import serializers

from avinas_club.api.base.schema import Answer
from avinas_club.api.base.views import ApiView
from avinas_club.api.sheets import HouseRules
from common.fields import Choice, Day, Flag, Several, StrictSerializer, Text, Whole
from games.access import existing, require
from games.documents import shown_rules
from games.models import Event, Season
from leagues.operations.competitions import MAX_POINTS
from leagues.queries.standings import scheme_of
from leagues.standings.tie_breaks import TIE_BREAKS
from players.abilities import Ability


class Points(StrictSerializer):
    win = Whole(0, MAX_POINTS, required=False, help_text="2 unless given.")
    draw = Whole(0, MAX_POINTS, required=False, help_text="1 unless given.")
    loss = Whole(0, MAX_POINTS, required=False, help_text="0 unless given. A forfeit never earns it.")
    bye = Whole(0, MAX_POINTS, required=False, help_text="2 unless given.")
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


class Closing(StrictSerializer):
    closed = Flag(required=False, help_text="Closing locks its matches, and reopening unlocks those again.")


class Competition(Answer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    starts_on = serializers.DateField()
    rules = HouseRules(help_text="Those that it sets itself. Stakes are not shown outside the club.")
    points = Points(help_text="As in force.")
    tie_breaks = serializers.ListField(
        child=serializers.ChoiceField(list(TIE_BREAKS)), help_text="As in force."
    )
    closed = serializers.BooleanField()


class CompetitionView(ApiView):
    def season(self, id: UUID, ability: Ability = Ability.READ) -> Season:
        season = existing(self.caller, Season.objects.select_related("club").filter(pk=id).first())
        require(self.caller, season.club, ability)
        return season

    def event(self, id: UUID, ability: Ability = Ability.READ) -> Event:
        event = existing(self.caller, Event.objects.select_related("club", "season").filter(pk=id).first())
        require(self.caller, event.club, ability)
        return event

    def shown(self, competition: Season | Event, *names: str) -> dict[str, Any]:
        scheme = scheme_of(competition)
        return {
            name: getattr(competition, name) for name in ("id", "name", "starts_on", "closed", *names)
        } | {
            "rules": shown_rules(
                competition.rules, inside=self.caller.may(Ability.READ_BOOKS, competition.club)
            ),
            "points": asdict(scheme.points),
            "tie_breaks": list(scheme.tie_breaks),
        }
