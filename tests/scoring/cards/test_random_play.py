"""Seeded random legal play at every table and with both packs."""

import json
from dataclasses import replace
from random import Random

import pytest

from scoring.cards import Game, Record, referee
from scoring.cards.pack import PACKS
from scoring.sheet import score
from tests.scoring.cards.tables import EVERY_TABLE_AND_PACK, changed, cut, plain_replay, random_game
from tests.scoring.notation import refused

pytestmark = pytest.mark.parametrize(
    ("seating", "rules"), EVERY_TABLE_AND_PACK.values(), ids=EVERY_TABLE_AND_PACK
)


def test_a_full_hand_holds_120_points_and_the_sheet_accepts_it(seating, rules):
    random, kinds = Random(1), set()
    for _ in range(150):
        game = random_game(random, seating, rules)
        played, hand = Record.of(game), game.hand()
        kinds.add(hand.kind)
        assert sum(game.points) == (0 if hand.kind == "passed" else 120)
        assert score([hand], seating, played.dealer, rules).lines[0].counted
        assert referee(Record.from_dict(json.loads(json.dumps(played.as_dict())))).hand() == hand
        winners = [winner for *_, winner in plain_replay(played)]
        assert [trick.winner for trick in game.tricks] == winners[:: len(seating.seats)]
    assert kinds >= {"sevens", "auction"}


def test_each_illegal_card_is_caught_at_that_card(seating, rules):
    random, revokes = Random(2), 0
    for _ in range(12):
        played = Record.of(random_game(random, seating, rules))
        for index, (seat, held, legal, _) in enumerate(plain_replay(played)):
            where = (f"Trick {index // len(seating.seats) + 1}:", seat)
            for card in set(held) - set(legal):
                revokes += 1
                with refused(f"plays.{index}", "revoke", *where):
                    referee(changed(played, index, card))
            card = random.choice([card for card in PACKS[rules.pack] if card not in held])
            code = "card_twice" if card in played.plays[:index] else "card_not_held"
            with refused(f"plays.{index}", code, *where):
                referee(changed(played, index, card))
    assert revokes > 200


def test_no_legal_card_is_refused(seating, rules):
    random = Random(3)
    for _ in range(40):
        done = random_game(random, seating, rules)
        played, game = Record.of(done), Game(done.deal)
        for call in played.calls:
            game.call(call)
        if played.trump:
            game.name_trumps(played.trump)
        for card, (seat, _, legal, _) in zip(played.plays, plain_replay(played), strict=True):
            assert (game.turn, game.legal_cards()) == (seat, legal)
            game.play(card)


@pytest.mark.parametrize("auction_stop", ["declarers", "at_61"])
def test_the_sheet_accepts_an_auction_hand_stopped_after_any_trick(seating, rules, auction_stop):
    random, stops, rules = Random(4), 0, replace(rules, auction_stop=auction_stop)
    for _ in range(40):
        played = Record.of(random_game(random, seating, rules))
        for count in (
            range(len(seating.seats), len(played.plays) + 1, len(seating.seats)) if played.calls else ()
        ):
            game = referee(cut(played, count))
            stops += 1
            assert score([game.hand()], seating, rules=rules).lines[0].penalty
            if auction_stop == "at_61":
                assert max(game.points.plus(game.tricks[-1].winner[0], -game.tricks[-1].points)) < 61
                assert max(game.points) >= 61 or not game.uncounted_tricks
            else:
                assert len(game.tricks) == count // len(seating.seats)
    assert stops > 30
