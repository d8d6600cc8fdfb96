"""What pages call a pair with no name of its own: "Ona and Jonas", where the API says "Ona & Jonas"."""

from collections.abc import Iterable, Mapping
from typing import Any

from avinas_club.pages.sheet.words import say
from leagues.models.entrants import OfPairOrPlayer
from players.models import Club, Pair, Player
from players.names import JOINER


def together(players: Iterable[Player]) -> str:
    return in_words([player.name for player in players])


def in_words(names: list[str]) -> str:
    return say("pair", first=names[0], second=names[1]) if len(names) == 2 else names[0]


def title_of(who: Pair | OfPairOrPlayer) -> str:
    pair = who if isinstance(who, Pair) else who.pair
    return (pair and pair.name) or together(who.players)


class Titles:
    """Rewords the labels in published rows, which are in no language. Names that people chose are kept."""

    def __init__(self, club: Club) -> None:
        pairs = club.pairs.filter(name__contains=JOINER).order_by().values_list("name", flat=True)
        players = club.players.filter(name__contains=JOINER).order_by().values_list("name", flat=True)
        self.chosen = set(pairs.union(players))

    def of(self, label: str) -> str:
        names = label.split(JOINER)
        return label if label in self.chosen or len(names) != 2 else in_words(names)

    def row(self, row: Mapping[str, Any]) -> dict[str, Any]:
        return {**row, "name": self.of(row["name"])}
