"""What each kind of key reaches, and what it may do there."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from games.models import Match, Status, Table
from games.models.matches import UNDECIDED, Matches
from players.abilities import NOTHING, PUBLIC, Ability
from scoring.seats import Side

KEY_LIFE = timedelta(hours=48)


@dataclass(frozen=True)
class Scope(ABC):
    club_id: UUID

    in_club = NOTHING
    in_reach = Ability.READ | Ability.READ_STAKES | Ability.SCORE

    @abstractmethod
    def owns(self, match: Match) -> bool:
        """Whether the key is for this match, however long ago it ended."""

    @abstractmethod
    def owned(self) -> Matches: ...

    def speaks_for(self, side: Side) -> bool:
        """Whether it may confirm or dispute for that side."""
        return True

    def seats(self, match: Match, sides: Mapping[Side, Sequence[UUID]]) -> bool:
        """Whether it may bring these players into a drawn match."""
        return False

    def reaches(self, match: Match) -> bool:
        return self.owns(match) and (match.ended_at is None or match.ended_at >= timezone.now() - KEY_LIFE)

    def lately(self) -> Matches:
        return self.owned().exclude(ended_at__lt=timezone.now() - KEY_LIFE)

    def within_reach(self) -> Matches:
        return self.lately()

    def follows(self, event_id: UUID) -> bool:
        """Whether it may read that event's rounds and standings, though it may not read the club."""
        return False


class ViewingScope(Scope):
    """A viewing link's: the whole club, as if it were public."""

    in_club = in_reach = PUBLIC

    def owns(self, match: Match) -> bool:
        return True

    reaches = owns

    def owned(self) -> Matches:
        return Match.objects.filter(club=self.club_id)

    within_reach = owned


@dataclass(frozen=True)
class MatchScope(Scope):
    match_id: UUID

    def owns(self, match: Match) -> bool:
        return match.id == self.match_id

    def owned(self) -> Matches:
        return Match.objects.filter(pk=self.match_id)


@dataclass(frozen=True)
class TableScope(Scope):
    table: Table

    in_club = Ability.LOOK_UP | Ability.READ_STAKES | Ability.HOST
    in_reach = Scope.in_reach | Ability.HOST

    def owns(self, match: Match) -> bool:
        return match.table_id == self.table.id

    def owned(self) -> Matches:
        return Match.objects.filter(table=self.table)

    def within_reach(self) -> Matches:
        return within_reach(self.table)

    def follows(self, event_id: UUID) -> bool:
        return self.within_reach().filter(event=event_id).exists()

    def reaches(self, match: Match) -> bool:
        return self.owns(match) and (match.undecided or within_reach(self.table).filter(pk=match.pk).exists())


def within_reach(table: Table) -> Matches:
    """The matches that the table's key may read and score: a result, until the next match has a hand."""
    later = Match.objects.filter(table=table, away=False, began_at__gt=OuterRef("began_at"))
    played = later.filter(~Q(hands_played=0, status__in=(Status.PLAYING, Status.VOID)))
    followed = Exists(played.filter(changed_at__gt=OuterRef("ended_at")))
    just_ended = Q(ended_at__gte=timezone.now() - KEY_LIFE) & ~followed
    return Match.objects.filter(Q(status__in=UNDECIDED) | just_ended, table=table)
