"""One round, and a knockout's bracket, as the event's page, the projector and the printouts show them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext

from avinas_club.pages.lines import BY_TABLE, Line, lines_of
from avinas_club.pages.pair_titles import title_of, titled
from avinas_club.pages.rounds import Section, round_name, sections_of
from games.models import Event, Round
from leagues.formats.base import Format, progress_of
from leagues.queries.brackets import bracket_document
from leagues.queries.events import NAMED
from players.names import sort_key


@dataclass
class ShownRound:
    event: Event
    round: Round

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.round.matches.order_by(*BY_TABLE))

    @cached_property
    def progress(self) -> Format:
        return progress_of(self.event)

    @property
    def name(self) -> str:
        return round_name(self.progress, self.round.number)

    @cached_property
    def sections(self) -> list[Section]:
        return sections_of(self.progress, self.lines)

    @cached_property
    def byes(self) -> list[str]:
        byes = self.round.byes.select_related(*(f"entrant__{relation}" for relation in (*NAMED, "team")))
        return [title_of(bye.entrant) for bye in byes.order_by("slot")]

    @property
    def undecided(self) -> bool:
        return any(line.match.undecided for line in self.lines)

    @property
    def time_called(self) -> bool:
        return any(line.match.undecided and line.match.time_called for line in self.lines)

    @cached_property
    def places(self) -> list[tuple[str, str]]:
        """Where each entrant goes, in the club's alphabet: people look for their own name."""
        places = [(name, gettext("Sits out")) for name in self.byes]
        for line in self.lines:
            for side in line.sides:
                names = [side.title] if self.event.of_pairs else [name for _id, name in side.seats]
                places += [(name, line.place) for name in names]
        return sorted(places, key=lambda place: sort_key(place[0], self.event.club.language))


def drawn_bracket(event: Event) -> dict[str, Any] | None:
    if (drawn := progress_of(event).bracket) is None:
        return None
    bracket = bracket_document(drawn)
    pairs = [tie[side] for round in bracket["rounds"] for tie in round["ties"] for side in "ab" if tie[side]]
    named = {pair["id"]: pair for pair in titled(pairs)}
    bracket["champion"] = bracket["champion"] and named[bracket["champion"]["id"]]
    lines = {str(line.match.id): line for line in lines_of(event.matches.all())}
    last_rounds = {1: gettext("Final"), 2: gettext("Semi-finals"), 4: gettext("Quarter-finals")}
    for round in bracket["rounds"]:
        numbered = gettext("Round %(number)s") % {"number": round["number"]}
        round["name"] = last_rounds.get(len(round["ties"]), numbered)
        for tie in round["ties"]:
            tie["line"] = lines.get(tie["match"])
            tie["pairs"] = [pair and named[pair["id"]] for pair in (tie["a"], tie["b"])]
            tie["seeds"] = {pair["id"]: pair["seed"] for pair in tie["pairs"] if pair}
            if line := tie["line"]:
                tie["sides"] = [(side, tie["seeds"].get(str(side.pair_id))) for side in line.sides]
    return bracket if bracket["rounds"] else None
