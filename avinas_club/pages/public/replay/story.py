"""A refereed game laid out for its page: the deal, the calls, and each trick with what was held."""

from collections.abc import Iterator, Mapping
from typing import Any

from avinas_club.pages.public.replay.faces import SUIT_NAMES, SUIT_SIGNS, face_of
from scoring.cards import Game, Trick
from scoring.cards.deal import Batch
from scoring.cards.pack import RANKINGS, Card
from scoring.hands import Suit
from scoring.seats import BySide, Seat, side_of

Names = Mapping[Seat, str]


def story_of(game: Game, names: Names) -> dict[str, Any]:
    deal = game.deal
    return {
        "dealer": names[deal.dealer],
        "declarer": game.declarer and names[game.declarer],
        "trump": game.trump and _suit(game.trump),
        "knock": game.knocked,
        "false_bid": game.false_bid,
        "calls": [{"name": names[seat], "call": call} for seat, call in game.auction.calls],
        "batches": [_batch(game, number, names) for number in range(len(deal.batches))],
        "tricks": list(_tricks(game, names)),
        "stopped_early": 0 < len(game.plays) < deal.rules.pack,
    }


def _suit(suit: Suit) -> str:
    return f"{SUIT_SIGNS[suit]} {SUIT_NAMES[suit]}"


def _batch(game: Game, number: int, names: Names) -> list[dict[str, Any]]:
    batch = game.deal.batches[number]
    trump = batch.trump or game.trump
    ranking = RANKINGS[trump] if trump else None
    return [
        {
            "name": names[seat],
            "cards": [
                {"face": face_of(card, ranking), "shown": (seat, card) in batch.shown} for card in cards
            ],
        }
        for seat, cards in batch.cards.items()
    ]


def _tricks(game: Game, names: Names) -> Iterator[dict[str, Any]]:
    deal, points = game.deal, BySide()
    played: set[Card] = set()
    for index, trick in enumerate(game.tricks + game.uncounted_tricks):
        counted = index < len(game.tricks)
        if counted:
            points = points.plus(side_of(trick.winner), trick.points)
        batch, place = divmod(index, deal.rules.cards_in_hand)
        yield {
            "number": index + 1,
            "counted": counted,
            "new_trump": _suit(trick.trump) if batch and not place else "",
            "winner": names[trick.winner],
            "points": trick.points,
            "totals": points,
            "turns": list(_turns(game, trick, deal.batches[batch], played, names)),
        }
        played.update(trick.cards)


def _turns(
    game: Game, trick: Trick, batch: Batch, played: set[Card], names: Names
) -> Iterator[dict[str, Any]]:
    seating = game.deal.seating
    ranking = RANKINGS[trick.trump]
    for step, card in enumerate(trick.cards):
        seat = seating.after(trick.leader, step)
        held = [other for other in batch.cards[seat] if other not in played]
        # The order of the dummy's cards is its duty, so they are not sorted.
        in_order = held if seat == seating.dummy else ranking.in_order(held)
        yield {
            "name": names[seat],
            "face": face_of(card, ranking),
            "wins": seat == trick.winner,
            "cards": [{"face": face_of(other, ranking), "played": other == card} for other in in_order],
        }
