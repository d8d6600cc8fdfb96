"""Draws a match, given in the shape that the API answers with."""

from typing import Any

from django import template

from avinas_club.pages import pair_titles
from avinas_club.pages.chances import chance_bar
from avinas_club.pages.public.afterwards import afterwards_of
from avinas_club.pages.sheet import svg as drawing
from avinas_club.pages.sheet import words
from avinas_club.pages.sheet.words import MatchData, say
from games.callers import Caller
from games.models import Match
from scoring.rules import STANDARD_RULES
from scoring.seats import SIDES, Side

register = template.Library()
register.filter("side_name", words.side_name)
register.filter("one_stop", words.one_stop, is_safe=True)
register.filter("title_of", pair_titles.title_of)
register.filter("together", pair_titles.together)
register.filter("in_words", pair_titles.in_words)


@register.inclusion_tag("sheet/sheet.html")
def sheet(match: MatchData) -> dict[str, Any]:
    columns = [_column(match, side) for side in SIDES]
    headline, reason = words.verdict(match)
    return {
        "columns": columns,
        "has_cat": any(column["has_cat"] for column in columns),
        "decided": bool(headline),
        "headline": headline,
        "reason": reason,
    }


def _column(match: MatchData, side: Side) -> dict[str, Any]:
    rams, struck, marks = ((match.get(name) or {}).get(side, 0) for name in ("rams", "rams_struck", "marks"))
    target = match.get("rules", {}).get("target_marks", STANDARD_RULES.target_marks)
    outcome = match["outcome"]
    return {
        "side": side,
        "names": words.side_name(match, side),
        "rams": drawing.rams(rams, struck),
        "marks": drawing.marks(marks, target),
        "rams_text": say("rams", n=rams),
        "struck_text": say("struck", n=struck) if struck else "",
        "marks_text": say("marks", n=marks),
        "target_text": say("of_target", target=target),
        "has_cat": bool(outcome) and outcome["reason"] == "cat" and outcome["winner"] != side,
    }


@register.inclusion_tag("sheet/hands.html", takes_context=True)
def hand_list(context: template.Context, match: MatchData, change_url: str = "") -> dict[str, Any]:
    """With `change_url`, each line links to that address followed by the hand's id.

    On a club's pages, a hand that was entered card by card links to its replay.
    """
    lines = [
        {**hand, "written": words.written(match, hand), "reason": words.hand_reason(match, hand)}
        for hand in match["hands"]
    ]
    club = getattr(context.get("request"), "club", None)
    return {"lines": lines, "change_url": change_url, "club": club, "match_id": match.get("id")}


@register.inclusion_tag("public/afterwards.html")
def afterwards(caller: Caller, match: Match) -> dict[str, Any]:
    """For the table's plain page, which has no script to fetch that part."""
    return {"after": afterwards_of(caller, match)}


@register.inclusion_tag("sheet/cat.html")
def cat(size: str = "", label: str = "") -> dict[str, str]:
    """`size` is "icon" or "picture". Without a label the cat is decoration."""
    return {"size": size, "label": label}


@register.filter
def verdict(match: MatchData) -> str:
    return " ".join(filter(None, words.verdict(match)))


register.inclusion_tag("sheet/chance_bar.html")(chance_bar)
