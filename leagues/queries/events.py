"""Reading seasons, events, entrants, rounds and adjustments. None of these checks access."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from games.models import Event, Match, Round, Season
from leagues.models import Adjustment, Bye, Entrant
from players.models import Club

NAMED = ("pair__first", "pair__second", "player")


class DrawnRound(NamedTuple):
    """A round with its matches and byes, each in the order of the draw."""

    round: Round
    matches: list[Match]
    # The keys of their entrants.
    byes: list[str]

    @property
    def locked(self) -> bool:
        return bool(self.matches) and all(match.locked for match in self.matches)

    @property
    def time_called(self) -> bool:
        return any(match.time_called for match in self.matches)


def seasons_of(club: Club) -> QuerySet[Season]:
    """The latest first."""
    return club.seasons.order_by("-starts_on", "-created_at", "-id")


def current_season(club: Club) -> Season | None:
    """The latest to have begun, of those still running if there are any."""
    begun = seasons_of(club).filter(starts_on__lte=club.tonight)
    return begun.filter(ends_on__gte=club.tonight).first() or begun.first()


def events_of(club: Club) -> QuerySet[Event]:
    """The latest first, each with the number `rounds_drawn`."""
    events = club.events.select_related("season").annotate(rounds_drawn=Count("rounds"))
    return events.order_by("-starts_on", "-created_at", "-id")


def entrants_of(event: Event) -> QuerySet[Entrant]:
    """In the order of entry. `name` and `players` cost no further query."""
    return Entrant.objects.filter(event=event).select_related(*NAMED, "team").order_by("created_at", "id")


def adjustments_of(club: Club, season: UUID | None = None, event: UUID | None = None) -> QuerySet[Adjustment]:
    """Oldest first. A season's include those of its events."""
    found = Adjustment.objects.filter(Q(season__club=club) | Q(event__club=club))
    if season:
        found = found.filter(Q(season=season) | Q(event__season=season))
    if event:
        found = found.filter(event=event)
    return found.select_related(*NAMED).order_by("created_at", "id")


def drawn_rounds(rounds: Iterable[Round]) -> list[DrawnRound]:
    """Two queries, however many. Matches come with `round` and `table`."""
    rounds = list(rounds)
    matches, byes = defaultdict(list), defaultdict(list)
    stored = Match.objects.filter(round__in=rounds).select_related("round", "table").order_by("slot", "id")
    for match in stored:
        matches[match.round_id].append(match)
    for bye in Bye.objects.filter(round__in=rounds).select_related("entrant").order_by("slot"):
        byes[bye.round_id].append(bye.entrant.key)
    return [DrawnRound(round, matches[round.id], byes[round.id]) for round in rounds]
