from typing import cast
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from common.retries import Retryable
from games.models import Event, Round, Season
from leagues.models.base import PAIR_OR_PLAYER, OfPairOrPlayer
from leagues.models.teams import Team
from players.models import Club, Player


class Entrant(OfPairOrPlayer):
    event = models.ForeignKey(Event, models.CASCADE, related_name="entrants", db_index=False)
    team = models.ForeignKey(Team, models.RESTRICT, null=True, related_name="entries")
    active = models.BooleanField(default=True)
    # A place in the seeding, given by hand.
    seed = models.PositiveSmallIntegerField(null=True)
    # The group that was given by hand, or else by the draw.
    group = models.CharField(max_length=2, blank=True)
    group_drawn = models.BooleanField(default=False)
    # Among those who are level across a cut, the lower goes through.
    decider = models.PositiveSmallIntegerField(null=True)
    # The rounds of a bracket in which their place, or their absence, stands whatever the results before.
    stands_in = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=PAIR_OR_PLAYER & Q(team=None) | Q(pair=None, player=None, team__isnull=False),
                name="entrant_is_of_one_kind",
            ),
            models.UniqueConstraint(fields=["event", "pair"], name="pair_entered_once"),
            models.UniqueConstraint(fields=["event", "player"], name="player_entered_once"),
            models.UniqueConstraint(fields=["event", "team"], name="team_entered_once"),
        ]

    @property
    def club(self) -> Club:
        return self.event.club

    @property
    def key(self) -> str:
        return str(self.team_id) if self.team_id else super().key

    @property
    def players(self) -> list[Player]:
        """A team's reserves may stand by for another team too."""
        return (
            [player for pair in self.team.pairs for player in pair.players] if self.team else super().players
        )

    @property
    def name(self) -> str:
        return self.team.name if self.team else super().name


class StandIn(Retryable):
    """Who takes a player's seat in an entered pair, for the rest of one evening."""

    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="stand_ins")
    leaves = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    enters = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    evening = models.DateField()


class SignUp(Retryable):
    """Names sent in answer to an event's notice. No player is made of them until they are checked in."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="sign_ups")
    first_name = models.CharField(max_length=100)
    second_name = models.CharField(max_length=100, blank=True)
    contact = models.CharField(max_length=200, blank=True)
    waiting = models.BooleanField(default=False)
    entrant = models.ForeignKey(Entrant, models.SET_NULL, null=True, related_name="sign_ups")
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def club(self) -> Club:
        return self.event.club

    @property
    def names(self) -> list[str]:
        return list(filter(None, (self.first_name, self.second_name)))


class Bye(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    round = models.ForeignKey(Round, models.CASCADE, related_name="byes", db_index=False)
    entrant = models.ForeignKey(Entrant, models.RESTRICT, related_name="byes")
    # Its place in the draw; in a bracket, its tie.
    slot = models.PositiveSmallIntegerField()
    # False for a further wait in a round robin, while a late arrival catches up.
    scored = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "slot"], name="one_bye_in_a_slot")]


class Adjustment(OfPairOrPlayer):
    """Points given or taken by an organiser. An event's count in its season too."""

    season = models.ForeignKey(Season, models.CASCADE, null=True, related_name="adjustments")
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="adjustments")
    points = models.SmallIntegerField()
    reason = models.TextField()
    actor = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=PAIR_OR_PLAYER, name="adjusts_pair_or_player"),
            models.CheckConstraint(
                condition=Q(season=None, event__isnull=False) | Q(season__isnull=False, event=None),
                name="adjusts_season_or_event",
            ),
        ]

    @property
    def competition(self) -> Season | Event:
        return self.event or cast(Season, self.season)
