"""Each side's chance of winning from a sheet as it stands, if the sides are equally good.

Only marks end a match, and hands that bring marks leave the rams alone. So the race of the marks and the
wandering of the rams are each worked out by themselves, and then joined by how many hands of each kind there are.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from scoring.hands import KNOCKS, MARGINS, Hand
from scoring.outcomes import decide
from scoring.penalties import value_of
from scoring.rules import HouseRules
from scoring.seats import SIDES, BySide, Seating

# Beyond this many standing rams, no run of hands that a match has room for brings a side back.
MOST_RAMS = 500
RAM_HANDS_FOR_A_MARK_HAND = 10


@dataclass(frozen=True)
class Frequencies:
    """Of hands that are not passed. Either side declares as often as the other."""

    sevens: float = 0.67
    sevens_shown: tuple[float, ...] = (0.68, 0.27, 0.045, 0.005)
    knocks: tuple[float, ...] = (0.89, 0.10, 0.01)
    sevens_won: float = 0.60
    auction_won: float = 0.80
    margins: tuple[float, ...] = (0.50, 0.35, 0.15)
    false_bid: float = 0.005

    def hands(self) -> Iterator[tuple[Hand, float]]:
        shown, knocks = list(enumerate(self.sevens_shown, 1)), list(zip(KNOCKS, self.knocks, strict=True))
        sevens, auction = self.sevens / 2, (1 - self.sevens) / 2
        for side, won in product(SIDES, (True, False)):
            outcome = self.sevens_won if won else 1 - self.sevens_won
            for (count, so_many), (knock, knocked) in product(shown, knocks):
                yield Hand("sevens", side, count, knock, won), sevens * outcome * so_many * knocked
            outcome = (self.auction_won if won else 1 - self.auction_won) * (1 - self.false_bid)
            for margin, by_so_much in zip(MARGINS, self.margins, strict=True):
                yield Hand("auction", side, won=won, margin=margin), auction * outcome * by_so_much
        for side in SIDES:
            yield Hand("auction", side, false_bid=True), auction * self.false_bid


USUAL = Frequencies()


class Chances:
    """For one table and one set of house rules. A draw counts as half a win."""

    def __init__(self, seating: Seating, rules: HouseRules, frequencies: Frequencies = USUAL) -> None:
        self.rules = rules
        # By what they add to side a, less what they add to side b.
        steps: dict[str, dict[int, float]] = {"marks": defaultdict(float), "rams": defaultdict(float)}
        for hand, share in frequencies.hands():
            # A false bid that loses the match is as likely for either side, so it favours neither.
            if penalty := value_of(hand, seating, rules).penalty:
                steps[penalty.unit][penalty.value if penalty.side == "a" else -penalty.value] += share
        mark_hands = min(2 * rules.target_marks, rules.hand_limit or 2 * rules.target_marks)
        ram_hands = rules.hand_limit or RAM_HANDS_FOR_A_MARK_HAND * (mark_hands + 4)
        self.ended, self.going = _race(steps["marks"], rules, mark_hands)
        self.rams = _wandering(steps["rams"], ram_hands)
        # By the numbers of mark hands and of ram hands: in how many orders they can come.
        self.orders = np.ones((mark_hands + 1, ram_hands + 1))
        for count in range(1, mark_hands + 1):
            self.orders[count] = self.orders[count - 1].cumsum()
        self.hands = np.add.outer(np.arange(mark_hands + 1), np.arange(ram_hands + 1))

    def of_a(self, marks: BySide, rams: BySide, played: int = 0) -> float:
        """For a match that has not ended. `played` leaves out passed hands, as the limit does."""
        outlook = self.rams[MOST_RAMS + max(-MOST_RAMS, min(rams.a - rams.b, MOST_RAMS))]
        # The hand that reaches the target comes last, so only those before it can be in any order.
        orders, lead = self.orders[:-1], 0.0
        if self.rules.hand_limit:
            left = self.rules.hand_limit - played
            orders = orders * (self.hands[1:] <= left)
            lead = np.vdot((self.orders * (self.hands == left)) @ outlook, self.going[marks])
        lead += np.vdot(orders @ outlook, self.ended[marks][1:])
        return min(1.0, max(0.0, 0.5 + float(lead) / 2))


# The three parts of side a's lead, in both tables: a cat, whatever the rams; the rams; the marks, if no rams stand.
def _race(steps: dict[int, float], rules: HouseRules, hands: int) -> tuple[np.ndarray, np.ndarray]:
    """By the marks now, and by so many more mark hands: for matches that the last of those ends, and that go on."""
    target = rules.target_marks
    size = target + max(map(abs, steps))
    worth = np.zeros((size, size, 3))
    for marks in product(range(size), repeat=2):
        outcome = decide(BySide(), BySide(*marks), rules)
        sign = {"a": 1, "b": -1, None: 0}[outcome.winner]
        worth[marks] = (sign, 0, 0) if outcome.reason == "cat" else (0, 1, sign)
    both = np.zeros((2, size, size, hands + 1, 3), np.float64)
    both[0, :, :, 0] = worth
    both[0, :target, :target, 0] = 0
    both[1, :target, :target, 0] = worth[:target, :target]
    for hand, (step, share) in product(range(hands), steps.items()):
        a, b = max(step, 0), max(-step, 0)
        both[:, :target, :target, hand + 1] += share * both[:, a : a + target, b : b + target, hand]
    return both[0, :target, :target].copy(), both[1, :target, :target].copy()


def _wandering(steps: dict[int, float], hands: int) -> np.ndarray:
    """By side a's rams now, less side b's, and by so many more ram hands."""
    rams = np.arange(-MOST_RAMS, MOST_RAMS + 1)
    outlook = np.zeros((len(rams), hands + 1, 3))
    outlook[:, 0] = np.stack([np.ones(len(rams)), -np.sign(rams), rams == 0], axis=1)
    after = {step: np.clip(rams + step, -MOST_RAMS, MOST_RAMS) + MOST_RAMS for step in steps}
    for hand in range(hands):
        before = outlook[:, hand].copy()
        outlook[:, hand + 1] = sum(share * before[after[step]] for step, share in steps.items())
    return outlook


@lru_cache(maxsize=16)
def _chances(seating: Seating, rules: HouseRules) -> Chances:
    return Chances(seating, rules)


def chances_for(seating: Seating, rules: HouseRules) -> Chances:
    """Kept for the next match whose rules differ in nothing that matters here."""
    return _chances(seating, HouseRules(rules.target_marks, rules.hand_limit, rules.false_bid))
