"""The referee's route. The rules themselves are tested in tests/scoring."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from avinas_club.api.referee import RECORD_EXAMPLE
from scoring.cards import Record
from tests.cast import Api
from tests.scoring.cards.tables import EVERY_TABLE_AND_PACK, SWEEP, SWEEP_PLAYS, random_game

SWEPT = {"dealer": "a1", "deal": SWEEP, "plays": SWEEP_PLAYS.replace("|", "").split()}
REVOKE = RECORD_EXAMPLE | {"plays": ["QC", "AC"]}

pytestmark = pytest.mark.django_db


def refereed(record):
    return Api().post("referee/", record, 200)


def test_a_sevens_hand_is_refereed_without_a_token_or_the_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        answer = refereed(SWEPT | {"knock": "knock"})
    assert answer["hand"] == {
        "kind": "sevens",
        "declarer": "a1",
        "sevens": 1,
        "knock": "knock",
        "won": True,
        "declarer_points": 120,
        "defender_points": 0,
        "trump": "H",
    }
    assert [trick["points"] for trick in answer["tricks"]] == [15, 15, 3, 36, 33, 14, 2, 2]


def test_the_example_in_the_manual_is_what_the_route_does():
    page = (Path(__file__).parents[3] / "docs" / "referee.md").read_text(encoding="utf-8")
    request, answer, refusal = map(json.loads, re.findall(r"```json\n(.*?)```", page, re.DOTALL))
    assert refereed(request) == answer
    assert Api().post("referee/", request | {"plays": ["QC", "AC"]}, 400) == refusal


def test_cards_may_be_written_in_any_case_and_with_10():
    text = json.dumps({"deal": SWEEP, "plays": SWEPT["plays"]}).replace('"T', '"10').lower()
    assert refereed(SWEPT | json.loads(text)) == refereed(SWEPT)


def test_a_passed_hand_and_a_false_bid_need_no_plays():
    dealt = {"dealer": "b2", "deal": RECORD_EXAMPLE["deal"]}
    assert refereed(dealt | {"calls": ["pass"] * 4})["hand"] == {"kind": "passed"}
    assert refereed(dealt | {"calls": [8, "pass", "pass", "pass"], "trump": "S"})["hand"]["false_bid"]


@pytest.mark.parametrize(("seating", "rules"), EVERY_TABLE_AND_PACK.values(), ids=EVERY_TABLE_AND_PACK)
def test_the_hand_is_ready_to_submit(seating, rules):
    random = Random(1)
    records = [Record.of(random_game(random, seating, rules)).as_dict() for _ in range(6)]
    hands = [refereed(record)["hand"] for record in records]
    table = {name: records[0][name] for name in ("players", "rules")}
    assert len(Api().post("score/", {"hands": hands, **table}, 200)["hands"]) == 6


def test_a_revoke_is_named_in_the_readers_language():
    assert Api(**{"Accept-Language": "lt"}).post("referee/", REVOKE, 400)["errors"] == [
        {
            "code": "revoke",
            "attr": "plays.1",
            "detail": "1 kirtis: b1 padėjo AC, bet į pirmus du kirčius privalo dėti kozirį: QS AS.",
        }
    ]


@pytest.mark.parametrize(
    ("change", "code", "attr"),
    [
        ({"plays": ["QC", 7]}, "invalid", "plays.1"),
        ({"plays": [["QC"]]}, "invalid", "plays.0"),
        ({"plays": [None]}, "null", "plays.0"),
        ({"plays": ["Q\0\ud800"]}, "not_a_card", "plays.0"),
        ({"plays": "QC AS"}, "not_a_list", "plays"),
        ({"plays": ["QC"] * 5000}, "max_length", "plays"),
        ({"plays": []}, "stops_too_soon", "plays"),
        ({"calls": [True]}, "invalid", "calls.0"),
        ({"calls": ["7"]}, "invalid", "calls.0"),
        ({"calls": [7.0]}, "invalid", "calls.0"),
        ({"calls": [10**30]}, "impossible_bid", "calls.0"),
        ({"calls": [7, 7]}, "call_out_of_order", "calls.1"),
        ({"knock": "knock"}, "knock_without_seven", "knock"),
        ({"dealer": "a"}, "invalid_choice", "dealer"),
        ({"deal": []}, "invalid", "deal"),
        ({"deal": SWEEP | {"c1": []}}, "unknown_field", "deal.c1"),
        ({"deal": SWEEP | {"b2": SWEEP["a1"]}}, "card_twice", "deal.b2.0"),
        ({"players": {"a": 1, "b": 1}}, "no_such_seat", "dealer"),
        ({"rules": {"pack": 36}}, "wrong_card_count", "deal.a1"),
        ({"tricks": []}, "unknown_field", "tricks"),
    ],
)
def test_bad_input_names_its_place(change, code, attr):
    assert Api().refused("POST", "referee/", RECORD_EXAMPLE | change) == (400, code, attr)
