from uuid import UUID

from django.db import models
from django.db.models import Q
from django.utils import timezone

from common.retries import Retryable
from players.models import Pair, Player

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
