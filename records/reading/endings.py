"""How a match ended, from the cells that say so."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from records.reading.cells import DASHES, read_count, word_key
from records.reading.headers import TOTAL_COLUMNS
from records.reading.problems import Unreadable, quoted
from scoring.errors import RuleError, gettext_noop
from scoring.outcomes import Outcome
from scoring.paper import PaperResult, outcome_of
from scoring.rules import HouseRules
from scoring.seats import BySide, Seating, Side, other

ENDING_COLUMNS = ("winner", *TOTAL_COLUMNS, "reason", "target_marks")
# Like the titles of the columns, these words are part of the file format.
LITHUANIAN_REASONS = {
    "cat": "katė",
    "rams": "avinai",
    "marks": "raštai",
    "draw": "lygiosios",
    "false_bid": "neteisingas siūlymas",
    "forfeit": "neatvykimas",
    "double_forfeit": "abiejų neatvykimas",
    "awarded": "skirta pergalė",
    "reported": "pranešta",
    "cut_short": "nutraukta",
}
REASONS = {word_key(word): reason for reason, title in LITHUANIAN_REASONS.items() for word in (reason, title)}
WINNERS: dict[str, Side] = {
    word_key(pattern.format(side)): side
    for side in ("a", "b")
    for pattern in ("{}", "side {}", "team {}", "pair {}", "pora {}", "{} pora", "pusė {}", "{} pusė")
}
DRAWS = ("draw", "tie", "lygiosios")

# What a score in one cell counts: the marks against each side, those that it gave the other, or anything else.
ScoreKind = Literal["marks", "marks_given", "points"]
SCORE_KINDS: tuple[ScoreKind, ...] = ("marks", "marks_given", "points")
# A spreadsheet takes 12:5 for a time, and saves it as 12:05:00.
SCORE = re.compile(r"\s*(\d{1,3})\s*[-:–—]\s*(\d{1,3})(?::00)?\s*", re.ASCII)
TIME_OF_DAY = re.compile(r"0\.\d{3,20}|\d\.\d{3,20}[eE]-\d{1,2}", re.ASCII)

RulingKind = Literal["forfeit", "double_forfeit", "award"]


@dataclass(frozen=True, slots=True)
class Ending:
    """The paper result, or a ruling (with the side that forfeits or is awarded the match), or both."""

    rules: HouseRules
    outcome: Outcome
    result: PaperResult | None = None
    ruling: RulingKind | None = None
    side: Side | None = None

    @property
    def totals(self) -> tuple[BySide, BySide] | None:
        if self.result and self.result.marks and self.result.rams:
            return self.result.marks, self.result.rams
        return None


def read_ending(cells: tuple[str, ...], seating: Seating, rules: HouseRules) -> Ending:
    """`cells` are those of ENDING_COLUMNS. Raises Unreadable with the column at fault."""
    texts = dict(zip(ENDING_COLUMNS, (cell.strip() for cell in cells), strict=True))
    reason = _reason(texts)
    winner = None if reason == "draw" and word_key(texts["winner"]) in DRAWS else _winner(texts["winner"])
    try:
        if (target := _count(texts, "target_marks")) is not None:
            rules = replace(rules, target_marks=target)
        if reason in ("forfeit", "double_forfeit"):
            return _forfeit(reason, winner, rules)
        marks, rams = _totals(texts, checked=winner is not None or reason == "draw")
        if reason == "awarded":
            return _award(winner, marks, rams, seating, rules)
        if reason == "draw" and marks is None:
            marks = rams = BySide()
        short = marks is not None and max(marks) < rules.target_marks
        cut_short = short and reason in ("cut_short", "rams", "marks", "draw")
        result = PaperResult(winner, marks, rams, cut_short, false_bid=reason == "false_bid")
        outcome = outcome_of(result, seating, rules)
    except RuleError as error:
        values: dict[str, Any] = error.values
        raise Unreadable(error.code, error.template, column=_column(error, texts), **values) from None
    if reason == "cat" and marks is None:
        message = gettext_noop(
            "A cat is known by its totals. Give the marks and rams, or leave the reason out."
        )
        raise Unreadable("required", message, column="reason")
    if marks is not None and reason not in (None, "cut_short", "reported", outcome.reason):
        message = gettext_noop("The reason does not agree with the marks and rams.")
        raise Unreadable("contradicts_totals", message, column="reason")
    return Ending(rules, outcome, result)


def read_score(text: str) -> tuple[int, int] | None:
    if TIME_OF_DAY.fullmatch(text):
        return divmod(round(float(text) * 24 * 60), 60)
    return (int(found[1]), int(found[2])) if (found := SCORE.fullmatch(text)) else None


def spell_out(score: tuple[int, int], counts: ScoreKind, texts: dict[str, str]) -> None:
    """Fills in the cells that a score stands for."""
    a, b = score
    if counts == "points":
        texts["winner"] = texts["winner"] or ("draw" if a == b else "a" if a > b else "b")
    else:
        texts["marks_a"], texts["marks_b"] = map(str, score if counts == "marks" else (b, a))
        texts["rams_a"], texts["rams_b"] = texts["rams_a"] or "0", texts["rams_b"] or "0"


def _reason(texts: dict[str, str]) -> str | None:
    word = word_key(texts["reason"])
    if not word:
        return "draw" if word_key(texts["winner"]) in DRAWS else None
    if word not in REASONS:
        message = gettext_noop("“%(text)s” is not a reason for a match to end. Use one of: %(reasons)s.")
        reasons = ", ".join(LITHUANIAN_REASONS)
        raise Unreadable("invalid", message, column="reason", text=quoted(texts["reason"]), reasons=reasons)
    return REASONS[word]


def _winner(text: str) -> Side | None:
    if not text or text in DASHES:
        return None
    if (winner := WINNERS.get(word_key(text))) is None:
        message = gettext_noop("The winner is a or b, not “%(text)s”.")
        raise Unreadable("invalid", message, column="winner", text=quoted(text))
    return winner


def _count(texts: dict[str, str], column: str) -> int | None:
    try:
        return None if texts[column] in DASHES else read_count(texts[column])
    except Unreadable as error:
        error.problem = replace(error.problem, column=column)
        raise


def _totals(texts: dict[str, str], *, checked: bool) -> tuple[BySide | None, BySide | None]:
    counts = {column: _count(texts, column) for column in TOTAL_COLUMNS}
    if all(count is None for count in counts.values()):
        return None, None
    # An empty cell may be a nought or an oversight, and either total can turn a match. It is taken for
    # no rams only where something vouches for that: a dash, rams on the other side, or the stated winner.
    vouched = checked or counts["rams_a"] or counts["rams_b"]
    for column, count in counts.items():
        if count is None and texts[column] not in DASHES and not (column.startswith("rams") and vouched):
            message = gettext_noop("This total is missing. Write 0 if there were none.")
            raise Unreadable("required", message, column=column)
    marks_a, marks_b, rams_a, rams_b = (count or 0 for count in counts.values())
    return BySide(marks_a, marks_b), BySide(rams_a, rams_b)


def _forfeit(reason: str, winner: Side | None, rules: HouseRules) -> Ending:
    if reason == "forfeit":
        side = _needed(winner)
        return Ending(rules, Outcome(side, "forfeit"), ruling="forfeit", side=other(side))
    if winner:
        message = gettext_noop("Nobody wins a double forfeit.")
        raise Unreadable("contradicts_totals", message, column="winner")
    return Ending(rules, Outcome(None, "double_forfeit"), ruling="double_forfeit")


def _award(
    winner: Side | None, marks: BySide | None, rams: BySide | None, seating: Seating, rules: HouseRules
) -> Ending:
    side = _needed(winner)
    result = None
    if marks and rams and any((*marks, *rams)):
        result = PaperResult(None, marks, rams, cut_short=max(marks) < rules.target_marks)
        outcome_of(result, seating, rules)
    return Ending(rules, Outcome(side, "awarded"), result, "award", side)


def _needed(winner: Side | None) -> Side:
    if winner is None:
        raise Unreadable("required", gettext_noop("The winner is missing."), column="winner")
    return winner


def _column(error: RuleError, texts: dict[str, str]) -> str:
    """The rules name a pair of totals; the larger of the two is the likelier slip."""
    if error.field not in ("marks", "rams"):
        return error.field
    return max((f"{error.field}_a", f"{error.field}_b"), key=lambda column: _count(texts, column) or 0)
