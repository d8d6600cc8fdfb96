"""What holds for any sheet at any table under any house rules."""

from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scoring.paper import PaperResult, outcome_of
from scoring.penalties import possible_hands
from scoring.rules import AUCTION_STOPS, FALSE_BID_RULES, HouseRules
from scoring.seats import Seating, other
from scoring.sheet import score
from tests.scoring.notation import TABLES

stakes = st.decimals(0, 10, places=2)
for_any_sheet = given(
    hands=st.lists(st.sampled_from(list(possible_hands())), min_size=1, max_size=40),
    seating=st.sampled_from(list(TABLES.values())),
    rules=st.builds(
        HouseRules,
        target_marks=st.integers(1, 20),
        hand_limit=st.none() | st.integers(1, 20),
        false_bid=st.sampled_from(FALSE_BID_RULES),
        auction_stop=st.sampled_from(AUCTION_STOPS),
        stake_fixed=stakes,
        stake_per_ram=stakes,
    ),
)
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.too_slow],
)


def totals(sheet):
    return sheet.rams, sheet.rams_struck, sheet.marks, sheet.outcome


@seeded
@for_any_sheet
def test_standing_rams_are_the_difference_of_all_rams_and_never_on_both_sides(hands, seating, rules):
    sheet = score(hands, seating, rules=rules)
    penalties = [line.penalty for line in sheet.lines if line.penalty]
    a, b = (sum(penalty.rams for penalty in penalties if penalty.side == side) for side in "ab")
    assert sheet.rams == (max(a - b, 0), max(b - a, 0))
    assert sum(sheet.rams_struck) == sum(line.struck for line in sheet.lines) == min(a, b)
    assert sheet.marks == tuple(sum(p.marks for p in penalties if p.side == side) for side in "ab")


@seeded
@for_any_sheet
def test_swapping_the_sides_mirrors_the_sheet(hands, seating, rules):
    sheet = score(hands, seating, "a1", rules)
    swapped = [replace(hand, declarer=hand.declarer and other(hand.declarer)) for hand in hands]
    mirror = score(swapped, Seating(seating.b, seating.a), "b1", rules)
    assert [total[::-1] for total in totals(sheet)[:3]] == list(totals(mirror)[:3])
    assert mirror.leader == (sheet.leader and other(sheet.leader))
    assert mirror.outcome == (sheet.outcome and replace(sheet.outcome, winner=mirror.leader))


@seeded
@for_any_sheet
def test_a_match_ends_at_the_first_hand_that_can_end_it_and_later_hands_change_nothing(hands, seating, rules):
    sheet = score(hands, seating, rules=rules)
    counted = sum(line.counted for line in sheet.lines)
    before = score(hands[: counted - 1], seating, rules=rules)
    assert before.outcome is None
    assert max(before.marks) < rules.target_marks
    assert before.lines == sheet.lines[: counted - 1]
    assert totals(score(hands[:counted], seating, rules=rules)) == totals(sheet)
    assert (sheet.next_dealer is None) == (sheet.outcome is not None)


@seeded
@for_any_sheet
def test_the_foot_of_any_sheet_gives_the_same_outcome_as_its_hands(hands, seating, rules):
    sheet = score(hands, seating, rules=rules, cut_short=True)
    assert sheet.outcome.winner == score(hands, seating, rules=rules).leader
    paper = PaperResult(
        sheet.outcome.winner,
        sheet.marks,
        sheet.rams,
        cut_short=max(sheet.marks) < rules.target_marks,
        false_bid=sheet.outcome.reason == "false_bid",
    )
    assert outcome_of(paper, seating, rules) == sheet.outcome
