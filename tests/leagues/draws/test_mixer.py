from collections import Counter
from itertools import combinations, product
from random import Random

import pytest

from leagues.draws import mixer
from leagues.draws.mixer import draw_mixer
from tests.leagues.draws.brute_force import FIELDS, all_pairings, field, spread


def partners(tables):
    return [frozenset(side) for table in tables for side in table if len(side) == 2]


def opponents(tables):
    return [frozenset(two) for a, b in tables for two in product(a, b)]


def repeats(tables, partnered, opposed):
    return sum(partnered[two] for two in partners(tables)), sum(opposed[two] for two in opponents(tables))


@pytest.mark.parametrize("leftovers", ["play", "bye"])
@pytest.mark.parametrize("size", FIELDS)
def test_a_whole_night(size, leftovers):
    players, seated, byes = field(size), [], []
    spare = size % 4
    short = [spare] if leftovers == "play" and spare > 1 else []
    for number in range(4):
        draw = draw_mixer(players, seated, byes, leftovers, f"{size}/{number}")
        if number == 1:
            assert draw == draw_mixer(players[::-1], seated[::-1], byes, leftovers, f"{size}/{number}")
        assert sorted([*draw.byes, *(player for a, b in draw.tables for player in a + b)]) == players
        assert [len(a + b) for a, b in draw.tables] == [4] * (size // 4) + short
        seated += draw.tables
        byes += draw.byes
        assert spread(Counter(byes), players) <= 1
        assert spread(Counter(s[0] for table in seated for s in table if len(s) == 1), players) <= 1
        assert spread(Counter(player for a, b in seated if len(a + b) < 4 for player in a + b), players) <= 1
    if size >= 8:
        assert len(set(partners(seated))) == len(partners(seated))
    if size >= 20:
        assert len(set(opponents(seated))) == len(opponents(seated))


def all_seatings(players, seated, byes, leftovers):
    """Every seating in which the byes, the lone seats and the short table go to those most due."""
    alone = Counter(side[0] for table in seated for side in table if len(side) == 1)
    short = Counter(player for a, b in seated if len(a + b) < 4 for player in a + b)

    def most_due(among, count, key):
        lowest = sorted(map(key, among))[:count]
        return [group for group in combinations(among, count) if sorted(map(key, group)) == lowest]

    def turn_alone(player):
        return alone[player], short[player]

    count = len(players) % 4
    if leftovers == "bye" or count < 2:
        spares = [(group, []) for group in most_due(players, count, byes.count)]
    elif count == 2:
        spares = [(two, [(two[:1], two[1:])]) for two in most_due(players, 2, turn_alone)]
    else:
        spares = [
            (lone + pair, [(lone, pair)])
            for lone in most_due(players, 1, turn_alone)
            for pair in most_due([player for player in players if player not in lone], 2, short.__getitem__)
        ]
    for spare, short_table in spares:
        for pairs in all_pairings([player for player in players if player not in spare]):
            for tables in all_pairings(pairs):
                yield tables + short_table


@pytest.mark.parametrize("searched", [False, True])
@pytest.mark.parametrize(("size", "leftovers"), [*product(range(2, 10), ["play"]), (6, "bye"), (7, "bye")])
def test_no_seating_of_a_small_field_is_better(size, leftovers, searched, monkeypatch):
    if searched:
        monkeypatch.setattr(mixer, "EXACT_UP_TO", 0)
        monkeypatch.setattr(mixer, "SWAPS_TRIED", 100)
    players, seated, byes, random = field(size), [], [], Random(size)
    for number in range(8):
        had = Counter(partners(seated)), Counter(opponents(seated))
        seatings = list(all_seatings(players, seated, byes, leftovers))
        best = min(repeats(tables, *had) for tables in seatings)
        drawn = repeats(draw_mixer(players, seated, byes, leftovers, str(number)).tables, *had)
        assert drawn[0] == best[0] if searched else drawn == best
        # A history of chance seatings is harder to go on from than one of good draws.
        tables = random.choice(seatings)
        seated += tables
        byes += sorted(set(players) - {player for a, b in tables for player in a + b})


def test_someone_who_has_just_arrived_is_not_given_the_bye():
    first = draw_mixer(field(8), [], [], "play", "first")
    for seed in range(20):
        assert draw_mixer([*field(8), "late"], first.tables, [], "play", str(seed)).byes != ["late"]


def test_those_who_have_left_are_not_seated():
    first = draw_mixer(field(9), [], [], "play", "first")
    second = draw_mixer(field(4), first.tables, first.byes, "play", "second")
    assert [sorted(a + b) for a, b in second.tables] == [field(4)]
