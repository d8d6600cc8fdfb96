from decimal import Decimal

import pytest

from scoring.outcomes import Outcome
from scoring.paper import PaperResult, outcome_of
from scoring.rules import HouseRules
from scoring.seats import Seating
from tests.scoring.notation import A_ALONE, refused

RULES = HouseRules(stake_fixed=Decimal("1.00"), stake_per_ram=Decimal("0.25"))
FOUR = Seating()


def totals(marks, rams=(0, 0), **rest):
    return {"marks": dict(zip("ab", marks, strict=True)), "rams": dict(zip("ab", rams, strict=True))} | rest


def outcome(values, seating=FOUR):
    return outcome_of(PaperResult.from_dict(values), seating, RULES)


@pytest.mark.parametrize(
    ("values", "winner", "reason", "stake"),
    [
        ({"winner": "b"}, "b", "reported", "1.00"),
        ({"winner": "a", "false_bid": True}, "a", "false_bid", "1.00"),
        (totals((12, 0), (0, 5)), "b", "cat", "1.00"),
        (totals((12, 3), (0, 4)), "a", "rams", "2.00"),
        (totals((11, 17), winner="a"), "a", "marks", "1.00"),
        (totals((5, 0), cut_short=True), "b", "marks", "1.00"),
        (totals((0, 0), cut_short=True), None, "draw", "0.00"),
        (totals((9, 0), (0, 2), winner="a", false_bid=True), "a", "false_bid", "1.50"),
    ],
)
def test_a_paper_result_is_decided_like_a_sheet(values, winner, reason, stake):
    assert outcome(values) == Outcome(winner, reason, Decimal(stake))
    assert PaperResult.from_dict(values).as_dict() == values


@pytest.mark.parametrize(
    ("values", "field", "code"),
    [
        ({}, "winner", "required"),
        (totals((3, 3), false_bid=True), "winner", "required"),
        ({"marks": {"a": 12, "b": 1}}, "rams", "required"),
        ({"winner": "a", "rams": {"a": 0, "b": 1}}, "marks", "required"),
        (totals((12, 3), (1, 1)), "rams", "impossible_totals"),
        (totals((12, 3), (-1, 0)), "rams", "impossible_totals"),
        (totals((12, -3)), "marks", "impossible_totals"),
        (totals((12, 12)), "marks", "impossible_totals"),
        (totals((12, 13), cut_short=True), "marks", "impossible_totals"),
        (totals((11, 11)), "marks", "impossible_totals"),
        (totals((3, 18)), "marks", "impossible_totals"),
        (totals((12, 3), winner="b", false_bid=True), "marks", "impossible_totals"),
        (totals((12, 3), (0, 1), winner="b"), "winner", "contradicts_totals"),
        (totals((3, 3), winner="b", cut_short=True), "winner", "contradicts_totals"),
    ],
)
def test_totals_that_no_match_could_end_on(values, field, code):
    with refused(field, code):
        outcome(values)


def test_only_a_lone_player_can_lose_twelve_marks_in_the_last_hand():
    assert outcome(totals((23, 1)), A_ALONE).winner == "b"
    for marks, most in (((24, 1), "23"), ((1, 18), "17")):
        with refused("marks", "impossible_totals", most):
            outcome(totals(marks), A_ALONE)
