from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from common.retries import Retryable
from players.models.clubs import Club
from players.names import joined, search_key, sort_key


class Player(Retryable):
    club = models.ForeignKey(Club, models.CASCADE, related_name="players", db_index=False)
    name = models.CharField(max_length=100)
    search_key = models.TextField()
    sort_key = models.TextField()
    guest = models.BooleanField(default=False)
    erased = models.BooleanField(default=False)
    # A merged record stays, so that its id still resolves.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["club", "sort_key", "id"], name="players_by_alphabet")]

    def set_name(self, name: str, language: str) -> None:
        self.name, self.search_key, self.sort_key = name, search_key(name), sort_key(name, language)


class Pair(Retryable):
    club = models.ForeignKey(Club, models.CASCADE, related_name="pairs", db_index=False)
    # In the order of their ids, so that two players make one pair.
    first = models.ForeignKey(Player, models.CASCADE, related_name="+")
    second = models.ForeignKey(Player, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100, blank=True)
    # Only a mixer's draw has put the two together, so they are not offered as regulars.
    drawn = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["club", "created_at", "id"], name="pairs_by_age")]
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="one_pair_per_two_players"),
            models.CheckConstraint(condition=Q(first__lt=F("second")), name="pair_in_order_of_ids"),
        ]

    @property
    def players(self) -> list[Player]:
        return sorted((self.first, self.second), key=lambda player: (player.sort_key, player.name))

    @property
    def label(self) -> str:
        return self.name or joined(*(player.name for player in self.players))
