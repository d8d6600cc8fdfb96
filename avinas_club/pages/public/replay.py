"""A hand that was recorded card by card: the deal, the calls, and each trick with what was held."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy, pgettext_lazy

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.sheet import words
from games.cards import recorded_hand
from games.documents.matches import match_document
from games.queries import scored_match
from scoring.cards import Game, Trick
from scoring.cards.deal import Batch
from scoring.cards.pack import RANKINGS, TRUMPS, Card, Ranking
from scoring.hands import Suit
from scoring.seats import SIDES, BySide, Seat, side_of

Names = Mapping[Seat, str]
SUIT_SIGNS = {"C": "♣", "S": "♠", "H": "♥", "D": "♦"}
SUIT_NAMES = {
    "C": pgettext_lazy("suit", "clubs"),
    "S": pgettext_lazy("suit", "spades"),
    "H": pgettext_lazy("suit", "hearts"),
    "D": pgettext_lazy("suit", "diamonds"),
}
_CARDS_OF_SUIT = {
    "C": gettext_lazy("%(rank)s of clubs"),
    "S": gettext_lazy("%(rank)s of spades"),
    "H": gettext_lazy("%(rank)s of hearts"),
    "D": gettext_lazy("%(rank)s of diamonds"),
}
_RANKS = {
    "A": (pgettext_lazy("letter on an ace", "A"), pgettext_lazy("card", "ace")),
    "T": ("10", pgettext_lazy("card", "ten")),
    "K": ("K", pgettext_lazy("card", "king")),
    "Q": (pgettext_lazy("letter on a queen", "Q"), pgettext_lazy("card", "queen")),
    "J": (pgettext_lazy("letter on a jack", "J"), pgettext_lazy("card", "jack")),
    "9": ("9", pgettext_lazy("card", "nine")),
    "8": ("8", pgettext_lazy("card", "eight")),
    "7": ("7", pgettext_lazy("card", "seven")),
    "6": ("6", pgettext_lazy("card", "six")),
}


class Face(NamedTuple):
    letter: str
    sign: str
    name: str
    red: bool
    trump: bool


def face_of(card: Card, ranking: Ranking | None) -> Face:
    """`ranking` is None in a passed hand, which has no trumps."""
    (letter, rank), suit = _RANKS[card[0]], card[1]
    name = _CARDS_OF_SUIT[suit] % {"rank": rank}
    trump = ranking is not None and ranking.suit[card] == TRUMPS
    return Face(str(letter), SUIT_SIGNS[suit], name, suit in "HD", trump)


@club_page()
def replay(request: ClubRequest, id: UUID, hand_id: UUID) -> HttpResponse:
    found = get_object_or_404(request.club.matches.select_related("round"), pk=id)
    scored = scored_match(found)
    line, game, fits = recorded_hand(scored, hand_id)
    match = match_document(scored, inside=request.inside)
    hand, seating = match["hands"][line.number - 1], game.deal.seating
    # After the number of players was mended, nobody can tell who sat in the record's seats.
    same_table = seating == found.seating
    names = {seat: words.seat_name(match, seat) if same_table else seat for seat in seating.seats}
    recorded = [other for other in match["hands"] if other["has_record"]]
    context = {
        "match": match,
        "hand": hand,
        "fits": fits,
        "written": words.written(match, hand),
        "reason": words.hand_reason(match, hand),
        "sides": {side: words.side_name(match, side) if same_table else side for side in SIDES},
        "story": story_of(game, names),
        "previous": next((other for other in recorded[::-1] if other["number"] < line.number), None),
        "next": next((other for other in recorded if other["number"] > line.number), None),
    }
    return render(request, "public/replay/page.html", context)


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
