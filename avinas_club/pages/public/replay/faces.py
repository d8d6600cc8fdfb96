"""How a card is drawn and spoken, in the reader's language."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy, pgettext_lazy

from scoring.cards.pack import TRUMPS, Card, Ranking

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
