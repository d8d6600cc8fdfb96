"""The auction: who calls next, what may be called, and who has won it."""

from collections.abc import Iterable
from typing import Final, Literal

from scoring.errors import RuleError, gettext_noop
from scoring.seats import Seat

Call = int | Literal["pass"]
PASS: Final = "pass"


class Auction:
    """Round and round, each caller passes for good or bids more trumps, up to `most`."""

    def __init__(self, callers: Iterable[Seat], most: int) -> None:
        self.calls: list[tuple[Seat, Call]] = []
        self.bid = 0
        self.bidder: Seat | None = None
        self._waiting = list(callers)
        self._callers = len(self._waiting)
        self._most = most

    @property
    def turn(self) -> Seat | None:
        """Who calls next; None once all have passed, or all but the highest bidder."""
        return self._waiting[0] if self._waiting and self._waiting[0] != self.bidder else None

    @property
    def everyone_has_called(self) -> bool:
        return len(self.calls) >= self._callers

    def legal_calls(self) -> list[Call]:
        """A bid above the trumps held is among them: only the play shows a false bid."""
        return [PASS, *range(self.bid + 1, self._most + 1)] if self.turn else []

    def call(self, call: Call) -> None:
        field, seat = f"calls.{len(self.calls)}", self.turn
        if seat is None:
            raise RuleError(field, "call_out_of_order", gettext_noop("The auction is already over."))
        if call != PASS and call not in range(1, self._most + 1):
            message = gettext_noop("A bid counts the trumps held: from 1 to %(most)d.")
            raise RuleError(field, "impossible_bid", message, most=self._most)
        if call not in self.legal_calls():
            message = gettext_noop("%(seat)s must pass or bid more than %(bid)d.")
            raise RuleError(field, "call_out_of_order", message, seat=seat, bid=self.bid)
        self.calls.append((seat, call))
        del self._waiting[0]
        if call != PASS:
            self.bid, self.bidder = call, seat
            self._waiting.append(seat)
