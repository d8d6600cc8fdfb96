"""A knockout's bracket, with each round's name and each tie's match."""

from typing import Any

from django.utils.translation import gettext

from avinas_club.pages.pair_titles import Titles
from avinas_club.pages.public.lines import lines_of
from games.models import Event
from leagues.queries.brackets import bracket_of


def drawn_bracket(event: Event) -> dict[str, Any] | None:
    if event.format != Event.Format.KNOCKOUT:
        return None
    bracket, titles = bracket_of(event), Titles(event.club)
    bracket["champion"] = bracket["champion"] and titles.row(bracket["champion"])
    lines = {str(line.match.id): line for line in lines_of(event.matches.all())}
    last_rounds = {1: gettext("Final"), 2: gettext("Semi-finals"), 4: gettext("Quarter-finals")}
    for round in bracket["rounds"]:
        numbered = gettext("Round %(number)s") % {"number": round["number"]}
        round["name"] = last_rounds.get(len(round["ties"]), numbered)
        for tie in round["ties"]:
            tie["line"] = lines.get(tie["match"])
            tie["pairs"] = [pair and titles.row(pair) for pair in (tie["a"], tie["b"])]
            tie["seeds"] = {pair["id"]: pair["seed"] for pair in tie["pairs"] if pair}
            if line := tie["line"]:
                tie["sides"] = [(side, tie["seeds"].get(str(side.pair_id))) for side in line.sides]
    return bracket if bracket["rounds"] else None
