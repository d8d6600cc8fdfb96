"""The lists that the organiser picks from."""

from collections import Counter
from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext

from avinas_club.pages.forms import Choices
from avinas_club.pages.pair_titles import together
from leagues.models import Entrant
from players.models import Club, Pair
from players.names import sort_key
from players.queries import pairs_of, roster

MOST_PAIRS = 200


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


def table_choices(club: Club) -> Choices:
    tables = club.tables.order_by("created_at", "id").values_list("id", "name")
    return [("", gettext("No table")), *((str(id), name) for id, name in tables)]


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
