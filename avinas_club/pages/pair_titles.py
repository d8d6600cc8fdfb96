"""What pages call a pair with no name of its own: "Ona and Jonas", where the API says "Ona & Jonas"."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from avinas_club.pages.sheet.words import say
from leagues.models.base import OfPairOrPlayer
from players.models import Pair, Player


def together(players: Iterable[Player]) -> str:
    return in_words([player.name for player in players])


def in_words(names: list[str]) -> str:
    return say("pair", first=names[0], second=names[1]) if len(names) == 2 else names[0]


def title_of(who: Pair | OfPairOrPlayer) -> str:
    """An entrant may be a team, which has neither a pair nor a player."""
    if isinstance(who, Pair):
        return who.name or together(who.players)
    return title_of(who.pair) if who.pair else who.name


def titled(rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Published rows, whose labels are in no language, with the pairs among them named in the reader's.

    A pair with a name of its own gains `members`.
    """
    pairs = Pair.objects.filter(pk__in=[row["id"] for row in rows]).select_related("first", "second")
    titles = {str(pair.id): {"members" if pair.name else "name": together(pair.players)} for pair in pairs}
    return [{**row, **titles.get(row["id"], {})} for row in rows]
