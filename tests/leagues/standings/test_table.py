import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leagues.standings.results import ByeResult, MatchResult, PointsAdjustment
from leagues.standings.scheme import Points, Scheme
from leagues.standings.table import compute_table
from leagues.standings.tie_breaks import TIE_BREAKS

# Pair "A" is the players "A1" and "A2".
NAMES = {key: f"Name {key}" for pair in "ABCDEF" for key in (pair, pair + "1", pair + "2")}


def match(pairs, winner="a", reason="rams", day=1, night=None, **totals):
    """`match("AB")`: pair A beats pair B."""
    a, b = pairs
    sides = (a + "1", a + "2"), (b + "1", b + "2")
    return MatchResult(date(2026, 1, day), night, *sides, a, b, winner, reason, **totals)


def table(results, by="pairs", **options):
    return {row["id"]: row for row in compute_table(results, by, NAMES, **options)}


def column(rows, name):
    return [(key, row[name]) for key, row in rows.items()]


def test_a_win_is_two_points_and_a_draw_one():
    rows = table([match("AB"), match("AC", None, "draw"), match("CB", "b")])
    assert column(rows, "points") == [("A", 3), ("B", 2), ("C", 1)]
    assert [rows["A"][name] for name in ("played", "won", "drawn", "lost")] == [2, 1, 1, 0]
    assert rows["A"]["name"] == "Name A"


def test_level_rows_share_a_rank_in_the_order_of_the_names():
    rows = table([match("DE", rams_b=3), match("CE", rams_b=1), match("BE", rams_b=1)])
    assert column(rows, "rank") == [("D", 1), ("B", 2), ("C", 2), ("E", 4)]
    assert column(rows, "ahead_on") == [("D", "ram_difference"), ("B", None), ("C", None), ("E", None)]


def test_head_to_head_comes_before_rams():
    rows = table([match("BA", rams_b=1), match("AC", rams_b=20)])
    assert column(rows, "head_to_head") == [("B", 2), ("A", 0), ("C", None)]
    assert rows["B"]["ahead_on"] == "head_to_head"


def test_head_to_head_waits_until_each_has_met_every_other():
    rows = table([match("BA", rams_b=1), match("AD", rams_b=20), match("CD", rams_b=5)])
    assert column(rows, "head_to_head") == [("A", None), ("C", None), ("B", None), ("D", None)]


def test_a_circle_of_wins_falls_through_to_rams():
    rows = table([match("AB", rams_b=1), match("BC", rams_b=6), match("CA", rams_b=2)])
    assert column(rows, "head_to_head") == [("B", 2), ("A", 2), ("C", 2)]
    assert column(rows, "ram_difference") == [("B", 5), ("A", -1), ("C", -4)]


def test_head_to_head_is_among_those_still_tied_at_its_turn():
    results = [match("BA", rams_b=1), match("AD", rams_b=2), match("CD", rams_b=5)]
    rows = table(results, scheme=Scheme(tie_breaks=("ram_difference", "head_to_head")))
    assert column(rows, "ahead_on")[:2] == [("C", "ram_difference"), ("B", "head_to_head")]


def test_the_opponents_points():
    results = [match("AB"), match("CD"), match("AC"), match("BD", None, "draw")]
    rows = table(results, scheme=Scheme(tie_breaks=tuple(TIE_BREAKS)))
    assert column(rows, "buchholz") == [("A", 3), ("C", 5), ("B", 5), ("D", 3)]
    assert column(rows, "buchholz_cut") == [("A", 2), ("C", 4), ("B", 4), ("D", 2)]
    assert column(rows, "sonneborn_berger") == [("A", 3), ("C", 1), ("B", 0.5), ("D", 0.5)]
    assert column(rows, "wins") == [("A", 2), ("C", 1), ("B", 0), ("D", 0)]
    assert rows["B"]["ahead_on"] == "buchholz"


def test_a_players_buchholz_counts_both_opponents():
    rows = table([match("AB")], "players", scheme=Scheme(tie_breaks=("buchholz", "ram_difference")))
    assert column(rows, "buchholz") == [("A1", 0), ("A2", 0), ("B1", 4), ("B2", 4)]


@pytest.mark.parametrize(
    ("result", "difference"),
    [
        (match("AB", rams_b=7, marks_a=12), 7),
        (match("AB", "b", rams_a=7), -7),
        (match("AB", reason="cat", rams_a=9, marks_b=12), 0),
        (match("AB", reason="cat", rams_b=9, marks_b=12), 9),
        (match("AB", reason="forfeit", rams_b=9), 0),
        (match("AB", None, "double_forfeit", rams_b=9), 0),
    ],
)
def test_only_the_losers_rams_count(result, difference):
    rows = table([result])
    assert (rows["A"]["ram_difference"], rows["B"]["ram_difference"]) == (difference, -difference)


def test_marks_and_cats_as_tie_breaks():
    results = [match("AB", reason="cat", marks_b=12), match("CD", reason="marks", marks_a=3, marks_b=13)]
    rows = table(results, scheme=Scheme(tie_breaks=("mark_difference", "cat_difference")))
    assert column(rows, "mark_difference") == [("A", 12), ("C", 10), ("D", -10), ("B", -12)]
    assert column(rows, "cat_difference") == [("A", 1), ("C", 0), ("D", 0), ("B", -1)]


def test_own_points_reward_turning_up_and_cats():
    results = [match("AB", reason="cat"), match("CD", reason="forfeit"), match("EF", None, "double_forfeit")]
    rows = table(results, scheme=Scheme(Points(win=3, loss=1, cat=2)))
    assert column(rows, "points") == [("A", 5), ("C", 3), ("B", 1), ("D", 0), ("E", 0), ("F", 0)]
    assert (rows["E"]["lost"], rows["F"]["lost"], rows["E"]["drawn"]) == (1, 1, 0)


def test_the_cat_is_held_until_a_match_on_a_later_day():
    results = [match("AB", reason="cat"), match("BC")]
    assert column(table(results), "holds_cat") == [("A", False), ("B", True), ("C", False)]
    assert not table([*results, match("CB", day=2)])["B"]["holds_cat"]
    again = table([*results, match("CB", reason="cat", day=2), match("BA", day=2)])
    assert (again["B"]["holds_cat"], again["B"]["cats_taken"], again["A"]["cats_given"]) == (True, 2, 1)


def test_form_is_the_last_five_with_the_latest_last():
    results = [match("AB")] * 4 + [match("AB", None, "draw"), match("BA")]
    assert table(results)["A"]["form"] == ["W", "W", "W", "D", "L"]


def test_a_bye_earns_points_and_is_no_match():
    byes = [ByeResult(date(2026, 1, 1), "e", ("A1", "A2"), "A"), ByeResult(date(2026, 1, 1), "e", ("B1",))]
    pairs, players = table([], byes=byes), table([], "players", byes=byes)
    assert [(row["points"], row["byes"], row["played"], row["form"]) for row in pairs.values()] == [
        (2, 1, 0, [])
    ]
    assert column(players, "points") == [("A1", 2), ("A2", 2), ("B1", 2)]


def test_a_lone_player_has_no_row_among_pairs():
    result = match("AB")._replace(a=("A1",), pair_a=None)
    assert list(table([result], scheme=Scheme(tie_breaks=tuple(TIE_BREAKS)))) == ["B"]
    assert list(table([result], "players")) == ["A1", "B1", "B2"]


def test_a_substitute_earns_for_the_entered_pair_and_for_themselves():
    result = match("AB")._replace(a=("A1", "C1"))
    assert table([result])["A"]["points"] == 2
    assert list(table([result], "players")) == ["A1", "C1", "B1", "B2"]


def test_best_nights_drop_the_worst_and_never_an_adjustment():
    results = [
        match("AB", night="x"),
        match("AB", day=2, night="x"),
        match("AB", day=3),
        match("AB", None, "draw", day=4),
    ]
    adjustments = [PointsAdjustment(-1, ("A1", "A2"), "A")]
    row = table(results, scheme=Scheme(best_nights=2), adjustments=adjustments)["A"]
    assert (row["points"], row["dropped_points"], row["nights"], row["adjustment"]) == (5, 1, 3, -1)


def test_entrants_have_a_row_before_they_play():
    assert column(table([], entrants=["B", "A"]), "rank") == [("A", 1), ("B", 1)]


any_match = st.builds(
    match,
    st.permutations("ABCDEF").map(lambda pairs: pairs[:2]),
    st.sampled_from(["a", "b"]),
    st.sampled_from(["rams", "cat", "forfeit"]),
    rams_a=st.integers(0, 3),
    rams_b=st.integers(0, 3),
)


@settings(max_examples=60, deadline=None)
@given(
    st.lists(any_match, max_size=15), st.permutations(list(TIE_BREAKS)), st.sampled_from(["pairs", "players"])
)
def test_the_values_shown_explain_every_rank(results, order, by):
    rows = compute_table(results, by, NAMES, Scheme(tie_breaks=tuple(order[:3])))
    values = [[row[name] or 0 for name in ("points", *order[:3])] for row in rows]
    assert [row["rank"] for row in rows] == [1 + sum(other > own for other in values) for own in values]
    assert values == sorted(values, reverse=True)
    assert sum(row["ram_difference"] for row in rows) == 0
    assert json.loads(json.dumps(rows)) == rows
