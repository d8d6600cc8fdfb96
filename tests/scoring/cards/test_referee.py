"""Hands worked out from the rules, one rule at a time."""

from dataclasses import replace

import pytest

from scoring.cards import Deal, Game, Record, Trick, referee
from scoring.hands import Hand
from scoring.rules import HouseRules
from scoring.sheet import score
from tests.scoring.cards.tables import (
    AUCTION,
    AUCTION_PLAYS,
    SWEEP,
    SWEEP_PLAYS,
    cards_of,
    changed,
    cut,
    record,
)
from tests.scoring.notation import A_ALONE, B_ALONE, TWO_PLAYERS, refused

AT_61 = HouseRules(auction_stop="at_61")
SWEPT = record(SWEEP, SWEEP_PLAYS)
BID_SEVEN = record(AUCTION, AUCTION_PLAYS, calls=(7, "pass", "pass", "pass"), trump="S")
# a1 is left with the 8 of clubs, and loses the last trick, which holds no points.
ALL_BUT_ONE = record(
    cards_of(
        a1="QC QS QH 7H QD JC JS 8C",
        b1="JD AH 7C AC TC KC 9C JH",
        a2="TH KH 7S AS TS KS 9S 8S",
        b2="9H 8H 7D AD TD KD 9D 8D",
    ),
    "QC JD TH 9H | 7H AH KH 8H | QS JH 7S 7D | QH AC AS AD | "
    "QD TC TS TD | JC KC KS KD | JS 7C 9S 9D | 8C 9C 8S 8D",
)


def test_a_sevens_hand():
    game = referee(SWEPT)
    assert game.hand() == Hand(
        "sevens", "a1", 1, "none", True, declarer_points=120, defender_points=0, trump="H"
    )
    assert game.tricks[0] == Trick("a1", ("QC", "JD", "TH", "9H"), "a1", 15, "H")
    assert len(game.tricks) == 8


@pytest.mark.parametrize("knock", ["knock", "counter"])
def test_a_knock_is_won_with_every_trick(knock):
    hand = referee(replace(SWEPT, knock=knock)).hand()
    assert (hand.knock, hand.won) == (knock, True)


def test_a_trick_without_points_defeats_a_knock():
    hand = referee(replace(ALL_BUT_ONE, knock="knock")).hand()
    assert (hand.won, hand.declarer_points) == (False, 120)
    assert score([hand]).rams == (4, 0)
    assert referee(ALL_BUT_ONE).hand().won


def test_a_trick_without_points_still_leaves_no_points():
    dealt = ALL_BUT_ONE.deal | cards_of(a1="7H QS QH QC QD JC JS 8C")
    game = referee(replace(ALL_BUT_ONE, deal=dealt, calls=(7, "pass", "pass", "pass"), trump="H"))
    assert (game.tricks[-1].winner, game.hand().margin) == ("b1", "no_points")


def test_a_knocked_hand_may_stop_once_the_defenders_have_a_trick():
    plays = "QC JD TH 9H | 7H AH KH 8H | 8C AC 7S 7D"
    hand = referee(record(ALL_BUT_ONE.deal, plays, knock="counter")).hand()
    assert (hand.won, hand.declarer_points, hand.defender_points) == (False, 30, 11)


@pytest.mark.parametrize(
    ("played", "words"),
    [
        (cut(SWEPT, 28), "every trick is played"),
        (cut(SWEPT, 0), "every trick is played"),
        (cut(SWEPT, 31), "b2 must play"),
        (cut(replace(SWEPT, rules=AT_61), 28), "every trick is played"),
        (cut(replace(SWEPT, knock="knock"), 28), "until the defenders have a trick"),
        (cut(BID_SEVEN, 0), "first trick"),
        (cut(BID_SEVEN, 6), "a2 must play"),
        (cut(replace(BID_SEVEN, rules=AT_61), 17), "b1 must play"),
    ],
)
def test_a_hand_that_stops_too_soon(played, words):
    with refused("plays", "stops_too_soon", words):
        referee(played)


def test_the_example_hand_may_bid_seven_in_spades():
    assert sorted(AUCTION["a1"]) == sorted(["QC", "QH", "JC", "JD", "7S", "TS", "KS", "7H"])
    assert referee(BID_SEVEN).hand() == Hand(
        "auction",
        "a1",
        won=True,
        margin="no_points",
        declarer_points=105,
        defender_points=0,
        bid=7,
        trump="S",
    )


@pytest.mark.parametrize(
    ("bid", "trump", "false"),
    [(7, "S", False), (2, "S", False), (8, "S", True), (5, "H", False), (6, "H", True)],
)
def test_a_bid_is_false_when_fewer_trumps_are_held_in_the_suit_named(bid, trump, false):
    hand = referee(record(AUCTION, "QC QS JS JH", calls=(bid, "pass", "pass", "pass"), trump=trump)).hand()
    assert (hand == Hand("auction", "a1", false_bid=True, bid=bid, trump=trump)) is false


def test_a_false_bid_needs_no_play():
    assert referee(record(AUCTION, calls=(8, "pass", "pass", "pass"), trump="S")).hand().false_bid


@pytest.mark.parametrize("rules", [HouseRules(), AT_61])
def test_declarers_who_stop_short_of_61_lose_even_when_ahead(rules):
    hand = referee(cut(replace(BID_SEVEN, rules=rules), 12)).hand()
    assert (hand.won, hand.margin, hand.declarer_points, hand.defender_points) == (False, "normal", 49, 0)


def test_at_61_the_referee_stops_counting_but_still_checks():
    game = referee(replace(BID_SEVEN, rules=AT_61))
    assert (game.hand().declarer_points, len(game.tricks), len(game.uncounted_tricks)) == (81, 4, 2)
    with refused("plays.21", "card_not_held"):
        referee(changed(replace(BID_SEVEN, rules=AT_61), 21, "AH"))


@pytest.mark.parametrize(
    ("calls", "declarer", "bid"),
    [
        (("pass", "pass", "pass", 1), "b2", 1),
        ((1, 2, "pass", "pass"), "b1", 2),
        ((1, 2, "pass", "pass", "pass"), "b1", 2),
        ((1, 2, "pass", "pass", 3), "a1", 3),
        (("pass", 1, 2, 3, 4, "pass", 5), "b2", 5),
    ],
)
def test_the_auction_goes_round_and_closing_passes_may_be_left_out(calls, declarer, bid):
    game = Game(Deal(AUCTION, dealer="b2"))
    for call in calls:
        game.call(call)
    while game.phase == "auction":
        game.call("pass")
    game.name_trumps("D")
    for _ in range(4):
        game.play(game.legal_cards()[0])
    hand = referee(replace(Record.of(game), calls=calls)).hand()
    assert (hand.declarer, hand.bid) == (declarer, bid)


def test_a_passed_hand():
    game = referee(record(AUCTION, calls=("pass",) * 4))
    assert (game.hand(), game.tricks, game.legal_calls(), game.false_bid) == (Hand("passed"), [], [], False)


def test_the_dummy_does_not_call():
    assert Game(Deal(AUCTION, B_ALONE, dealer="a2")).turn == "a1"
    played = record(AUCTION, calls=("pass", "pass", 8), trump="D", seating=A_ALONE)
    assert referee(played).hand().declarer == "b2"
    assert referee(record(AUCTION, calls=("pass",) * 3, seating=B_ALONE)).hand() == Hand("passed")


@pytest.mark.parametrize(
    ("played", "field", "code"),
    [
        (replace(BID_SEVEN, calls=()), "calls", "auction_unfinished"),
        (replace(BID_SEVEN, calls=(7, "pass", "pass")), "calls", "auction_unfinished"),
        (replace(BID_SEVEN, calls=(5, 5, "pass", "pass")), "calls.1", "call_out_of_order"),
        (replace(BID_SEVEN, calls=(7, "pass", "pass", "pass", 8)), "calls.4", "call_out_of_order"),
        (replace(BID_SEVEN, calls=(9,)), "calls.0", "impossible_bid"),
        (replace(BID_SEVEN, calls=("pass", 0)), "calls.1", "impossible_bid"),
        (replace(BID_SEVEN, trump=None), "trump", "required"),
        (replace(BID_SEVEN, trump="X"), "trump", "invalid_choice"),
        (replace(BID_SEVEN, knock="knock"), "knock", "knock_without_seven"),
        (replace(BID_SEVEN, calls=("pass",) * 4), "trump", "no_auction"),
        (replace(BID_SEVEN, calls=("pass",) * 4, trump=None), "plays.0", "hand_over"),
        (replace(SWEPT, calls=(5,)), "calls", "no_auction"),
        (replace(SWEPT, trump="H"), "trump", "no_auction"),
        (replace(SWEPT, knock="loud"), "knock", "invalid_choice"),
        (changed(SWEPT, 32, "QC"), "plays.32", "hand_over"),
        (changed(SWEPT, 4, "QC"), "plays.4", "card_twice"),
        (changed(SWEPT, 1, "TH"), "plays.1", "card_not_held"),
        (changed(SWEPT, 1, "6H"), "plays.1", "card_not_held"),
        (changed(SWEPT, 1, "joker"), "plays.1", "not_a_card"),
    ],
)
def test_a_record_that_cannot_be(played, field, code):
    with refused(field, code):
        referee(played)


@pytest.mark.parametrize(
    ("played", "index", "card", "words"),
    [
        (ALL_BUT_ONE, 0, "8C", "Trick 1: a1 played 8C, but must play a trump in the first two tricks"),
        (SWEPT, 5, "AC", "Trick 2: b1 played AC, but must play a trump in the first two tricks: AH."),
        (ALL_BUT_ONE, 9, "AC", "Trick 3: b1 played AC, but must follow suit with a trump: JH."),
        (
            changed(ALL_BUT_ONE, 8, "8C"),
            9,
            "JH",
            "Trick 3: b1 played JH, but must follow suit: 7C AC TC KC 9C.",
        ),
        (
            replace(SWEPT, seating=A_ALONE),
            2,
            "KH",
            "Trick 1: a2 played KH, but the dummy must play in the order dealt: TH.",
        ),
    ],
)
def test_a_revoke_names_the_trick_the_seat_and_the_duty(played, index, card, words):
    with refused(f"plays.{index}", "revoke", words):
        referee(changed(played, index, card))


def test_trumps_are_due_in_the_second_trick_even_to_a_plain_lead():
    dealt = cards_of(
        a1="QS QH QD 7H JC JS JH 8D",
        b1="QC 7C 7S AC TC KC 9C AS",
        a2="TH KH JD AH TS KS 9S 8H",
        b2="9H 8S 7D AD TD KD 9D 8C",
    )
    game = Game(Deal(dealt))
    for card in ("QS", "QC", "TH", "9H", "AC"):
        game.play(card)
    assert game.legal_cards() == ["KH", "JD", "AH", "8H"]
    game.play("8H")
    assert "8C" in game.held["b2"]
    assert game.legal_cards() == game.held["b2"]


def test_the_dummy_has_no_duty_but_its_order():
    game = Game(Deal(SWEEP | cards_of(a2="AS KH 7S TH TS KS 9S 8S"), A_ALONE))
    game.play("QC")
    game.play("JD")
    assert game.legal_cards() == ["AS"]


def test_a_refused_move_changes_nothing():
    game = Game(Deal(AUCTION, dealer="b2"))
    assert (game.legal_cards(), game.can_stop) == ([], False)
    with refused("plays.0", "play_out_of_order"):
        game.play("QC")
    game.call(7)
    assert game.legal_calls() == ["pass", 8]
    with refused("calls.1", "call_out_of_order", "b1 must pass or bid more than 7"):
        game.call(6)
    for _ in range(3):
        game.call("pass")
    game.name_trumps("S")
    with refused("plays.0", "revoke"):
        game.play("7H")
    for card in BID_SEVEN.plays:
        game.play(card.lower())
    assert Record.of(game).as_dict() == BID_SEVEN.as_dict()


def test_each_side_knocks_once_and_before_the_lead():
    game = Game(Deal(SWEEP))
    game.knock()
    with refused("knock", "knock_out_of_order"):
        game.knock()
    game.play("QC")
    with refused("knock", "knock_out_of_order"):
        game.knock("counter")


def two_players(first, second):
    return Game(Deal({seat: first[seat] + second[seat] for seat in first}, TWO_PLAYERS, "a1"))


SHOWS_HEARTS = cards_of(a1="QC QS QH 7H QD JC JS JH", b1="JD AH 7C AC TC KC 9C 8C")
SHOWS_NONE = cards_of(a1="TH KH 7S AS TS KS 9S 8S", b1="9H 8H 7D AD TD KD 9D 8D")
SHOWS_DIAMONDS = SHOWS_NONE | cards_of(b1="9H 8H 8D AD TD KD 9D 7D")


def play_on(game, count):
    for _ in range(count):
        game.play(game.legal_cards()[0])


@pytest.mark.parametrize("batches", [(SHOWS_HEARTS, SHOWS_NONE), (SHOWS_NONE, SHOWS_HEARTS)])
def test_two_players_begin_with_the_batches_that_show_a_seven(batches):
    game = two_players(*batches)
    assert game.held == SHOWS_HEARTS
    with refused("plays.0", "card_not_held"):
        game.play("TH")
    play_on(game, 16)
    assert (game.turn, game.ranking.trump, game.can_stop) == ("a1", "H", False)
    assert game.legal_cards() == SHOWS_NONE["a1"]
    play_on(game, 16)
    assert (len(game.tricks), game.hand().sevens) == (16, 1)


def test_a_seven_in_the_later_batches_changes_trumps_and_not_the_declarer():
    game = two_players(SHOWS_HEARTS, SHOWS_DIAMONDS)
    play_on(game, 32)
    assert [trick.trump for trick in game.tricks] == ["H"] * 8 + ["D"] * 8
    assert game.tricks[10] == Trick("a1", ("7S", "8D"), "b1", 0, "D")
    assert (game.hand().declarer, game.hand().sevens, game.hand().trump) == ("a1", 2, "H")


def test_two_players_bid_on_their_second_batches():
    game = two_players(SHOWS_NONE, SHOWS_HEARTS | cards_of(a1="7H QS QH QC QD JC JS JH"))
    game.call("pass")
    game.call(8)
    game.name_trumps("H")
    assert (game.declarer, game.false_bid, game.legal_cards()[0]) == ("a1", False, "7H")
