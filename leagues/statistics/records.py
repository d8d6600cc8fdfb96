"""The club's records, found in one pass over its matches in the order played."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from leagues.statistics.figures import CareerTotals
from leagues.statistics.played import NO_RAMS, Played, SideView

LEAST_HANDS_DECLARED = 50


def _declarers_percentage(figures: CareerTotals) -> float:
    enough = figures.declared >= LEAST_HANDS_DECLARED
    return round(100 * figures.declared_won / figures.declared, 1) if enough else 0


OF_PLAYERS: dict[str, Callable[[CareerTotals], float]] = {
    "most_matches": lambda figures: figures.played,
    "most_wins": lambda figures: figures.won,
    "longest_winning_run": lambda figures: figures.longest_winning_run,
    "best_declarer": _declarers_percentage,
    "most_knocks_won": lambda figures: figures.knocks_made - figures.knocks_lost,
    "most_cats_given": lambda figures: figures.cats_given,
    "most_cats_taken": lambda figures: figures.cats_taken,
}
OF_PAIRS: dict[str, Callable[[CareerTotals], float]] = {
    "pair_most_wins": lambda figures: figures.won,
    "pair_longest_winning_run": lambda figures: figures.longest_winning_run,
}
OF_MATCHES = ("most_rams_left", "most_rams_in_a_hand", "longest_match")
BEST_NIGHT = "best_night"
KINDS = (*OF_PLAYERS, BEST_NIGHT, *OF_PAIRS, *OF_MATCHES)


class Holder(NamedTuple):
    """A player, a pair, or a match with its two sides."""

    type: Literal["player", "pair", "match"]
    sides: tuple[tuple[str, ...], ...]
    day: date | None = None
    match: str | None = None


@dataclass
class Record:
    """The highest value above nought, and all who reached it."""

    value: float = 0
    holders: list[Holder] = field(default_factory=list)

    def offer(self, value: float, holder: Holder) -> None:
        if value > self.value:
            self.value, self.holders = value, [holder]
        elif value and value == self.value:
            self.holders.append(holder)


class RecordBook:
    def __init__(self) -> None:
        self._figures: dict[tuple[str, ...], CareerTotals] = defaultdict(CareerTotals)
        self._of_matches = {kind: Record() for kind in OF_MATCHES}

    def add(self, match: Played, views: Iterable[SideView]) -> None:
        hands = 0
        for side in views:
            hands += side.declaring.declared
            for player, own in zip(side.players, side.by_player, strict=True):
                self._figures[player,].add(side, own)
            if len(side.players) == 2:
                self._figures[tuple(sorted(side.players))].add(side, side.declaring)
        values = match.losers_rams, max(match.tally.get("most_rams_taken", NO_RAMS).values()), hands
        holder = Holder("match", (match.a, match.b), match.day, match.id)
        for record, value in zip(self._of_matches.values(), values, strict=True):
            record.offer(value, holder)

    def records(self) -> Iterator[tuple[str, Record]]:
        players = [(Holder("player", (ids,)), it) for ids, it in self._figures.items() if len(ids) == 1]
        pairs = [(Holder("pair", (ids,)), it) for ids, it in self._figures.items() if len(ids) == 2]
        for measures, candidates in ((OF_PLAYERS, players), (OF_PAIRS, pairs)):
            for kind, measure in measures.items():
                record = Record()
                for holder, figures in candidates:
                    record.offer(measure(figures), holder)
                yield kind, record
        yield from self._of_matches.items()
