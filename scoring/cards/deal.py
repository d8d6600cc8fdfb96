"""Who was dealt what, and which sevens that showed."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from scoring.cards.pack import PACKS, SEVENS, Card, read_cards
from scoring.errors import RuleError, gettext_noop
from scoring.hands import Suit
from scoring.rules import STANDARD_RULES, HouseRules
from scoring.seats import FOUR_PLAYERS, Seat, Seating

# A seven is shown when it is the 4th or the 8th card of a batch.
SHOWN_PLACES = (3, 7)


class Batch(NamedTuple):
    """The cards that are held at one time, and their shown sevens in the order dealt."""

    cards: dict[Seat, tuple[Card, ...]]
    shown: tuple[tuple[Seat, Card], ...]

    @property
    def trump(self) -> Suit | None:
        """The suit of the last seven shown."""
        return SEVENS[self.shown[-1][1]] if self.shown else None


class Deal:
    """Each seat's cards in the order dealt; with two players, both batches in one list."""

    __slots__ = ("batches", "cards", "dealer", "order", "rules", "seating")

    def __init__(
        self,
        cards: Mapping[Seat, Sequence[str]],
        seating: Seating = FOUR_PLAYERS,
        dealer: Seat = "a1",
        rules: HouseRules = STANDARD_RULES,
    ) -> None:
        seating.check_seat(dealer, "dealer")
        self.seating, self.dealer, self.rules = seating, dealer, rules
        self.cards = _read_whole_pack(cards, seating, rules.pack)
        first = seating.seats.index(dealer) + 1
        #: The seats from the dealer's left, as cards are dealt and calls are made.
        self.order = seating.seats[first:] + seating.seats[:first]
        starts = range(0, rules.pack // len(self.order), rules.cards_in_hand)
        batches = [self._batch(start) for start in starts]
        #: In the order of play: two players put first batches that show no seven aside until later.
        self.batches = batches if batches[0].shown else batches[::-1]

    @classmethod
    def shuffled(
        cls,
        random: Random,
        seating: Seating = FOUR_PLAYERS,
        dealer: Seat = "a1",
        rules: HouseRules = STANDARD_RULES,
    ) -> "Deal":
        pack, seats = list(PACKS[rules.pack]), seating.seats
        random.shuffle(pack)
        return cls({seat: pack[n :: len(seats)] for n, seat in enumerate(seats)}, seating, dealer, rules)

    @property
    def sevens(self) -> int:
        """How many sevens were shown. With none, there is an auction."""
        return sum(len(batch.shown) for batch in self.batches)

    def _batch(self, start: int) -> Batch:
        end = start + self.rules.cards_in_hand
        cards = {seat: self.cards[seat][start:end] for seat in self.order}
        shown = [(s, cards[s][n]) for n in SHOWN_PLACES for s in self.order if cards[s][n] in SEVENS]
        return Batch(cards, tuple(shown))


def _read_whole_pack(
    dealt: Mapping[Seat, Sequence[str]], seating: Seating, pack: int
) -> dict[Seat, tuple[Card, ...]]:
    for seat in dealt:
        seating.check_seat(seat, f"deal.{seat}")
    cards = {seat: read_cards(dealt.get(seat, ()), f"deal.{seat}") for seat in seating.seats}
    undealt, due = set(PACKS[pack]), pack // len(cards)
    for seat, held in cards.items():
        if len(held) != due:
            message = gettext_noop("The number of cards dealt to %(seat)s must be %(due)d, not %(count)d.")
            raise RuleError(f"deal.{seat}", "wrong_card_count", message, seat=seat, due=due, count=len(held))
        for place, card in enumerate(held):
            if card not in undealt:
                raise _misdeal(f"deal.{seat}.{place}", card, cards, pack)
            undealt.remove(card)
    return cards


def _misdeal(field: str, card: Card, cards: Mapping[Seat, Sequence[Card]], pack: int) -> RuleError:
    if card not in PACKS[pack]:
        message = gettext_noop("The pack of 32 cards has no sixes, so no %(card)s.")
        return RuleError(field, "not_in_pack", message, card=card)
    missing = [other for other in PACKS[pack] if not any(other in held for held in cards.values())]
    message = gettext_noop("%(card)s is dealt twice. Missing from the deal: %(missing)s.")
    return RuleError(field, "card_twice", message, card=card, missing=" ".join(missing) or "–")
