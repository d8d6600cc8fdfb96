from typing import cast
from uuid import UUID, uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from common.retries import Retryable
from games.models import Event, Round, Season
from players.models import Club, Pair, Player

PAIR_OR_PLAYER = Q(pair=None, player__isnull=False) | Q(pair__isnull=False, player=None)


class OfPairOrPlayer(Retryable):
    pair = models.ForeignKey(Pair, models.RESTRICT, null=True, related_name="+")
    player = models.ForeignKey(Player, models.RESTRICT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def key(self) -> str:
        """The id of the pair or player, as draws and standings know it."""
        return str(self.pair_id or self.player_id)

    @property
    def players(self) -> list[Player]:
        return self.pair.players if self.pair else [self.player] if self.player else []

    @property
    def player_ids(self) -> list[UUID]:
        return [player.id for player in self.players]

    @property
    def name(self) -> str:
        return self.pair.label if self.pair else self.players[0].name


class Entrant(OfPairOrPlayer):
    event = models.ForeignKey(Event, models.CASCADE, related_name="entrants", db_index=False)
    active = models.BooleanField(default=True)
    # A place in a knockout's seeding, given by hand.
    seed = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=PAIR_OR_PLAYER, name="entrant_is_pair_or_player"),
            models.UniqueConstraint(fields=["event", "pair"], name="pair_entered_once"),
            models.UniqueConstraint(fields=["event", "player"], name="player_entered_once"),
        ]

    @property
    def club(self) -> Club:
        return self.event.club


class Bye(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    round = models.ForeignKey(Round, models.CASCADE, related_name="byes", db_index=False)
    entrant = models.ForeignKey(Entrant, models.RESTRICT, related_name="byes")
    # Its place in the draw, counted together with the round's matches.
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
