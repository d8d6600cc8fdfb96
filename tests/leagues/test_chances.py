from functools import cache
from random import Random

import pytest

from benchmarks.chances import forecasts, tenths
from leagues.chances import USUAL, Chances, chances_for
from players.changes import SYSTEM
from players.operations.clubs import change_club
from scoring.outcomes import decide
from scoring.penalties import value_of
from scoring.rules import HouseRules
from scoring.seats import FOUR_PLAYERS, BySide, Seating
from tests.cast import CAT_FOR_B, PASSED, sevens


@pytest.mark.parametrize("seating", [FOUR_PLAYERS, Seating(1, 2)])
@pytest.mark.parametrize("false_bid", ["rams", "marks", "match"])
def test_it_is_what_trying_every_run_of_hands_gives(seating, false_bid):
    rules = HouseRules(target_marks=3, hand_limit=3, false_bid=false_bid)
    hands = [(value_of(hand, seating, rules), share) for hand, share in USUAL.hands()]

    @cache
    def plainly(marks, rams, played):
        if max(marks) >= 3 or played == 3:
            return {"a": 1, "b": 0, None: 0.5}[
                decide(BySide(max(rams, 0), max(-rams, 0)), marks, rules).winner
            ]
        return sum(
            share
            * plainly(
                marks.plus(it.side, it.marks), rams + (it.rams if it.side == "a" else -it.rams), played + 1
            )
            if (it := value.penalty)
            else share * (value.loses_match == "b")
            for value, share in hands
        )

    for marks, rams, played in (
        (BySide(), 0, 0),
        (BySide(2, 0), -1, 1),
        (BySide(1, 2), 2, 1),
        (BySide(0, 1), 0, 2),
    ):
        found = Chances(seating, rules).of_a(marks, BySide(max(rams, 0), max(-rams, 0)), played)
        assert found == pytest.approx(plainly(marks, rams, played))


def test_no_limit_is_like_a_limit_that_is_never_reached():
    state = BySide(1, 3), BySide(0, 4)
    short, long = (chances_for(FOUR_PLAYERS, HouseRules(6, limit)).of_a(*state) for limit in (None, 200))
    assert short == pytest.approx(long, abs=1e-9)


def test_each_tenth_of_the_forecasts_comes_true():
    made = forecasts(FOUR_PLAYERS, HouseRules(), USUAL, 6000, Random(1))
    assert [abs(said - happened) < 0.03 for said, happened, _ in tenths(made)] == [True] * 10


def test_a_match_has_a_chance_at_the_start_and_after_each_counted_hand(cast):
    change_club(SYSTEM, cast.club, public=True)
    match = cast.match(hands=[sevens("b", 4), PASSED, *CAT_FOR_B, sevens()])
    results = cast.anyone.get(f"matches/{match['id']}/chances/")["results"]
    assert [row["hand"] for row in results] == [None, *(hand["id"] for hand in match["hands"][:4])]
    start, behind, passed, _, end = (row["a"] for row in results)
    assert (start, behind < 0.5, passed, end) == (0.5, True, behind, 1)
    page = cast.anyone.client.get(f"/c/club/matches/{match['id']}/").text
    assert page.index("Who was winning") < page.index("Hand 4 turned it.") < page.index("Hand by hand")


def test_the_bar_is_shown_to_onlookers_and_not_to_the_table(cast):
    change_club(SYSTEM, cast.club, public=True)
    match = cast.match(hands=[sevens("b", 4)])
    for page in ("", "projector/", "matches/", f"matches/{match['id']}/"):
        assert 'class="chance"' in cast.anyone.client.get(f"/c/club/{page}").text
    assert "chance" not in cast.anyone.client.get(match["url"]).text.lower()
