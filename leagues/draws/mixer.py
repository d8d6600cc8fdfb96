"""Mixer: single players, who get a new partner in each round."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, combinations, islice
from random import Random
from typing import Literal, NamedTuple

from leagues.draws.draw import cheapest_matching, shuffled

Leftovers = Literal["play", "bye"]
Sides = tuple[tuple[str, ...], tuple[str, ...]]
# Within this module a player is a place in the shuffled field, and a table is a1, a2, b1, b2.
Group = tuple[int, ...]

EXACT_UP_TO = 16
SWAPS_TRIED = 20_000
SPARES_COMPARED = 2_000
PER_PARTNER = 1_000_000  # One repeated partner outweighs any number of repeated opponents.


class MixerDraw(NamedTuple):
    tables: list[Sides]
    byes: list[str]


def draw_mixer(
    players: Iterable[str], seated: Iterable[Sides], byes: Iterable[str], leftovers: Leftovers, seed: str
) -> MixerDraw:
    """Draw a round, given the tables and byes so far.

    Byes, playing alone and the short table fall to those who have had them least. Among such draws this
    one has the fewest repeated partners, and then of opponents: the very fewest in a field of up to
    `EXACT_UP_TO`, and the fewest that a search finds in a larger one.
    """
    order = shuffled(players, seed)
    field = _Field(order, seated, byes, leftovers)
    spare, tables = _exact(field) if len(order) <= EXACT_UP_TO else _searched(field, Random(seed))

    def named(group: Group) -> tuple[str, ...]:
        return tuple(order[player] for player in group)

    sides = [(named(table[:2]), named(table[2:])) for table in tables]
    if not field.spare_plays:
        return MixerDraw(sides, list(named(spare)))
    return MixerDraw([*sides, (named(spare[:1]), named(spare[1:]))], [])


class _Field:
    """What each player has had so far, and so what a table would repeat."""

    def __init__(
        self, order: Sequence[str], seated: Iterable[Sides], byes: Iterable[str], leftovers: Leftovers
    ) -> None:
        self.players = range(len(order))
        self.spare_count = len(order) % 4
        self.spare_plays = leftovers == "play" and self.spare_count > 1
        self.partners = [[0] * len(order) for _ in order]
        self.opponents = [[0] * len(order) for _ in order]
        place = {player: index for index, player in enumerate(order)}
        self.byes = Counter(place[player] for player in byes if player in place)
        self.played, self.alone, self.short = Counter[int](), Counter[int](), Counter[int]()
        for a, b in seated:
            for own, others in ((a, b), (b, a)):
                for player in (place[player] for player in own if player in place):
                    self.played[player] += 1
                    self.alone[player] += len(own) == 1
                    self.short[player] += len(a + b) < 4
                    for partner in own:
                        if partner in place and place[partner] != player:
                            self.partners[player][place[partner]] += 1
                    for opponent in others:
                        if opponent in place:
                            self.opponents[player][place[opponent]] += 1

    def fair_spares(self) -> Iterator[Group]:
        """Every fair choice of those who do not fit at a table of four. A lone player comes first."""
        # The second value of each key spares someone who has only just arrived.
        if not self.spare_plays:
            yield from _least(self.players, self.spare_count, lambda p: (self.byes[p], -self.played[p]))
        elif self.spare_count == 2:
            yield from _least(self.players, 2, lambda p: (self.alone[p], self.short[p]))
        else:
            for lone in _least(self.players, 1, lambda p: (self.alone[p], self.short[p])):
                # Those who have yet to play alone will get their short table that way.
                others = sorted(set(self.players) - set(lone), key=lambda p: (-self.alone[p], p))
                yield from (lone + pair for pair in _least(others, 2, lambda p: (self.short[p],)))

    def spare_cost(self, spare: Group) -> int:
        if not self.spare_plays:
            return 0
        lone, *others = spare
        repeats = self.partners[others[0]][others[-1]]
        return repeats * PER_PARTNER + sum(self.opponents[lone][other] for other in others)

    def cost(self, table: Group) -> int:
        a1, a2, b1, b2 = table
        first, second = self.opponents[a1], self.opponents[a2]
        repeats = self.partners[a1][a2] + self.partners[b1][b2]
        return repeats * PER_PARTNER + first[b1] + first[b2] + second[b1] + second[b2]

    def best_table(self, four: Group) -> tuple[int, Group]:
        w, x, y, z = four
        return min((self.cost(table), table) for table in ((w, x, y, z), (w, y, x, z), (w, z, x, y)))

    def without(self, spare: Group) -> Group:
        return tuple(player for player in self.players if player not in spare)


def _least(players: Sequence[int], count: int, key: Callable[[int], tuple[int, ...]]) -> Iterator[Group]:
    """Every way to take the `count` players with the lowest keys."""
    if not count:
        yield ()
        return
    limit = sorted(map(key, players))[count - 1]
    certain = tuple(player for player in players if key(player) < limit)
    level = [player for player in players if key(player) == limit]
    yield from (certain + chosen for chosen in combinations(level, count - len(certain)))


def _exact(field: _Field) -> tuple[Group, Sequence[Group]]:
    """The best of all draws, by remembering the best seating of each set of players."""
    best_table = cache(field.best_table)

    @cache
    def seat(players: Group) -> tuple[int, tuple[Group, ...]]:
        best: tuple[int, tuple[Group, ...]] | None = None
        for three in combinations(players[1:], 3):
            cost, table = best_table((players[0], *three))
            if best is None or cost < best[0]:
                rest_cost, rest = seat(tuple(player for player in players[1:] if player not in three))
                if best is None or cost + rest_cost < best[0]:
                    best = (cost + rest_cost, (table, *rest))
        return best or (0, ())

    spare = min(
        field.fair_spares(), key=lambda spare: field.spare_cost(spare) + seat(field.without(spare))[0]
    )
    return spare, seat(field.without(spare))[1]


def _searched(field: _Field, random: Random) -> tuple[Group, Sequence[Group]]:
    spare, pairs = _fewest_repeated_partners(field)
    matching = cheapest_matching(len(pairs), lambda i, j: field.cost(pairs[i] + pairs[j]))
    return spare, _swap_opponents(field, [pairs[i] + pairs[j] for i, j in matching], random)


def _fewest_repeated_partners(field: _Field) -> tuple[Group, list[Group]]:
    def pair_off(players: Group, singles: int = 0) -> tuple[int, list[Group]]:
        size = len(players)

        def price(i: int, j: int) -> int | None:
            return None if i >= size else 0 if j >= size else field.partners[players[i]][players[j]]

        pairs = [(players[i], players[j]) for i, j in cheapest_matching(size + singles, price) if j < size]
        return sum(field.partners[one][other] for one, other in pairs), list(pairs)

    # No fair choice can do better than a free one, so the search may stop there.
    singles = 1 if field.spare_plays and field.spare_count == 3 else field.spare_count
    floor, _ = pair_off(field.without(()), singles)
    options = []
    spares = field.fair_spares()
    for spare in chain(sorted(islice(spares, SPARES_COMPARED), key=field.spare_cost), spares):
        repeats, pairs = pair_off(field.without(spare))
        cost = repeats * PER_PARTNER + field.spare_cost(spare)
        options.append((cost, spare, pairs))
        if cost // PER_PARTNER == floor:
            break
    _, spare, pairs = min(options)
    return spare, pairs


def _swap_opponents(field: _Field, tables: list[Group], random: Random) -> list[Group]:
    """Swap players between tables while that repeats no more than before."""
    costs = [field.cost(table) for table in tables]
    for _ in range(SWAPS_TRIED):
        repeating = [index for index, cost in enumerate(costs) if cost % PER_PARTNER]
        if not repeating:
            break
        i, j = random.choice(repeating), random.randrange(len(tables))
        if i == j:
            continue
        one, other = list(tables[i]), list(tables[j])
        x, y = random.randrange(4), random.randrange(4)
        one[x], other[y] = other[y], one[x]
        first, second = field.best_table(tuple(one)), field.best_table(tuple(other))
        if first[0] + second[0] <= costs[i] + costs[j]:
            (costs[i], tables[i]), (costs[j], tables[j]) = first, second
    return tables
