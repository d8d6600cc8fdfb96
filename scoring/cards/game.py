"""One hand from the deal to its result, for every table and pack."""

from typing import Annotated, Literal, NamedTuple

from scoring.cards.auction import Auction, Call
from scoring.cards.deal import Deal
from scoring.cards.pack import POINTS, RANKINGS, TRUMPS, Card, Ranking, read_card
from scoring.errors import RuleError, gettext_noop
from scoring.hands import KNOCKS, POINTS_TO_WIN, SUITS, Hand, Knock, Suit, margin_of
from scoring.seats import BySide, Seat, other, side_of

Phase = Literal["auction", "trumps", "play", "over"]

TRICKS_OF_TRUMPS = 2

_DUMMYS_DUTY = gettext_noop(
    "Trick %(trick)d: %(seat)s played %(card)s, but the dummy must play in the order dealt: %(legal)s."
)
_OPENING_DUTY = gettext_noop(
    "Trick %(trick)d: %(seat)s played %(card)s, but must play a trump in the first two tricks: %(legal)s."
)
_TRUMP_DUTY = gettext_noop(
    "Trick %(trick)d: %(seat)s played %(card)s, but must follow suit with a trump: %(legal)s."
)
_SUIT_DUTY = gettext_noop("Trick %(trick)d: %(seat)s played %(card)s, but must follow suit: %(legal)s.")


class Trick(NamedTuple):
    leader: Seat
    cards: Annotated[tuple[Card, ...], "Clockwise from the leader's."]
    winner: Seat
    points: int
    trump: Suit


class Game:
    """The state machine. A move that is refused raises RuleError and changes nothing."""

    def __init__(self, deal: Deal) -> None:
        self.deal = deal
        self.phase: Phase = "auction"
        self.declarer: Seat | None = None
        #: The trumps that the hand began with. Two players' later batches may have others.
        self.trump: Suit | None = None
        self.ranking: Ranking = RANKINGS["C"]
        self.knocked: Knock = "none"
        self.plays: list[Card] = []
        #: The cards of the trick in play.
        self.table: list[Card] = []
        #: The tricks and points that count.
        self.tricks: list[Trick] = []
        self.points = BySide()
        #: Tricks played on after the house rule `at_61` had ended the hand.
        self.uncounted_tricks: list[Trick] = []

        first, *self._later_batches = deal.batches
        self.held = {seat: list(cards) for seat, cards in first.cards.items()}
        self._dummy = deal.seating.dummy
        self._next = dict(zip(deal.order, deal.order[1:] + deal.order[:1], strict=True))
        self._opening = TRICKS_OF_TRUMPS * len(deal.order)
        self._ends_at_61 = deal.rules.auction_stop == "at_61" and not first.shown
        callers = [seat for seat in deal.order if seat != self._dummy]
        self.turn: Seat = callers[0]
        self.auction = Auction([] if first.shown else callers, deal.rules.cards_in_hand)
        if first.trump:
            self.turn = self.declarer = first.shown[-1][0]
            self._begin_play(first.trump)

    # Before the first lead

    def legal_calls(self) -> list[Call]:
        return self.auction.legal_calls()

    def call(self, call: Call) -> None:
        if self.deal.sevens:
            raise RuleError("calls", "no_auction", gettext_noop("A seven was shown, so there is no auction."))
        self.auction.call(call)
        if self.auction.turn:
            self.turn = self.auction.turn
        elif self.auction.bidder:
            self.phase = "trumps"
            self.turn = self.declarer = self.auction.bidder
        else:
            self.phase = "over"

    def name_trumps(self, suit: Suit) -> None:
        if self.phase != "trumps":
            message = gettext_noop(
                "Trumps are named only by the winner of an auction, before the first lead."
            )
            raise RuleError("trump", "no_auction", message)
        _check_choice("trump", suit, SUITS)
        self._begin_play(suit)

    def knock(self, knock: Knock = "knock") -> None:
        """The declarers promise every trick; with "counter", the defenders have answered them."""
        _check_choice("knock", knock, KNOCKS[1:])
        if not self.deal.sevens:
            message = gettext_noop("No seven was shown, so nobody can knock.")
            raise RuleError("knock", "knock_without_seven", message)
        if self.plays or KNOCKS.index(knock) <= KNOCKS.index(self.knocked):
            message = gettext_noop("Each side may knock once, before the first lead.")
            raise RuleError("knock", "knock_out_of_order", message)
        self.knocked = knock

    def _begin_play(self, trump: Suit) -> None:
        self.phase, self.trump, self.ranking = "play", trump, RANKINGS[trump]

    # The play

    def legal_cards(self) -> list[Card]:
        """What the seat whose turn it is may play."""
        if self.trump is None:
            return []
        held = self.held[self.turn]
        if self.turn == self._dummy:
            return held[:1]
        if len(self.plays) < self._opening:
            return self.ranking.of_suit(TRUMPS, held) or held[:]
        if self.table:
            return self.ranking.of_suit(self.ranking.suit[self.table[0]], held) or held[:]
        return held[:]

    def play(self, card: str) -> None:
        legal = self.legal_cards()
        if card not in legal:
            card = read_card(card, f"plays.{len(self.plays)}")
            if card not in legal:
                raise self._refusal(card, legal)
        self.held[self.turn].remove(card)
        self.plays.append(card)
        self.table.append(card)
        self.turn = self._next[self.turn]
        if len(self.table) == len(self.held):
            self._take_trick()

    def _take_trick(self) -> None:
        # The turn has gone right round, and is the leader's again.
        leader, cards = self.turn, tuple(self.table)
        order = self.deal.order
        winner = order[(order.index(leader) + cards.index(self.ranking.best(cards))) % len(order)]
        trick = Trick(leader, cards, winner, sum(map(POINTS.__getitem__, cards)), self.ranking.trump)
        self.turn, self.table = winner, []
        if self.phase == "over":
            self.uncounted_tricks.append(trick)
        else:
            self.tricks.append(trick)
            self.points = self.points.plus(side_of(winner), trick.points)
            if self._ends_at_61 and max(self.points) >= POINTS_TO_WIN:
                self.phase = "over"
        if not self.held[winner]:
            self._take_up_next_batch()

    def _take_up_next_batch(self) -> None:
        if not self._later_batches:
            self.phase = "over"
            return
        batch = self._later_batches.pop()
        self.held = {seat: list(cards) for seat, cards in batch.cards.items()}
        if batch.trump:
            self.ranking = RANKINGS[batch.trump]

    def _refusal(self, card: Card, legal: list[Card]) -> RuleError:
        field, seat = f"plays.{len(self.plays)}", self.turn
        if not legal:
            if self.phase == "over":
                return RuleError(field, "hand_over", gettext_noop("The hand is over: no card can follow."))
            message = gettext_noop("No card is played until the auction is over and trumps are named.")
            return RuleError(field, "play_out_of_order", message)
        place = {"trick": len(self.plays) // len(self.held) + 1, "seat": seat, "card": card}
        if card in self.plays:
            message = gettext_noop("Trick %(trick)d: %(seat)s cannot play %(card)s, which is already played.")
            return RuleError(field, "card_twice", message, **place)
        if card not in self.held[seat]:
            message = gettext_noop("Trick %(trick)d: it is the turn of %(seat)s, who does not hold %(card)s.")
            return RuleError(field, "card_not_held", message, **place)
        if seat == self._dummy:
            duty = _DUMMYS_DUTY
        elif len(self.plays) < self._opening:
            duty = _OPENING_DUTY
        else:
            duty = _TRUMP_DUTY if self.ranking.suit[self.table[0]] == TRUMPS else _SUIT_DUTY
        return RuleError(field, "revoke", duty, **place, legal=" ".join(legal))

    # The result

    @property
    def false_bid(self) -> bool:
        if self.declarer is None or self.trump is None:
            return False
        cards = self.deal.batches[0].cards[self.declarer]
        return len(RANKINGS[self.trump].of_suit(TRUMPS, cards)) < self.auction.bid

    @property
    def defenders_have_a_trick(self) -> bool:
        # The declarer led to the first trick.
        return any(side_of(trick.winner) != side_of(self.tricks[0].leader) for trick in self.tricks)

    @property
    def can_stop(self) -> bool:
        """Whether the hand may end here, so that `hand()` has an answer."""
        return self._too_soon() is None

    def check_can_stop(self) -> None:
        if error := self._too_soon():
            raise error

    def _too_soon(self) -> RuleError | None:
        if self.phase == "auction":
            message = gettext_noop("No seven was shown, and the auction is not over: %(seat)s must call.")
            return RuleError("calls", "auction_unfinished", message, seat=self.turn)
        if self.phase == "trumps":
            return RuleError(
                "trump", "required", gettext_noop("Say which suit the declarer named as trumps.")
            )
        if self.table:
            message = gettext_noop("The hand stops in the middle of a trick: %(seat)s must play.")
        elif self.phase == "over":
            return None
        elif self.auction.bidder:
            if self.tricks or self.false_bid:
                return None
            message = gettext_noop("An auction hand may stop after the first trick at the earliest.")
        elif self.knocked == "none":
            message = gettext_noop("The hand stops too soon: without a knock, every trick is played.")
        elif self.defenders_have_a_trick:
            return None
        else:
            message = gettext_noop(
                "The hand stops too soon: a knock is played until the defenders have a trick."
            )
        return RuleError("plays", "stops_too_soon", message, seat=self.turn)

    def hand(self) -> Hand:
        """What goes on the sheet if play stops here."""
        self.check_can_stop()
        if self.declarer is None:
            return Hand("passed")
        if self.false_bid:
            return Hand("auction", self.declarer, false_bid=True, bid=self.auction.bid, trump=self.trump)
        side = side_of(self.declarer)
        taken, lost = self.points.of(side), self.points.of(other(side))
        won = taken >= POINTS_TO_WIN if self.knocked == "none" else not self.defenders_have_a_trick
        bid = self.auction.bid or None
        return Hand(
            "auction" if bid else "sevens",
            self.declarer,
            sevens=None if bid else self.deal.sevens,
            knock=None if bid else self.knocked,
            won=won,
            margin=margin_of(lost if won else taken) if bid else None,
            declarer_points=taken,
            defender_points=lost,
            bid=bid,
            trump=self.trump,
        )


def _check_choice(field: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        message = gettext_noop("This must be one of: %(choices)s.")
        raise RuleError(field, "invalid_choice", message, choices=", ".join(choices))
