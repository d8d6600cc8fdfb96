from django.db import models
from django.utils import timezone

from common.retries import Retryable
from games.models import Match, Round
from games.models.matches import Matches
from leagues.models.base import PAIR_OR_PLAYER, OfPairOrPlayer
from players.models import Club, Pair, Player


class Team(Retryable):
    club = models.ForeignKey(Club, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=100)
    venue = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def pairs(self) -> list[Pair]:
        """In board order. A merge may have made one of two."""
        return list(dict.fromkeys(member.pair for member in self.members.all() if member.pair))

    @property
    def reserves(self) -> list[Player]:
        return list(dict.fromkeys(member.player for member in self.members.all() if member.player))

    @property
    def players(self) -> list[Player]:
        return list(
            dict.fromkeys([*(player for pair in self.pairs for player in pair.players), *self.reserves])
        )


class TeamMember(OfPairOrPlayer):
    """One of a team's pairs, or a reserve."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    order = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["order"]
        constraints = [models.CheckConstraint(condition=PAIR_OR_PLAYER, name="member_is_pair_or_player")]


class TeamTie(Retryable):
    """Two teams' meeting. Its boards are the round's matches whose `tie` is this `place`. Side a is at home."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="team_ties", db_index=False)
    place = models.PositiveSmallIntegerField()
    a = models.ForeignKey(Team, models.RESTRICT, related_name="+")
    b = models.ForeignKey(Team, models.RESTRICT, related_name="+")
    # The last boards, for which the side had no pair though the other did.
    forfeited_a = models.PositiveSmallIntegerField(default=0)
    forfeited_b = models.PositiveSmallIntegerField(default=0)
    # The side that wins if the boards are level.
    awarded = models.CharField(max_length=1, blank=True)
    key_counter_a = models.PositiveIntegerField(default=1)
    key_counter_b = models.PositiveIntegerField(default=1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "place"], name="one_tie_in_a_place")]

    @property
    def club(self) -> Club:
        return self.round.club

    @property
    def matches(self) -> Matches:
        """In board order."""
        return Match.objects.filter(round=self.round_id, tie=self.place, replayed=False).order_by("slot")
