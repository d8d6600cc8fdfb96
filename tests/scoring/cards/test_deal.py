from fractions import Fraction
from math import comb, sqrt
from random import Random

import pytest

from scoring.cards import Deal, Game
from scoring.cards.pack import PACKS, POINTS, RANKINGS, TRUMPS, read_cards
from scoring.rules import HouseRules
from tests.scoring.cards.tables import AUCTION, EVERY_TABLE_AND_PACK, SWEEP, cards_of, trumps_in
from tests.scoring.notation import A_ALONE, TWO_PLAYERS, refused

FOUR_SEVENS = cards_of(
    a1="QC QS QH 7H QD JC JS JH",
    b1="JD AH 8C AC TC KC 9C 7C",
    a2="TH KH 8S AS TS KS 9S 7S",
    b2="9H 8H AD 7D TD KD 9D 8D",
)


@pytest.mark.parametrize("size", [32, 36])
def test_a_pack_has_different_cards_worth_120_points(size):
    assert len(set(PACKS[size])) == size
    assert sum(POINTS[card] for card in PACKS[size]) == 120
    assert [POINTS[rank + "H"] for rank in "ATKQJ9876"] == [11, 10, 4, 3, 2, 0, 0, 0, 0]


@pytest.mark.parametrize("trump", "CSHD")
def test_the_order_of_trumps_and_of_plain_suits(trump):
    ranking = RANKINGS[trump]
    assert ranking.in_order(ranking.of_suit(TRUMPS, PACKS[36])) == trumps_in(trump)
    for suit in set("CSHD") - {trump}:
        assert ranking.in_order(ranking.of_suit(suit, PACKS[36])) == [rank + suit for rank in "ATK9876"]


@pytest.mark.parametrize(
    ("trick", "best"),
    [("9C AS AD 8C", "9C"), ("AC TC 8H KC", "8H"), ("AH JD QS 7H", "7H"), ("7H QC", "QC"), ("7C 6C", "7C")],
)
def test_the_highest_trump_wins_or_else_the_highest_of_the_suit_led(trick, best):
    assert RANKINGS["H"].best(trick.split()) == best


def test_cards_are_read_in_any_case_and_with_10_for_t():
    assert read_cards(["10h", "10H", "th", "qC", "Qc"], "plays") == ("TH", "TH", "TH", "QC", "QC")


@pytest.mark.parametrize("text", ["", "Q", "CQ", "5C", "1C", "QC ", "Qſ", "Q♣", "100C"])
def test_anything_else_is_not_a_card(text):
    with refused("plays.1", "not_a_card"):
        read_cards(["QC", text], "plays")


@pytest.mark.parametrize(
    ("dealer", "declarer", "trump"),
    [("a1", "a2", "S"), ("b1", "b1", "C"), ("a2", "a2", "S"), ("b2", "a2", "S")],
)
def test_the_last_seven_dealt_sets_trumps_and_its_holder_leads(dealer, declarer, trump):
    game = Game(Deal(FOUR_SEVENS, dealer=dealer))
    assert (game.deal.sevens, game.declarer, game.turn, game.trump) == (4, declarer, declarer, trump)


def test_the_dummy_declares_on_a_seven():
    assert Game(Deal(FOUR_SEVENS, A_ALONE)).declarer == "a2"


def test_the_ninth_card_is_never_shown():
    dealt = {seat: [*cards, "6" + suit] for (seat, cards), suit in zip(SWEEP.items(), "CSHD", strict=True)}
    assert Deal(dealt, rules=HouseRules(pack=36)).sevens == 1
    dealt["a1"][3], dealt["a1"][8] = dealt["a1"][8], dealt["a1"][3]
    assert Deal(dealt, rules=HouseRules(pack=36)).sevens == 0


@pytest.mark.parametrize("table", ["four-32", "two-32", "four-36"])
def test_how_often_no_seven_shows(table):
    seating, rules = EVERY_TABLE_AND_PACK[table]
    share = Fraction(comb(rules.pack - 4, 8), comb(rules.pack, 8))
    assert rules.pack == 36 or share == Fraction(5313, 17980)
    random, deals = Random(7), 10_000
    seen = sum(not Deal.shuffled(random, seating, rules=rules).sevens for _ in range(deals))
    assert abs(seen / deals - share) < 3 * sqrt(share * (1 - share) / deals)


@pytest.mark.parametrize(
    ("change", "field", "code", "words"),
    [
        ({"b1": ["QC", *AUCTION["b1"][1:]]}, "deal.b1.0", "card_twice", ["QC is dealt twice", "QS"]),
        ({"b1": AUCTION["b1"][1:]}, "deal.b1", "wrong_card_count", ["8, not 7"]),
        ({"b2": [*AUCTION["b2"], "QC"]}, "deal.b2", "wrong_card_count", ["8, not 9"]),
        ({"a2": [*AUCTION["a2"][:7], "6S"]}, "deal.a2.7", "not_in_pack", ["6S"]),
        ({"a2": [*AUCTION["a2"][:7], "ZZ"]}, "deal.a2.7", "not_a_card", []),
        ({"c1": []}, "deal.c1", "no_such_seat", []),
    ],
)
def test_a_deal_that_cannot_be(change, field, code, words):
    with refused(field, code, *words):
        Deal(AUCTION | change)


def test_every_seat_of_the_table_is_dealt_to_and_no_other():
    with refused("deal.b2", "wrong_card_count"):
        Deal({seat: AUCTION[seat] for seat in ("a1", "b1", "a2")})
    with refused("deal.a2", "no_such_seat"):
        Deal(AUCTION, TWO_PLAYERS)
    with refused("dealer", "no_such_seat"):
        Deal.shuffled(Random(1), TWO_PLAYERS, "b2")
