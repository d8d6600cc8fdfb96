from collections import Counter
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leagues.draws.round_robin import draw_round_robin, meetings_left
from tests.leagues.draws.brute_force import FIELDS, field


def play_out(entrants, met, legs, seed="seed"):
    draws = []
    while (draw := draw_round_robin(entrants, met, legs, seed)).meetings:
        assert sorted([*draw.byes, *(entrant for pair in draw.meetings for entrant in pair)]) == entrants
        met += draw.meetings
        draws.append(draw)
    return draws


@pytest.mark.parametrize("size", FIELDS)
def test_everyone_meets_everyone_once_in_the_fewest_rounds(size):
    entrants, met = field(size), []
    draws = play_out(entrants, met, 1)
    assert sorted(tuple(sorted(pair)) for pair in met) == list(combinations(entrants, 2))
    if size > 1:
        assert len(draws) == size - 1 + size % 2
        assert sorted(entrant for draw in draws for entrant in draw.byes) == entrants * (size % 2)
    at_home = Counter(a for a, _ in met)
    assert all(abs(2 * at_home[entrant] - (size - 1)) <= 1 for entrant in entrants)


@pytest.mark.parametrize("size", [2, 3, 6, 9, 20])
def test_the_second_leg_follows_the_first_with_the_sides_changed(size):
    met = []
    play_out(field(size), met, 2)
    assert sorted(met) == list(permutations(field(size), 2))
    assert met[len(met) // 2 :] == [(b, a) for a, b in met[: len(met) // 2]]


@settings(max_examples=60, deadline=None)
@given(st.lists(st.sets(st.sampled_from(field(9))), min_size=1, max_size=6), st.integers(1, 2))
def test_arrivals_and_departures_never_cost_or_double_a_meeting(fields, legs):
    met = []
    for entrants in fields:
        met += draw_round_robin(entrants, met, legs, "seed").meetings
    last = sorted(fields[-1])
    expected = len(met) + meetings_left(last, met, legs)
    play_out(last, met, legs)
    times = Counter(map(frozenset, met))
    assert all(times[frozenset(pair)] == legs for pair in combinations(last, 2))
    assert max(times.values(), default=0) <= legs
    assert len(met) == expected
