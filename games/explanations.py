"""Why a hand is worth what it is, and why a match ended as it did, in the reader's language."""

from functools import lru_cache

from django.utils.translation import get_language, gettext, ngettext

from scoring.hands import HandResult
from scoring.penalties import Penalty, Valuation


def rams(count: int) -> str:
    return ngettext("%(count)d ram", "%(count)d rams", count) % {"count": count}


def marks(count: int) -> str:
    return ngettext("%(count)d mark", "%(count)d marks", count) % {"count": count}


def amount(penalty: Penalty) -> str:
    return rams(penalty.rams) if penalty.unit == "rams" else marks(penalty.marks)


def explain_hand(valuation: Valuation, *, counted: bool = True) -> str:
    if not counted:
        return gettext("Not counted: the match was decided without this hand.")
    return _explain(valuation, get_language())


@lru_cache(maxsize=4096)
def _explain(valuation: Valuation, language: str | None) -> str:
    if valuation.loses_match:
        return gettext("False bid: the match is lost.")
    if valuation.penalty is None:
        return gettext("Everyone passed: nothing is written.")
    multipliers = {
        "knock": gettext("knock ×2"),
        "counter": gettext("counter-knock ×4"),
        "lost": gettext("declarers lost ×2"),
        "alone": gettext("with the dummy ×2"),
    }
    applied = ", ".join(multipliers[factor.name] for factor in valuation.penalty.factors[1:])
    cause = _what_happened(valuation.result) + (f" ({applied})" if applied else "")
    return f"{cause}: {amount(valuation.penalty)}."


def _what_happened(result: HandResult) -> str:
    if result.false_bid:
        return gettext("False bid")
    if result.margin:
        return {
            (True, "normal"): gettext("Auction won, the defenders had 31 points or more"),
            (True, "under_31"): gettext("Auction won, the defenders had under 31 points"),
            (True, "no_points"): gettext("Auction won, the defenders had no points"),
            (False, "normal"): gettext("Auction lost with 31 points or more"),
            (False, "under_31"): gettext("Auction lost with under 31 points"),
            (False, "no_points"): gettext("Auction lost with no points"),
        }[result.won, result.margin]
    count = result.sevens
    if result.won:
        text = ngettext("Won with %(count)d seven shown", "Won with %(count)d sevens shown", count)
    else:
        text = ngettext("Lost with %(count)d seven shown", "Lost with %(count)d sevens shown", count)
    return text % {"count": count}


def explain_reason(reason: str) -> str:
    return {
        "cat": gettext("The cat: the losers reached the target while the winners had no marks."),
        "rams": gettext("The losers are left as rams: standing rams lose, whatever the marks."),
        "marks": gettext("No rams stand, so the side with more marks loses."),
        "draw": gettext("No rams stand and the marks are level: a draw."),
        "false_bid": gettext("The losers made a false bid."),
        "forfeit": gettext("The losers forfeited the match."),
        "double_forfeit": gettext("Both sides forfeited, and both lose."),
        "awarded": gettext("The organiser awarded the match."),
        "reported": gettext("Only the winner was reported."),
    }[reason]
