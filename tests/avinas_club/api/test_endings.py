import pytest

from tests.cast import CAT_FOR_B, PASSED, auction, sevens


def test_a_paper_result_stands_in_place_of_the_hands_while_it_is_set(cast):
    match = cast.match(hands=[sevens("b", 4)])
    path = f"matches/{match['id']}/"
    paper = cast.scorer.put(f"{path}result/", {"marks": {"a": 12, "b": 7}, "rams": {"a": 0, "b": 3}})
    assert (paper["status"], paper["outcome"]["winner"], paper["rams"]) == ("finished", "a", {"a": 0, "b": 3})
    assert cast.scorer.refused("POST", f"{path}hands/", PASSED)[:2] == (409, "match_over")
    assert cast.scorer.put(f"{path}result/", {"winner": "b"})["outcome"]["reason"] == "reported"
    level = {"marks": {"a": 4, "b": 4}, "rams": {"a": 0, "b": 0}, "cut_short": True}
    assert cast.scorer.put(f"{path}result/", level)["outcome"] == {
        "winner": None,
        "reason": "draw",
        "stake": "0.00",
    }
    restored = cast.scorer.delete(f"{path}result/")
    assert (restored["status"], restored["hands"], restored["rams"]) == (
        "playing",
        match["hands"],
        match["rams"],
    )


@pytest.mark.parametrize(
    ("ruling", "status", "outcome", "points"),
    [
        ({"kind": "forfeit", "side": "a"}, "finished", ("b", "forfeit"), [2, 0]),
        ({"kind": "award", "side": "b"}, "finished", ("b", "awarded"), [2, 0]),
        ({"kind": "double_forfeit"}, "finished", (None, "double_forfeit"), [0, 0]),
        ({"kind": "void"}, "void", None, []),
    ],
)
def test_rulings_override_the_sheet_count_as_confirmed_and_are_no_cat(cast, ruling, status, outcome, points):
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    path = f"matches/{cast.match(hands=[sevens('a', 3), *CAT_FOR_B])['id']}/"
    ruled = cast.organiser.put(f"{path}ruling/", {**ruling, "note": "Why"})
    assert cast.organiser.put(f"{path}ruling/", {**ruling, "note": "Why"}) == ruled
    assert ruled["status"] == status
    assert (ruled["outcome"] and (ruled["outcome"]["winner"], ruled["outcome"]["reason"])) == outcome
    rows = cast.standings()
    assert [row["points"] for row in rows] == points
    assert not any(row["cats_taken"] or row["ram_difference"] for row in rows)
    back = cast.organiser.delete(f"{path}ruling/")
    assert (back["status"], back["outcome"]["reason"]) == ("unconfirmed", "cat")


def test_only_a_forfeit_or_an_award_has_a_side(cast):
    path = f"matches/{cast.match()['id']}/ruling/"
    for ruling in ({"kind": "forfeit"}, {"kind": "award"}, {"kind": "void", "side": "a"}):
        assert cast.organiser.refused("PUT", path, ruling)[::2] == (400, "side")


def test_once_time_is_called_the_table_finishes_its_hand_and_ends_the_match(cast):
    match = cast.match(table=cast.table.id, hands=[auction("a")])
    path, first = f"matches/{match['id']}/", match["hands"][0]["id"]
    assert cast.phone.refused("PUT", f"{path}end/", {"after": first})[:2] == (403, "time_not_called")
    called = cast.organiser.put(f"{path}ruling/", {"kind": "time"})
    assert (called["time_called"], called["status"]) == (True, "playing")
    last = cast.phone.post(f"{path}hands/", auction("b"))["hands"][1]["id"]
    assert cast.phone.refused("PUT", f"{path}end/", {"after": first})[:2] == (409, "hand_conflict")
    assert cast.phone.put(f"{path}end/", {"after": last})["outcome"]["reason"] == "draw"
    assert cast.phone.refused("POST", f"{path}hands/", PASSED)[:2] == (409, "match_over")
    assert cast.phone.put(f"{path}hands/{last}/", sevens("b"))["outcome"]["winner"] == "b"
    assert cast.phone.delete(f"{path}end/")["status"] == "playing"


def test_confirmation_takes_both_sides_and_a_correction_asks_again(cast):
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    match = cast.match(table=cast.table.id, hands=CAT_FOR_B)
    path = f"matches/{match['id']}/"

    def confirm(side):
        return cast.phone.post(f"{path}confirm/", {"side": side, "winner": "a"}, 200)["status"]

    assert cast.phone.refused("POST", f"{path}confirm/", {"side": "a", "winner": "b"})[:2] == (
        409,
        "result_changed",
    )
    assert [confirm("a"), confirm("a")] == ["unconfirmed"] * 2
    assert cast.standings() == []
    assert confirm("b") == "finished"
    assert len(cast.standings()) == 2
    assert cast.scorer.patch(path, {"played_at": "2026-03-14T19:00:00Z"})["status"] == "finished"
    corrected = cast.phone.post(f"{path}hands/", {**sevens(), "before": match["hands"][0]["id"]})
    assert (corrected["status"], corrected["confirmed"]) == ("unconfirmed", {"a": False, "b": False})
    assert cast.standings() == []


def test_a_dispute_keeps_a_match_out_until_the_organiser_confirms(cast):
    path = f"matches/{cast.match(table=cast.table.id, hands=CAT_FOR_B)['id']}/"
    assert (
        cast.phone.post(f"{path}dispute/", {"side": "b", "winner": "a", "note": "No"}, 200)["status"]
        == "disputed"
    )
    assert cast.phone.post(f"{path}confirm/", {"side": "a", "winner": "a"}, 200)["status"] == "disputed"
    assert cast.standings() == []
    settled = cast.organiser.post(f"{path}confirm/", {"winner": "a"}, 200)
    assert (settled["status"], settled["dispute"]) == ("finished", None)


def test_a_match_in_play_cannot_be_confirmed(cast):
    path = f"matches/{cast.match()['id']}/confirm/"
    assert cast.scorer.refused("POST", path, {"side": "a", "winner": None})[:2] == (409, "result_changed")
