"""Short ways to write hands and refusals."""

from contextlib import contextmanager

import pytest

from scoring.errors import RuleError
from scoring.hands import Hand
from scoring.seats import Seating, other

PASSED = Hand("passed")
A_ALONE, B_ALONE, TWO_PLAYERS = Seating(1, 2), Seating(2, 1), Seating(1, 1)
TABLES = {"four": Seating(), "a-alone": A_ALONE, "b-alone": B_ALONE, "two": TWO_PLAYERS}


def rams(side, count):
    """A hand that writes 1 to 4 rams against `side`."""
    return Hand("sevens", other(side), count, won=True)


def marks(side, count):
    """A hand that writes 1, 2, 3, 4 or 6 marks against `side`."""
    if count > 3:
        return Hand("auction", side, won=False, margin={4: "under_31", 6: "no_points"}[count])
    return Hand("auction", other(side), won=True, margin=("normal", "under_31", "no_points")[count - 1])


@contextmanager
def refused(field, code, *words):
    with pytest.raises(RuleError) as caught:
        yield
    assert (caught.value.field, caught.value.code) == (field, code)
    for word in words:
        assert word in str(caught.value)
