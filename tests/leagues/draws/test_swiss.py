from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leagues.draws import swiss
from leagues.draws.swiss import draw_swiss
from tests.leagues.draws.brute_force import FIELDS, all_draws, field, spread


def quality(meetings, resting, points, met):
    gaps = [abs(points[a] - points[b]) for a, b in meetings]
    rematches = sum(met.count((a, b)) + met.count((b, a)) for a, b in meetings)
    return rematches, [points[entrant] for entrant in resting], sum(gaps), sum(gap * gap for gap in gaps)


@pytest.mark.parametrize("size", FIELDS)
def test_a_whole_event(size):
    entrants, random = field(size), Random(size)
    points, met, byes = dict.fromkeys(entrants, 0), [], []
    # While each has met fewer than half of the others, a draw without a rematch is sure to exist.
    for number in range(max(1, min(7, size // 2 - 1))):
        draw = draw_swiss(points, met, byes, f"{size}/{number}")
        assert draw == draw_swiss(dict(reversed(points.items())), met[::-1], byes, f"{size}/{number}")
        assert sorted([*draw.byes, *(entrant for pair in draw.meetings for entrant in pair)]) == entrants
        assert len(draw.byes) == size % 2
        met += draw.meetings
        byes += draw.byes
        assert len(set(map(frozenset, met))) == len(met)
        assert spread(Counter(byes), entrants) <= 1
        for winner in [*map(random.choice, draw.meetings), *draw.byes]:
            points[winner] += 2


@st.composite
def any_history(draw):
    entrants = field(draw(st.integers(2, 9)))
    points = {entrant: draw(st.integers(-2, 9)) for entrant in entrants}
    met = draw(
        st.lists(st.sampled_from(list(combinations(entrants, 2))), min_size=len(entrants), max_size=40)
    )
    return points, met, draw(st.lists(st.sampled_from(entrants), max_size=12))


@settings(max_examples=80, deadline=None)
@given(any_history(), st.sampled_from([2, swiss.NEAR]))
def test_no_draw_of_a_small_field_is_better(history, near):
    points, met, byes = history
    fewest = min(map(byes.count, points))
    best = min(
        quality(meetings, resting, points, met)
        for meetings, resting in all_draws(list(points), len(points) % 2)
        if all(byes.count(entrant) == fewest for entrant in resting)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(swiss, "NEAR", near)
        draw = draw_swiss(points, met, byes, "seed")
    assert len(draw.meetings) == len(points) // 2
    assert quality(*draw, points, met) == best
    assert all(byes.count(entrant) == fewest for entrant in draw.byes)


def test_the_leader_plays_the_last_rather_than_a_rematch():
    entrants = field(40)
    points = {entrant: 80 - 2 * place for place, entrant in enumerate(entrants)}
    met = [(entrants[0], other) for other in entrants[1:-1]]
    assert draw_swiss(points, met, [], "seed").meetings[0] == (entrants[0], entrants[-1])


def test_the_seed_decides_among_equal_draws():
    points = dict.fromkeys(field(8), 0)
    assert len({tuple(draw_swiss(points, [], [], str(seed)).meetings) for seed in range(10)}) == 10
