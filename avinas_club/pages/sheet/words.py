"""What a sheet says. The page at the table gets the same phrases, to fill in without a signal."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from django.utils.translation import gettext, gettext_noop, ngettext

from scoring.seats import Side, other, side_of

MatchData = Mapping[str, Any]
Phrase = str | Callable[[int], str]

# Names are never declined or made to agree with a verb: the phrases are worded so that they need not be.
PHRASES: dict[str, Phrase] = {
    "pair": gettext_noop("%(first)s and %(second)s"),
    "dummy": gettext_noop("Jonelis"),
    "rams": lambda n: ngettext("%(n)s ram", "%(n)s rams", n),
    "marks": lambda n: ngettext("%(n)s mark", "%(n)s marks", n),
    "struck": lambda n: ngettext("(%(n)s struck out)", "(%(n)s struck out)", n),
    "of_target": gettext_noop("of %(target)s"),
    "rams_to": lambda n: ngettext("%(n)s ram to %(names)s", "%(n)s rams to %(names)s", n),
    "marks_to": lambda n: ngettext("%(n)s mark to %(names)s", "%(n)s marks to %(names)s", n),
    "match_lost": gettext_noop("The match is lost by %(names)s"),
    "nothing_written": gettext_noop("Nothing is written"),
    "uncounted": gettext_noop("Not counted: the match had ended"),
    "declared_by": gettext_noop("Declared by %(names)s."),
    "declarer_points": gettext_noop("Declarers’ points: %(points)s."),
    "defender_points": gettext_noop("Defenders’ points: %(points)s."),
    "level": gettext_noop("If it ended now, it would be a draw."),
    "leading": gettext_noop("If it ended now, %(names)s would win."),
    "won": gettext_noop("%(names)s won!"),
    "no_winner": gettext_noop("Nobody won."),
    "void": gettext_noop("This match is void."),
    "reason_void": gettext_noop("It counts nowhere."),
    "reason_cat": gettext_noop("A cat for %(names)s: all the marks against none."),
    "reason_rams": gettext_noop("Left as rams: %(names)s. Standing rams lose, whatever the marks."),
    "reason_marks": gettext_noop("No rams are standing, and %(names)s got more marks."),
    "reason_draw": gettext_noop("A draw: no rams are standing and the marks are level."),
    "reason_false_bid": gettext_noop("A false bid by %(names)s ended the match."),
    "reason_forfeit": gettext_noop("%(names)s forfeited the match."),
    "reason_double_forfeit": gettext_noop("Both sides forfeited the match."),
    "reason_awarded": gettext_noop("The organiser awarded the match."),
    "reason_reported": gettext_noop("Only the winner was reported."),
}


def one_stop(text: str) -> str:
    """A name such as "Ona B." lends its full stop to the sentence that it ends."""
    return re.sub(r"(?<=\w)\.\.(?!\S)", ".", str(text))


def say(name: str, **values: Any) -> str:
    phrase = PHRASES[name]
    return one_stop((gettext(phrase) if isinstance(phrase, str) else phrase(values["n"])) % values)


def side_name(match: MatchData, side: Side) -> str:
    """Both partners. The dummy is named beside a lone player."""
    names = match["names"][side]
    if len(names) == len(match["names"][other(side)]) == 1:
        return str(names[0])
    return say("pair", first=names[0], second=seat_name(match, f"{side}2"))


def seat_name(match: MatchData, seat: Any) -> str:
    """Who sits in a seat, or on a side."""
    if len(seat) == 1:
        return side_name(match, seat)
    names, place = match["names"][side_of(seat)], int(seat[1]) - 1
    return str(names[place]) if place < len(names) else say("dummy")


def verdict(match: MatchData) -> tuple[str, str]:
    """The result and its reason; while the match is in play, no result and who would win."""
    if match.get("status") == "void":
        return say("void"), say("reason_void")
    outcome, leader = match["outcome"], match.get("leader")
    if not outcome:
        return "", say("leading", names=side_name(match, leader)) if leader else say("level")
    winner, reason = outcome["winner"], f"reason_{outcome['reason']}"
    if not winner:
        return say("no_winner"), say(reason)
    return say("won", names=side_name(match, winner)), say(reason, names=side_name(match, other(winner)))


def written(match: MatchData, hand: Mapping[str, Any]) -> str:
    """What a hand puts on the sheet: "2 rams to Ona and Jonas"."""
    if not hand.get("counted", True):
        return say("uncounted")
    if penalty := hand["penalty"]:
        unit = "rams" if penalty["rams"] else "marks"
        return say(f"{unit}_to", n=penalty[unit], names=side_name(match, penalty["side"]))
    if hand.get("false_bid"):
        return say("match_lost", names=side_name(match, side_of(hand["declarer"])))
    return say("nothing_written")


def hand_reason(match: MatchData, hand: Mapping[str, Any]) -> str:
    parts = [say("declared_by", names=seat_name(match, hand["declarer"]))] if hand.get("declarer") else []
    if hand.get("counted", True):
        parts.append(hand["explanation"])
    for name in ("declarer_points", "defender_points"):
        if hand.get(name) is not None:
            parts.append(say(name, points=hand[name]))
    return " ".join(parts)
