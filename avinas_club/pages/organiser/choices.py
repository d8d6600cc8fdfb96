"""The lists that the organiser picks from."""

from collections import Counter
from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext

from avinas_club.pages.forms import Choices
from avinas_club.pages.pair_titles import together
from games.models import Match
from games.operations.table_plan import ahead_of
from leagues.models import Entrant
from players.models import Club, Pair
from players.names import sort_key
from players.queries import pairs_of, roster

MOST_PAIRS = 200
# Stands among the tables' ids.
NEXT_FREE = UUID(int=0)


def player_choices(club: Club, keep: Iterable[UUID] = ()) -> Choices:
    """In the club's alphabet; namesakes are numbered, the longest in the club first."""
    players = roster(club).filter(Q(erased=False) | Q(pk__in=keep)).order_by("sort_key", "created_at", "id")
    rows = list(players.values_list("id", "name"))
    total, seen = Counter(name for _, name in rows), Counter[str]()
    choices = []
    for id, name in rows:
        seen[name] += 1
        choices.append((str(id), f"{name} ({seen[name]})" if total[name] > 1 else name))
    return choices


def season_choices(club: Club, keep: UUID | None = None) -> Choices:
    seasons = club.seasons.filter(Q(closed=False) | Q(pk=keep)).order_by("-starts_on", "name")
    return [("", gettext("No season")), *((str(id), name) for id, name in seasons.values_list("id", "name"))]


def table_choices(club: Club, match: Match, *, next_free: bool) -> Choices:
    """While the match needs one, those that it could not use say why."""
    ahead = ahead_of(
        club, club.evening_of(match.played_at), match.event_id, match.round.number if match.round else 0
    )
    taken = set(ahead.exclude(pk=match.pk).values_list("table", flat=True))
    choices = [("", gettext("No table"))]
    if next_free:
        choices.append((str(NEXT_FREE), gettext("The next table that is free")))
    for table in club.tables.order_by("created_at", "id"):
        label = "%(name)s"
        if match.undecided and not table.open:
            label = gettext("%(name)s (closed)")
        elif match.undecided and table.id in taken:
            label = gettext("%(name)s (in use)")
        choices.append((str(table.id), label % {"name": table.name}))
    return choices


def regular_pairs(club: Club, keep: Iterable[str] = ()) -> Choices:
    """Not the chance partners of a draw, and only the likeliest of a club that has thousands.

    Any other is found again by choosing its two players.
    """
    entries = Entrant.objects.filter(event__club=club).exclude(pair=None).order_by("-created_at")
    can_come = pairs_of(club).filter(first__erased=False, second__erased=False)
    entered = list(dict.fromkeys(entries.values_list("pair", flat=True)[: 10 * MOST_PAIRS]))[:MOST_PAIRS]
    others = can_come.filter(~Q(name="") | Q(drawn=False)).order_by("-name", "-created_at")[:MOST_PAIRS]
    pairs = {*pairs_of(club).filter(pk__in=keep), *can_come.filter(pk__in=entered), *others}
    return sorted(
        ((str(pair.id), _label(pair)) for pair in pairs),
        key=lambda row: (sort_key(row[1], club.language), row[0]),
    )


def _label(pair: Pair) -> str:
    players = together(pair.players)
    return f"{pair.name} ({players})" if pair.name else players
