from collections import Counter
from random import Random

import pytest

from scoring.cards import ComputerPlayer, Deal, Game, play_hand, play_match, referee
from scoring.rules import HouseRules
from scoring.seats import SEATS
from scoring.sheet import score
from tests.scoring.cards.tables import AUCTION, EVERY_TABLE_AND_PACK, SWEEP, cards_of
from tests.scoring.notation import A_ALONE


@pytest.mark.parametrize("error_rate", [0, 1])
@pytest.mark.parametrize(("seating", "rules"), EVERY_TABLE_AND_PACK.values(), ids=EVERY_TABLE_AND_PACK)
def test_it_plays_a_lawful_match_to_its_end(seating, rules, error_rate):
    played = play_match(Random(1), seating, "b1", rules, dict.fromkeys(SEATS, ComputerPlayer(error_rate)))
    sheet = score([hand for hand, _ in played], seating, "b1", rules)
    assert sheet.outcome
    for line, (hand, record) in zip(sheet.lines, played, strict=True):
        assert (line.counted, line.dealer, hand.false_bid) == (True, record.dealer, None)
        assert referee(record).hand() == hand


def test_a_seed_gives_the_same_match():
    assert play_match(Random(5)) == play_match(Random(5)) != play_match(Random(6))


def test_the_side_that_errs_less_takes_more_points():
    def points_against(error_rate):
        players = {seat: ComputerPlayer(0 if seat[0] == "a" else error_rate) for seat in SEATS}
        deals, random = Random(1), Random(2)
        games = [play_hand(Deal.shuffled(deals, dealer=SEATS[n % 4]), random, players) for n in range(400)]
        return sum(game.points.a for game in games) / sum(sum(game.points) for game in games)

    assert 0.45 < points_against(0) < points_against(0.5) < points_against(1)


def test_its_sheets_have_hands_of_every_sort():
    random = Random(3)
    hands = [play_hand(Deal.shuffled(random), random).hand() for _ in range(1500)]
    assert {hand.kind for hand in hands} == {"sevens", "auction", "passed"}
    assert {hand.margin for hand in hands} == {None, "normal", "under_31", "no_points"}
    knocks = Counter(hand.knock for hand in hands)
    assert 0 < knocks["counter"] + knocks["knock"] < knocks["none"] / 10
    assert 0.55 < sum(bool(hand.won) for hand in hands) / len(hands) < 0.8


def test_it_knocks_on_a_sure_hand_and_bids_what_it_holds():
    careful = dict.fromkeys(SEATS, ComputerPlayer(0))
    hand = play_hand(Deal(SWEEP), Random(1), careful).hand()
    assert (hand.knock, hand.won) == ("knock", True)
    game = play_hand(Deal(AUCTION, dealer="b2", rules=HouseRules(auction_stop="at_61")), Random(1), careful)
    assert (game.declarer, game.hand().bid, game.trump, game.uncounted_tricks) == ("a1", 7, "S", [])


def test_it_answers_a_knock_when_it_holds_the_highest_trump():
    for swap, answers in (
        ({}, False),
        (cards_of(a1="JD QS QH 7H QD JC JS JH", b1="QC AH 7C AC TC KC 9C 8C"), True),
    ):
        game = Game(Deal(SWEEP | swap))
        game.knock()
        assert ComputerPlayer(0).knocks(game, "b1", Random(1)) is answers


def test_it_does_not_look_at_other_players_cards():
    random, player = Random(4), ComputerPlayer(0)
    for _ in range(30):
        deal = Deal.shuffled(random, A_ALONE)
        game = Game(deal)
        while game.phase == "play":
            held, game.held = game.held, {s: c if s == game.turn else None for s, c in game.held.items()}
            game.deal = None
            card = player.choose_card(game, random)
            game.held, game.deal = held, deal
            game.play(card)


@pytest.mark.parametrize("error_rate", [-0.1, 1.1, float("nan")])
def test_the_dial_runs_from_0_to_1(error_rate):
    with pytest.raises(ValueError, match="error_rate"):
        ComputerPlayer(error_rate)
