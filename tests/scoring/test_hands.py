"""Which reports are accepted, and every impossible result."""

from itertools import product

import pytest

from scoring.errors import RuleError
from scoring.hands import MARGINS, Hand, result_of
from scoring.rules import HouseRules
from scoring.seats import Seating
from tests.scoring.notation import A_ALONE, B_ALONE, TWO_PLAYERS, refused

SEVENS = {"kind": "sevens", "declarer": "a1", "sevens": 1}
KNOCKED = SEVENS | {"knock": "knock"}
AUCTION = {"kind": "auction", "declarer": "a1"}
WON_AUCTION = AUCTION | {"won": True, "margin": "normal"}
FOUR = Seating()


def result(fields, seating=FOUR, **rules):
    return result_of(Hand(**fields), seating, HouseRules(**rules))


def points(declarers, defenders=None):
    return {"declarer_points": declarers, "defender_points": defenders}


@pytest.mark.parametrize(
    ("fields", "field", "code"),
    [
        (SEVENS | points(1), "declarer_points", "impossible_points"),
        (SEVENS | points(119), "declarer_points", "impossible_points"),
        (SEVENS | points(None, 1), "defender_points", "impossible_points"),
        (SEVENS | points(None, 119), "defender_points", "impossible_points"),
        (SEVENS | points(121), "declarer_points", "impossible_points"),
        (SEVENS | points(-2), "declarer_points", "impossible_points"),
        (SEVENS | points(70, 40), "defender_points", "impossible_points"),
        (AUCTION | points(70, 49), "defender_points", "impossible_points"),
        (AUCTION | points(70, 51), "defender_points", "impossible_points"),
        (KNOCKED | {"won": True} | points(118), "declarer_points", "impossible_points"),
        (KNOCKED | {"won": True} | points(None, 2), "defender_points", "impossible_points"),
        (SEVENS | {"won": True} | points(60), "won", "contradicts_points"),
        (SEVENS | {"won": False} | points(None, 59), "won", "contradicts_points"),
        (AUCTION | {"won": True} | points(60, 0), "won", "contradicts_points"),
        (AUCTION | {"won": False} | points(61, 0), "won", "contradicts_points"),
        (WON_AUCTION | points(None, 60), "won", "contradicts_points"),
        (WON_AUCTION | points(61, 30), "margin", "contradicts_points"),
        (WON_AUCTION | points(90), "margin", "contradicts_points"),
        (AUCTION | {"margin": "no_points"} | points(2), "margin", "contradicts_points"),
        (SEVENS, "won", "required"),
        (KNOCKED | points(120), "won", "required"),
        (AUCTION, "won", "required"),
        (AUCTION | {"false_bid": False}, "won", "required"),
        (AUCTION | points(None, 70), "won", "required"),
        (AUCTION | {"won": True}, "margin", "required"),
        (AUCTION | points(61), "margin", "required"),
        (AUCTION | {"won": True} | points(None, 20), "margin", "required"),
        ({"kind": "sevens", "sevens": 1, "won": True}, "declarer", "required"),
        (SEVENS | {"sevens": None, "won": True}, "sevens", "required"),
        (SEVENS | {"sevens": 0, "won": True}, "sevens", "impossible_sevens"),
        (SEVENS | {"sevens": 5, "won": True}, "sevens", "impossible_sevens"),
        (WON_AUCTION | {"bid": 0}, "bid", "impossible_bid"),
        (WON_AUCTION | {"bid": 9}, "bid", "impossible_bid"),
        (WON_AUCTION | {"false_bid": True}, "won", "not_with_false_bid"),
        (AUCTION | {"false_bid": True} | points(0), "declarer_points", "not_with_false_bid"),
        (WON_AUCTION | {"declarer": "c1"}, "declarer", "no_such_seat"),
        (WON_AUCTION | {"margin": "wide"}, "margin", "invalid_choice"),
        (WON_AUCTION | {"trump": "X"}, "trump", "invalid_choice"),
        (KNOCKED | {"knock": "twice"}, "knock", "invalid_choice"),
        ({"kind": "misere"}, "kind", "invalid_choice"),
    ],
)
def test_an_impossible_or_incomplete_result(fields, field, code):
    with refused(field, code):
        result(fields)


@pytest.mark.parametrize(
    ("fields", "foreign"),
    [
        (SEVENS | {"won": True}, {"margin": "normal", "false_bid": True, "bid": 5}),
        (WON_AUCTION, {"sevens": 1, "knock": "none"}),
        ({"kind": "passed"}, {"declarer": "a", "won": False, "trump": "H", "declarer_points": 0}),
    ],
)
def test_a_field_that_the_kind_of_hand_does_not_have(fields, foreign):
    for name, value in foreign.items():
        with refused(name, "not_in_kind"):
            result(fields | {name: value})


def test_the_dummy_declares_on_a_seven_but_never_in_an_auction():
    for seating, dummy in ((A_ALONE, "a2"), (B_ALONE, "b2")):
        assert result(SEVENS | {"declarer": dummy, "won": True}, seating).declarers == dummy[0]
        with refused("declarer", "dummy_declares"):
            result(WON_AUCTION | {"declarer": dummy}, seating)


def test_two_players_have_no_second_seats():
    with refused("declarer", "no_such_seat"):
        result(WON_AUCTION | {"declarer": "b2"}, TWO_PLAYERS)


def test_the_larger_pack_allows_a_bid_of_nine():
    assert result(WON_AUCTION | {"bid": 9}, pack=36).won
    with refused("bid", "impossible_bid"):
        result(WON_AUCTION | {"bid": 10}, pack=36)


@pytest.mark.parametrize("taken", [points(120, 0), points(0, 0), points(30, 11), {}])
def test_a_knock_can_be_lost_on_any_points(taken):
    assert not result(KNOCKED | {"won": False} | taken).won


def test_an_auction_report_is_accepted_exactly_when_some_hand_fits_it():
    totals = [n for n in range(121) if n not in (1, 119)]
    endings = [(d, f) for d, f in product(totals, totals) if d + f in totals]
    reports = set()
    for declarers, defenders in endings:
        won = declarers > 60
        losers = defenders if won else declarers
        margin = "normal" if losers > 30 else "under_31" if losers else "no_points"
        reports |= set(product([won], [margin], (declarers, None), (defenders, None)))
    edges = [None, 0, 1, 2, 3, 29, 30, 31, 32, 58, 59, 60, 61, 62, 88, 89, 90, 117, 118, 119, 120]
    for report in product((True, False), MARGINS, edges, edges):
        won, margin, *taken = report
        try:
            accepted = bool(result(AUCTION | {"won": won, "margin": margin} | points(*taken)))
        except RuleError:
            accepted = False
        assert accepted == (report in reports), report


def test_a_hand_as_a_dict_has_only_what_was_given():
    assert Hand("sevens", "a", 1, won=False).as_dict() == SEVENS | {"declarer": "a", "won": False}
