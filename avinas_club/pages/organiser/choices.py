"""The lists that the organiser picks from."""

from collections import Counter
from collections.abc import Iterable
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext

from avinas_club.pages.forms import Choices
from avinas_club.pages.pair_titles import together
from leagues.models import Entrant
from players.models import Club, Pair
from players.names import sort_key
from players.queries import pairs_of, roster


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
    """All but the chance partners of a mixer, of whom a club soon has hundreds."""
    entered = Exists(Entrant.objects.filter(pair=OuterRef("pk")))
    can_come = Q(first__erased=False, second__erased=False) | Q(pk__in=keep)
    pairs = pairs_of(club).filter(can_come, entered | ~Q(name="") | Q(drawn=False))
    return sorted(
        ((str(pair.id), _label(pair)) for pair in pairs), key=lambda row: sort_key(row[1], club.language)
    )


def _label(pair: Pair) -> str:
    players = together(pair.players)
    return f"{pair.name} ({players})" if pair.name else players
