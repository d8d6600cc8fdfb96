"""The cards, their points and their order. A card is its rank and suit as a string: "QC"."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Final, NamedTuple

from scoring.errors import RuleError, gettext_noop
from scoring.hands import SUITS, Suit

Card = str

RANKS = "ATKQJ9876"
# Stands where a suit would: in play, all the trumps are one suit.
TRUMPS: Final = "trumps"

PACKS: dict[int, tuple[Card, ...]] = {
    size: tuple(rank + suit for suit in SUITS for rank in RANKS[: size // 4]) for size in (32, 36)
}
RANK_POINTS = {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}
POINTS = {card: RANK_POINTS.get(card[0], 0) for card in PACKS[36]}
SEVENS: dict[Card, Suit] = {"7" + suit: suit for suit in SUITS}

_SPELLINGS = {
    rank + suit: card
    for card in PACKS[36]
    for rank, suit in product(
        (card[0], card[0].lower(), card[0].replace("T", "10")), (card[1], card[1].lower())
    )
}


def read_cards(texts: Iterable[str], field: str) -> tuple[Card, ...]:
    """The cards in their usual spelling: "10h" is "TH"."""
    return tuple([_SPELLINGS.get(text) or read_card(text, f"{field}.{n}") for n, text in enumerate(texts)])


def read_card(text: str, field: str) -> Card:
    if text not in _SPELLINGS:
        message = gettext_noop(
            "This is not a card. Write a rank (A T K Q J 9 8 7 6) and a suit (C S H D), such as QC."
        )
        raise RuleError(field, "not_a_card", message)
    return _SPELLINGS[text]


class Ranking(NamedTuple):
    """How the cards stand once trumps are known: the suit that each follows, and its strength there."""

    trump: Suit
    suit: dict[Card, str]
    strength: dict[Card, int]

    def of_suit(self, suit: str, cards: Iterable[Card]) -> list[Card]:
        suits = self.suit
        return [card for card in cards if suits[card] == suit]

    def beats(self, card: Card, best: Card) -> bool:
        """Whether `card` takes over a trick in which `best` is winning."""
        return self.strength[card] > self.strength[best] and self.suit[card] in (TRUMPS, self.suit[best])

    def best(self, trick: Sequence[Card]) -> Card:
        best = trick[0]
        for card in trick[1:]:
            if self.beats(card, best):
                best = card
        return best

    def in_order(self, cards: Iterable[Card]) -> list[Card]:
        """Trumps first, then suit by suit, each from the highest down."""
        return sorted(cards, key=self.strength.__getitem__, reverse=True)


def _ranking(trump: Suit) -> Ranking:
    trumps = ["QC", "7" + trump, "QS", "QH", "QD", "JC", "JS", "JH", "JD", *(r + trump for r in "ATK986")]
    plain = [card for card in PACKS[36] if card not in trumps]
    suit = dict.fromkeys(trumps, TRUMPS) | {card: card[1] for card in plain}
    return Ranking(trump, suit, {card: place for place, card in enumerate(reversed(trumps + plain))})


RANKINGS = {trump: _ranking(trump) for trump in SUITS}
