"""House rules: where clubs differ."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any, Literal

from scoring.errors import RuleError, gettext_noop

MAX_TARGET_MARKS = 60
MAX_HAND_LIMIT = 200
FALSE_BID_RULES = ("rams", "marks", "match")
AUCTION_STOPS = ("declarers", "at_61")
PACKS = (32, 36)
STAKE_RULES = ("stake_fixed", "stake_per_ram")


def _is_money(amount: Decimal) -> bool:
    # A rule is stored to the cent, so a finer stake would change when it is read back.
    return amount.is_finite() and not amount.is_signed() and Decimal(f"{amount:.2f}") == amount


@dataclass(frozen=True, slots=True)
class HouseRules:
    target_marks: int = 12
    hand_limit: int | None = None
    false_bid: Literal["rams", "marks", "match"] = "rams"
    auction_stop: Literal["declarers", "at_61"] = "declarers"
    stake_fixed: Decimal = Decimal("0.00")
    stake_per_ram: Decimal = Decimal("0.00")
    pack: int = 32

    def __post_init__(self) -> None:
        allowed = {
            "target_marks": 1 <= self.target_marks <= MAX_TARGET_MARKS,
            "hand_limit": self.hand_limit is None or 1 <= self.hand_limit <= MAX_HAND_LIMIT,
            "false_bid": self.false_bid in FALSE_BID_RULES,
            "auction_stop": self.auction_stop in AUCTION_STOPS,
            "stake_fixed": _is_money(self.stake_fixed),
            "stake_per_ram": _is_money(self.stake_per_ram),
            "pack": self.pack in PACKS,
        }
        for name, holds in allowed.items():
            if not holds:
                message = gettext_noop("This house rule cannot be %(value)s.")
                raise RuleError(name, "invalid", message, value=getattr(self, name))

    @property
    def cards_in_hand(self) -> int:
        return self.pack // 4

    @classmethod
    def from_dict(cls, *layers: Mapping[str, Any]) -> "HouseRules":
        """Each layer overrides those before it, and all of them the defaults."""
        values = {name: value for layer in layers for name, value in layer.items()}
        values.update({name: Decimal(values[name]) for name in STAKE_RULES if name in values})
        return cls(**values)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {name: f"{getattr(self, name):.2f}" for name in STAKE_RULES}


STANDARD_RULES = HouseRules()
