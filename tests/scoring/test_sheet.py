import json
from decimal import Decimal
from pathlib import Path

import pytest

from scoring.hands import Hand
from scoring.outcomes import Outcome
from scoring.rules import HouseRules
from scoring.sheet import score
from tests.scoring.notation import A_ALONE, PASSED, TWO_PLAYERS, marks, rams, refused

PUBLISHED = json.loads(Path(__file__).with_name("published_sheets.json").read_text(encoding="utf-8"))
TWELVE_ON_B = [marks("b", 6), marks("b", 6)]
STAKES = HouseRules(stake_fixed=Decimal("1.50"), stake_per_ram=Decimal("0.10"))
FALSE_BID = Hand("auction", "a1", false_bid=True)


@pytest.mark.parametrize("case", PUBLISHED, ids=lambda case: case["name"])
def test_a_published_sheet(case):
    sheet = score(Hand(**hand) for hand in case["hands"])
    outcome = sheet.outcome
    assert case["expect"] == {
        "rams": sheet.rams._asdict(),
        "rams_struck": sheet.rams_struck._asdict(),
        "marks": sheet.marks._asdict(),
        "outcome": outcome
        and {"winner": outcome.winner, "reason": outcome.reason, "stake": str(outcome.stake)},
    }


def test_an_empty_sheet():
    sheet = score([], dealer="b2")
    assert (sheet.rams, sheet.marks, sheet.next_dealer, sheet.leader) == ((0, 0), (0, 0), "b2", None)


def test_rams_strike_out_the_winners_own_before_any_are_drawn():
    sheet = score([rams("a", 3), rams("b", 1), rams("b", 4), rams("b", 1)])
    assert [(line.penalty.rams, line.struck) for line in sheet.lines] == [(3, 0), (1, 1), (4, 2), (1, 0)]
    assert (sheet.rams, sheet.rams_struck) == ((0, 3), (3, 0))


def test_marks_are_never_struck_out_and_strike_out_nothing():
    sheet = score([rams("a", 2), marks("a", 2), marks("b", 3)])
    assert (sheet.rams, sheet.marks) == ((2, 0), (2, 3))


def test_rams_never_end_a_match():
    sheet = score([rams("a", 4)] * 40)
    assert (sheet.rams, sheet.outcome, sheet.leader) == ((160, 0), None, "b")


@pytest.mark.parametrize(
    ("seating", "dealers"),
    [(A_ALONE, "b1 a2 b2 a1 b1"), (TWO_PLAYERS, "b1 a1 b1 a1 b1")],
)
def test_the_deal_moves_on_after_every_hand_even_a_passed_one_or_the_dummys(seating, dealers):
    sheet = score([PASSED, rams("a", 1), PASSED, marks("a", 1)], seating, "b1")
    assert [*(line.dealer for line in sheet.lines), sheet.next_dealer] == dealers.split()


@pytest.mark.parametrize(
    ("before", "winner", "reason", "stake"),
    [
        ([], "a", "cat", "1.50"),
        ([rams("a", 4)], "a", "cat", "1.50"),
        ([rams("b", 4)], "a", "cat", "1.90"),
        ([marks("a", 1), rams("a", 3)], "b", "rams", "1.80"),
        ([marks("a", 1), rams("b", 1)], "a", "rams", "1.60"),
        ([marks("a", 1), rams("a", 2), rams("b", 2)], "a", "marks", "1.50"),
    ],
)
def test_the_first_line_that_fits_decides_the_match(before, winner, reason, stake):
    sheet = score(before + TWELVE_ON_B, rules=STAKES)
    assert sheet.outcome == Outcome(winner, reason, Decimal(stake))
    assert (sheet.leader, sheet.next_dealer) == (winner, None)


@pytest.mark.parametrize(
    ("hands", "winner", "reason"),
    [
        ([marks("b", 6), marks("b", 4), marks("b", 1)], "a", "marks"),
        ([marks("b", 6), rams("a", 1)], "b", "rams"),
        ([marks("a", 2), marks("b", 1)], "b", "marks"),
        ([marks("a", 2), marks("b", 2)], None, "draw"),
        ([], None, "draw"),
    ],
)
def test_a_match_cut_short_is_decided_as_it_stands_and_is_never_a_cat(hands, winner, reason):
    assert (score(hands).outcome, score(hands).leader) == (None, winner)
    assert score(hands, cut_short=True).outcome == Outcome(winner, reason)


def test_a_draw_costs_no_stake():
    assert score([], rules=STAKES, cut_short=True).outcome.stake == 0


def test_hands_after_the_end_stay_and_change_nothing():
    sheet = score([*TWELVE_ON_B, marks("a", 1), rams("a", 1), FALSE_BID], rules=HouseRules(false_bid="match"))
    assert [(line.number, line.counted, line.penalty) for line in sheet.lines[2:]] == [
        (number, False, None) for number in (3, 4, 5)
    ]
    assert (sheet.marks, sheet.rams, sheet.outcome.reason) == ((0, 12), (0, 0), "cat")


def test_the_target_is_a_house_rule():
    assert score([marks("a", 1)], rules=HouseRules(target_marks=1)).outcome == Outcome("b", "cat")
    assert score(TWELVE_ON_B, rules=HouseRules(target_marks=13)).outcome is None


def test_the_hand_limit_does_not_count_passed_hands():
    hands, rules = [PASSED, rams("a", 1), PASSED, rams("b", 1)], HouseRules(hand_limit=2)
    assert score(hands[:3], rules=rules).outcome is None
    assert score(hands, rules=rules).outcome == Outcome(None, "draw")


def test_a_false_bid_can_lose_the_match_at_once_with_nothing_written():
    rules = HouseRules.from_dict(STAKES.as_dict(), {"false_bid": "match"})
    sheet = score([marks("b", 6), rams("a", 2), FALSE_BID], rules=rules)
    assert sheet.outcome == Outcome("b", "false_bid", Decimal("1.70"))
    assert (sheet.rams, sheet.marks, sheet.lines[2].counted) == ((2, 0), (0, 6), True)


def test_the_rams_of_a_false_bid_strike_out_like_any_others():
    assert score([rams("b", 4), FALSE_BID]).rams == (2, 0)


def test_a_lone_player_can_get_the_cat_in_one_hand():
    assert score([marks("a", 6)], A_ALONE).outcome == Outcome("b", "cat")


def test_an_error_names_the_hand_even_after_the_end():
    with refused("hands.2.sevens", "impossible_sevens"):
        score([*TWELVE_ON_B, rams("a", 5)])
    with refused("dealer", "no_such_seat"):
        score([], TWO_PLAYERS, "a2")
