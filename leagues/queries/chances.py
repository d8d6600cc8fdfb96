"""Who is winning a match, and how that has gone hand by hand."""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple
from uuid import UUID

from games.models import Match
from games.totals import ScoredMatch
from scoring.outcomes import Outcome
from scoring.seats import BySide
from scoring.sheet import score

if TYPE_CHECKING:
    from leagues.chances import Chances

DECIDED = {"a": 1.0, "b": 0.0, None: 0.5}


class Moment(NamedTuple):
    """The sheet after a hand, or at the start, with side a's chance."""

    hand: UUID | None
    number: int
    marks: BySide
    rams: BySide
    a: float


def _chances(match: Match) -> "Chances":
    # numpy stays out of processes that never show a chance.
    from leagues.chances import chances_for

    return chances_for(match.seating, match.house_rules)


def chance_now(match: Match) -> float:
    """Side a's, in a match that is in play. It needs only the totals."""
    marks, rams = BySide(match.marks_a, match.marks_b), BySide(match.rams_a, match.rams_b)
    return _chances(match).of_a(marks, rams, match.hands_won_a + match.hands_won_b)


def moments_of(scored: ScoredMatch) -> list[Moment]:
    match, chances = scored.match, _chances(scored.match)
    marks, rams, played = BySide(), BySide(), 0
    moments = [Moment(None, 0, marks, rams, chances.of_a(marks, rams))]
    counted = [
        (row, line) for row, line in zip(scored.hands, scored.sheet.lines, strict=True) if line.counted
    ]
    for row, line in counted:
        if penalty := line.penalty:
            marks, played = marks.plus(penalty.side, penalty.marks), played + 1
            against_a = rams.a - rams.b + (penalty.rams if penalty.side == "a" else -penalty.rams)
            rams = BySide(max(against_a, 0), max(-against_a, 0))
        if row is counted[-1][0] and not match.undecided and (ended := _own_outcome(scored)):
            chance = DECIDED[ended.winner]
        else:
            chance = chances.of_a(marks, rams, played)
        moments.append(Moment(row.id, line.number, marks, rams, chance))
    return moments


def _own_outcome(scored: ScoredMatch) -> Outcome | None:
    """What the hands came to, whatever a ruling has made of it."""
    match, hands = scored.match, (line.hand for line in scored.sheet.lines)
    return score(
        hands, match.seating, match.first_dealer, match.house_rules, cut_short=match.cut_short
    ).outcome


def turning_point(moments: list[Moment]) -> Moment | None:
    """The hand that did most for the side that is ahead now."""
    towards = (moments[-1].a > 0.5) - (moments[-1].a < 0.5)
    swings = [(towards * (after.a - before.a), after) for before, after in pairwise(moments)]
    return max(swings, key=lambda swing: swing[0])[1] if towards and swings else None
