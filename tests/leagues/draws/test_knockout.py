import pytest

from leagues.draws.knockout import following_ties, opening_ties, rounds_needed
from tests.leagues.draws.brute_force import FIELDS, field


@pytest.mark.parametrize("size", FIELDS)
def test_the_best_seeds_get_the_byes_and_meet_last(size):
    seeds = field(size)
    ties, rounds = opening_ties(seeds), 0
    if size > 1:
        assert sorted(line for tie in ties for line in tie if line) == seeds
        assert sorted(a for a, b in ties if b is None) == seeds[: 2 * len(ties) - size]
    while ties:
        through = [min(line for line in tie if line) for tie in ties]
        assert sorted(through) == seeds[: len(ties)]
        ties, rounds = following_ties(through), rounds + 1
    assert rounds == rounds_needed(size)


def test_a_bracket_of_six():
    assert opening_ties("123456") == [("1", None), ("4", "5"), ("2", None), ("3", "6")]


def test_a_tie_that_nobody_came_through_leaves_an_empty_line():
    assert following_ties(["1", None, None, None]) == [("1", None), (None, None)]
