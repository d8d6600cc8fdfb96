"""Every cell of the tables of penalties."""

import pytest

from scoring.hands import Hand
from scoring.penalties import possible_hands, value_of
from scoring.rules import HouseRules
from scoring.seats import Seating, other
from tests.scoring.notation import A_ALONE, B_ALONE, PASSED, TABLES, TWO_PLAYERS

RAMS = {
    ("none", True): [1, 2, 3, 4],
    ("none", False): [2, 4, 6, 8],
    ("knock", True): [2, 4, 6, 8],
    ("knock", False): [4, 8, 12, 16],
    ("counter", True): [4, 8, 12, 16],
    ("counter", False): [8, 16, 24, 32],
}
MARKS = {
    ("normal", True): 1,
    ("normal", False): 2,
    ("under_31", True): 2,
    ("under_31", False): 4,
    ("no_points", True): 3,
    ("no_points", False): 6,
}
# The table, the declaring side, and whether it is the lone player's and so doubled.
DECLARERS = pytest.mark.parametrize(
    ("seating", "side", "times"),
    [
        (Seating(), "a", 1),
        (Seating(), "b", 1),
        (A_ALONE, "a", 2),
        (A_ALONE, "b", 1),
        (B_ALONE, "a", 1),
        (B_ALONE, "b", 2),
        (TWO_PLAYERS, "a", 1),
        (TWO_PLAYERS, "b", 1),
    ],
)


def valued(hand, seating=TABLES["four"], **rules):
    return value_of(hand, seating, HouseRules(**rules))


def written(hand, seating=TABLES["four"], **rules):
    penalty = valued(hand, seating, **rules).penalty
    return penalty.side, penalty.rams, penalty.marks


@DECLARERS
def test_the_table_of_rams(seating, side, times):
    for (knock, won), row in RAMS.items():
        for sevens, count in enumerate(row, 1):
            hand = Hand("sevens", side, sevens, knock, won)
            assert written(hand, seating) == (other(side) if won else side, count * times, 0), hand


@DECLARERS
def test_the_table_of_marks(seating, side, times):
    for (margin, won), count in MARKS.items():
        hand = Hand("auction", side, won=won, margin=margin)
        assert written(hand, seating) == (other(side) if won else side, 0, count * times), hand


@DECLARERS
def test_a_false_bid_by_each_house_rule(seating, side, times):
    hand = Hand("auction", side, false_bid=True)
    assert written(hand, seating) == (side, 6 * times, 0)
    assert written(hand, seating, false_bid="marks") == (side, 0, 6 * times)
    valuation = valued(hand, seating, false_bid="match")
    assert (valuation.penalty, valuation.loses_match) == (None, side)


@pytest.mark.parametrize(
    ("declarers", "defenders", "side", "count"),
    [
        (61, 59, "b", 1),
        (61, 31, "b", 1),
        (61, 30, "b", 2),
        (61, 20, "b", 2),
        (118, 2, "b", 2),
        (61, 0, "b", 3),
        (60, 60, "a", 2),
        (50, 10, "a", 2),
        (31, None, "a", 2),
        (30, 61, "a", 4),
        (2, 0, "a", 4),
        (0, 0, "a", 6),
        (0, 120, "a", 6),
    ],
)
def test_auction_points_at_each_threshold(declarers, defenders, side, count):
    hand = Hand("auction", "a1", declarer_points=declarers, defender_points=defenders)
    assert written(hand) == (side, 0, count)


@pytest.mark.parametrize(("declarers", "won"), [(0, False), (60, False), (61, True), (120, True)])
def test_either_sides_points_decide_a_sevens_hand(declarers, won):
    for points in (
        {"declarer_points": declarers},
        {"defender_points": 120 - declarers},
        {"declarer_points": declarers, "defender_points": 120 - declarers, "won": won},
    ):
        assert written(Hand("sevens", "b2", 1, **points)) == (("a", 1, 0) if won else ("b", 2, 0))


def test_a_penalty_carries_its_factors():
    penalty = valued(Hand("sevens", "a2", 4, "counter", False), A_ALONE).penalty
    assert penalty.factors == (("sevens", 4), ("counter", 4), ("lost", 2), ("alone", 2))
    assert penalty.rams == 64
    assert valued(Hand("auction", "b", won=True, margin="under_31")).penalty.factors == (("under_31", 2),)


def test_two_reports_are_one_entry_when_kind_declaring_side_and_penalty_agree():
    entry = valued(Hand("sevens", "a1", 2, won=True))
    assert entry.same_entry_as(valued(Hand("sevens", "a", 2, declarer_points=70, trump="H")))
    assert entry.same_entry_as(valued(Hand("sevens", "a2", 1, "knock", True)))
    assert valued(PASSED).same_entry_as(valued(PASSED))
    for different in (
        Hand("sevens", "b", 1, won=False),
        Hand("sevens", "a", 1, won=False),
        Hand("sevens", "a", 3, won=True),
        Hand("auction", "a", won=True, margin="under_31"),
        PASSED,
    ):
        assert not entry.same_entry_as(valued(different))


@pytest.mark.parametrize("seating", TABLES.values(), ids=TABLES)
def test_the_possible_hands_are_every_cell_for_each_side(seating):
    results = {valued(hand, seating).result for hand in possible_hands()}
    assert len(results) == len(list(possible_hands())) == 2 * (24 + 6 + 1) + 1
