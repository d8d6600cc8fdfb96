"""Made-up clubs whose true skills are known, playing whole matches by the rules in `scoring`."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import accumulate
from math import exp, log, sqrt
from random import Random

from leagues.ratings.results import Result
from scoring.hands import KNOCKS, MARGINS, Hand, Knock, Margin
from scoring.penalties import value_of
from scoring.rules import STANDARD_RULES
from scoring.seats import FOUR_PLAYERS, SEATS, Seat, side_of
from scoring.sheet import Sheet, score

FIRST_DAY = date(2021, 1, 7).toordinal()
YEARLY_CORRELATION = 0.9

# Deals by the number of sevens shown: C(4, k) × C(28, 8 − k) ways in C(32, 8), which is exact.
DEALS_BY_SEVENS = list(accumulate([3108105, 4736160, 2260440, 393120, 20475]))
# No log of real hands is public, so the rest are assumptions.
DECLARERS_LOG_ODDS = log(0.7 / 0.3)
PASSED_AUCTIONS = 0.05
KNOCK_SHARES = list(accumulate([0.94, 0.05, 0.01]))
MARGIN_SHARES = list(accumulate([0.70, 0.25, 0.05]))
PASSED = Hand("passed")


@cache
def _sevens_hand(declarer: Seat, sevens: int, knock: Knock, won: bool) -> Hand:
    return Hand("sevens", declarer, sevens, knock, won)


@cache
def _auction_hand(declarer: Seat, margin: Margin, won: bool) -> Hand:
    return Hand("auction", declarer, won=won, margin=margin)


def _deal(random: Random, tilt: float) -> Hand:
    sevens = random.choices(range(5), cum_weights=DEALS_BY_SEVENS)[0]
    if not sevens and random.random() < PASSED_AUCTIONS:
        return PASSED
    declarer = random.choice(SEATS)
    log_odds = DECLARERS_LOG_ODDS + (tilt if side_of(declarer) == "a" else -tilt)
    won = random.random() < 1 / (1 + exp(-log_odds))
    if sevens:
        return _sevens_hand(declarer, sevens, random.choices(KNOCKS, cum_weights=KNOCK_SHARES)[0], won)
    return _auction_hand(declarer, random.choices(MARGINS, cum_weights=MARGIN_SHARES)[0], won)


def play(random: Random, tilt: float) -> Sheet:
    """A whole match in which side a has `tilt` added to its log-odds in every hand."""
    hands, marks = [], {"a": 0, "b": 0}
    while max(marks.values()) < STANDARD_RULES.target_marks:
        hands.append(hand := _deal(random, tilt))
        if hand.kind == "auction" and (penalty := value_of(hand, FOUR_PLAYERS, STANDARD_RULES).penalty):
            marks[penalty.side] += penalty.marks
    return score(hands)


@cache
def tilt_per_skill(matches: int = 30_000, tilt: float = 0.15) -> float:
    """The tilt of each hand that makes a side with a lead in skill of d win the match with σ(d)."""
    random = Random(0)
    wins = sum(play(random, tilt).leader == "a" for _ in range(matches))
    return tilt / log(wins / (matches - wins))


@dataclass(frozen=True)
class Club:
    results: list[Result]
    skills: dict[str, float]  # on the last night
    chances: list[float]  # that side a would win each match


def lineups(random: Random, players: list[str]) -> Iterator[tuple[str, ...]]:
    """Tables drawn at random. The first third of `players` sit only in fixed pairs."""
    fixed = len(players) // 6 * 2
    while True:
        seats: list[int] = []
        for first in random.sample(range(len(players)), 2):
            seats += first, (first ^ 1 if first < fixed else random.randrange(fixed, len(players)))
        if len(set(seats)) == len(seats):
            yield tuple(players[seat] for seat in seats)


def simulate(
    seed: int, tilt: float, *, size: int = 60, matches: int = 3000, a_week: int = 20, spread: float = 0.3
) -> Club:
    random = Random(seed)
    players = [f"p{number:04}" for number in range(size)]
    skills = {player: random.gauss(0, spread) for player in players}
    kept = YEARLY_CORRELATION ** (7 / 365.25)
    results, chances = [], []
    for number, (a1, a2, b1, b2) in zip(range(matches), lineups(random, players), strict=False):
        week, table = divmod(number, a_week)
        if not table:
            skills = {p: kept * s + random.gauss(0, spread * sqrt(1 - kept**2)) for p, s in skills.items()}
        lead = (skills[a1] + skills[a2] - skills[b1] - skills[b2]) / 2
        sheet = play(random, tilt * lead)
        results.append(Result(FIRST_DAY + 7 * week, a1, a2, b1, b2, *_counts(sheet)))
        chances.append(1 / (1 + exp(-lead)))
    return Club(results, skills, chances)


def _counts(sheet: Sheet) -> tuple[int, int, int, int, int, int]:
    losers = [line.penalty.side for line in sheet.lines if line.penalty]
    hands = [line.valuation.result for line in sheet.lines]
    declarers = [hand.declarers for hand in hands]
    lead = 1 if sheet.leader == "a" else -1
    declarers_won = sum(hand.won for hand in hands)
    return (
        lead,
        losers.count("b"),
        losers.count("a"),
        declarers.count("a"),
        declarers.count("b"),
        declarers_won,
    )
