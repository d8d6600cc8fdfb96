"""A hand written down card by card, and the referee that replays it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.cards.auction import PASS, Call
from scoring.cards.deal import Deal
from scoring.cards.game import Game
from scoring.hands import Knock, Suit
from scoring.rules import STANDARD_RULES, HouseRules
from scoring.seats import FOUR_PLAYERS, Seat, Seating


@dataclass(frozen=True, slots=True)
class Record:
    """All that happened in a hand, as claimed. Only `referee` says whether it can have."""

    dealer: Seat
    deal: Mapping[Seat, Sequence[str]]
    plays: Sequence[str] = ()
    knock: Knock = "none"
    calls: Sequence[Call] = ()
    trump: Suit | None = None
    seating: Seating = FOUR_PLAYERS
    rules: HouseRules = STANDARD_RULES

    @classmethod
    def of(cls, game: Game) -> "Record":
        """The game so far, with cards in their usual spelling and every pass written out."""
        deal, calls = game.deal, tuple(call for _, call in game.auction.calls)
        trump = game.trump if calls else None
        return cls(
            deal.dealer, deal.cards, tuple(game.plays), game.knocked, calls, trump, deal.seating, deal.rules
        )

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Record":
        """Reads the shape that the API takes, whose `players` and `rules` are optional."""
        return cls(
            values["dealer"],
            {seat: tuple(cards) for seat, cards in values["deal"].items()},
            tuple(values.get("plays", ())),
            values.get("knock", "none"),
            tuple(values.get("calls", ())),
            values.get("trump"),
            Seating(**values.get("players", {})),
            HouseRules.from_dict(values.get("rules", {})),
        )

    def as_dict(self) -> dict[str, Any]:
        """Of the house rules it has only those that bear on the cards."""
        values = {
            "dealer": self.dealer,
            "deal": {seat: list(cards) for seat, cards in self.deal.items()},
            "knock": None if self.knock == "none" else self.knock,
            "calls": list(self.calls) or None,
            "trump": self.trump,
            "plays": list(self.plays),
            "players": {"a": self.seating.a, "b": self.seating.b},
            "rules": {"pack": self.rules.pack, "auction_stop": self.rules.auction_stop},
        }
        return {name: value for name, value in values.items() if value is not None}


def referee(record: Record) -> Game:
    """The game replayed to where the record ends. Raises RuleError at the first thing that cannot be."""
    game = Game(Deal(record.deal, record.seating, record.dealer, record.rules))
    if record.knock != "none":
        game.knock(record.knock)
    for call in record.calls:
        game.call(call)
    while game.phase == "auction" and game.auction.everyone_has_called:
        game.call(PASS)
    # While the auction or the trumps are wanting, that is the fault to name, not what follows from it.
    if record.trump is not None and game.phase != "auction":
        game.name_trumps(record.trump)
    if game.phase in ("play", "over"):
        for card in record.plays:
            game.play(card)
    game.check_can_stop()
    return game
