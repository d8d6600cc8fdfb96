import json

import pytest

from tests.cast import CAT_FOR_B, PASSED, Api, auction, sevens
from tests.services import ROOT

PUBLISHED = json.loads((ROOT / "tests/scoring/published_sheets.json").read_text("utf-8"))


def score(hands, language="en", **more):
    return Api(**{"Accept-Language": language}).post("score/", {"hands": hands, **more}, 200)


@pytest.mark.parametrize("case", PUBLISHED, ids=lambda case: case["name"])
def test_published_sheets(case):
    sheet = score(case["hands"])
    assert {name: sheet[name] for name in case["expect"]} == case["expect"]


def test_a_sheet_has_the_documented_shape():
    assert score([{"kind": "sevens", "declarer": "a2", "sevens": 2, "declarer_points": 74}]) == {
        "rams": {"a": 0, "b": 2},
        "rams_struck": {"a": 0, "b": 0},
        "marks": {"a": 0, "b": 0},
        "next_dealer": "b1",
        "leader": "a",
        "outcome": None,
        "explanation": None,
        "hands": [
            {
                "number": 1,
                "dealer": "a1",
                "counted": True,
                "kind": "sevens",
                "declarer": "a2",
                "sevens": 2,
                "knock": "none",
                "won": True,
                "declarer_points": 74,
                "penalty": {"side": "b", "rams": 2, "marks": 0},
                "factors": [{"name": "sevens", "value": 2}],
                "struck": 0,
                "explanation": "Won with 2 sevens shown: 2 rams.",
            }
        ],
    }


def test_hands_after_the_end_change_nothing():
    sheet = score([*CAT_FOR_B, sevens(), PASSED], rules={"stake_fixed": "1.5"})
    assert [hand["counted"] for hand in sheet["hands"]] == [True, True, False, False]
    assert sheet["outcome"] == {"winner": "a", "reason": "cat", "stake": "1.50"}
    assert (sheet["rams"], sheet["next_dealer"]) == ({"a": 0, "b": 0}, None)


@pytest.mark.parametrize(
    ("hand", "english", "lithuanian"),
    [
        (sevens(), "Won with 1 seven shown: 1 ram.", "Laimėta, atversta 1 septynakė: 1 avinas."),
        (
            sevens("b", 4, False, knock="counter"),
            "Lost with 4 sevens shown (counter-knock ×4, declarers lost ×2, with the dummy ×2): 64 rams.",
            "Pralaimėta, atverstos 4 septynakės (atbaldyta ×4, pralaimėjo puolantieji ×2, su Joneliu ×2): 64 avinai.",
        ),
        (
            auction("b", False, "no_points"),
            "Auction lost with no points (declarers lost ×2, with the dummy ×2): 12 marks.",
            "Po varžymosi pralaimėta be akių (pralaimėjo puolantieji ×2, su Joneliu ×2): 12 raštų.",
        ),
        (
            {"kind": "auction", "declarer": "a", "false_bid": True},
            "False bid: 6 rams.",
            "Neteisingas skelbimas: 6 avinai.",
        ),
    ],
)
def test_every_factor_is_explained_in_both_languages(hand, english, lithuanian):
    for language, expected in (("en", english), ("lt", lithuanian)):
        assert score([hand], language, players={"a": 2, "b": 1})["hands"][0]["explanation"] == expected


def test_the_penalties_of_a_match_are_those_that_its_sheet_writes(cast):
    sides = {"a": cast.players[:1], "b": cast.players[1:3]}
    match = cast.match(sides=sides, rules={"false_bid": "match"})
    values = cast.viewer.get(f"matches/{match['id']}/penalties/")["results"]
    assert len(values) == 63
    for value in values:
        sheet = score([value["hand"]], players={"a": 1, "b": 2}, rules={"false_bid": "match"})
        assert sheet["hands"][0]["penalty"] == value["penalty"]
        assert (value["loses_match"] is not None) == ((sheet["outcome"] or {}).get("reason") == "false_bid")
