"""One round, and a knockout's bracket, as the event's page, the projector and the printouts show them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from avinas_club.pages.lines import BY_TABLE, Line, lines_of
from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.rounds import Section, bracket_round_name, round_name, sections_of
from games.models import Round, Status
from leagues.formats.base import Format
from leagues.models import Entrant
from leagues.queries.brackets import bracket_document
from leagues.queries.events import NAMED
from players.names import sort_key
from scoring.seats import SIDES

# With the three rounds that follow from them, they fill a page in landscape.
TIES_ON_A_PAGE = 8


@dataclass
class ShownRound:
    progress: Format
    round: Round

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.round.matches.order_by(*BY_TABLE))

    @property
    def name(self) -> str:
        return round_name(self.progress, self.round.number)

    @cached_property
    def sections(self) -> list[Section]:
        return sections_of(self.progress, self.lines)

    @cached_property
    def resting(self) -> list[Entrant]:
        byes = self.round.byes.select_related(*(f"entrant__{relation}" for relation in (*NAMED, "team")))
        return [bye.entrant for bye in byes.order_by("slot")]

    @property
    def byes(self) -> list[str]:
        return [title_of(entrant) for entrant in self.resting]

    @property
    def undecided(self) -> bool:
        return any(line.match.undecided for line in self.lines)

    @property
    def time_called(self) -> bool:
        return any(line.match.undecided and line.match.time_called for line in self.lines)

    @property
    def waiting(self) -> int:
        return sum(line.waits for line in self.lines)

    @property
    def sitting_down(self) -> list[Line]:
        """Called to their tables and not begun. In a round with no tables, a match's number is its place."""
        numbered = not any(line.table or line.waits for line in self.lines)
        return [
            line for line in self.lines if line.match.status == Status.SCHEDULED and (line.table or numbered)
        ]

    @cached_property
    def places(self) -> list[tuple[str, Line | None]]:
        """Each person's match, if any, in the club's alphabet: people look for their own name."""
        lines = sorted(self.lines, key=lambda line: line.match.undecided)
        seated = {id: (name, line) for line in lines for side in line.sides for id, name in side.seats}
        # Someone with a bye may be standing in at a table.
        resting = {each.id: (each.name, None) for who in self.resting for each in who.players}
        places = (resting | seated).values()
        return sorted(places, key=lambda place: sort_key(place[0], self.progress.event.club.language))


def drawn_bracket(progress: Format) -> dict[str, Any] | None:
    """The API's document, with each round's name, and each tie's `line` and `entrants` in the reader's language."""
    if not (progress.bracket and progress.bracket.drawn):
        return None
    bracket, event = dict[str, Any](bracket_document(progress.bracket)), progress.event
    titles = {key: title_of(entrant) for key, entrant in progress.entrants.items()}
    matches = event.matches.filter(round__number__gte=progress.bracket.first)
    lines = {str(line.match.id): line for line in lines_of(matches)}

    def describe(tie: dict[str, Any], round: dict[str, Any]) -> None:
        counted = bool(tie["match"] and (event.boards or tie["best_of"] > 1))
        tie["round"], tie["drawn"] = round["number"], round["drawn"]
        tie["line"] = None if counted else lines.get(tie["match"])
        tie["entrants"] = [
            tie[side]
            and tie[side]
            | {
                "name": titles[tie[side]["id"]],
                "won": tie["winner"] == side and not tie["bye"],
                "wins": tie["wins"][side] if counted else None,
            }
            for side in SIDES
        ]

    for round in bracket["rounds"]:
        round["name"] = bracket_round_name(len(round["ties"]), round["number"])
        for tie in round["ties"]:
            describe(tie, round)
    if bracket["third_place"]:
        describe(bracket["third_place"], bracket["rounds"][-1])
    if bracket["champion"]:
        bracket["champion"]["name"] = titles[bracket["champion"]["id"]]
    return bracket | {"conflict": bool(progress.bracket.conflicts)}


def bracket_sheets(bracket: dict[str, Any]) -> list[dict[str, Any]]:
    """A large bracket in parts that each fit a page. The round that ends one part begins the next."""
    rounds, sheets = bracket["rounds"], []
    while len(rounds[0]["ties"]) > TIES_ON_A_PAGE:
        for part in range(len(rounds[0]["ties"]) // TIES_ON_A_PAGE):
            shares = [(round, TIES_ON_A_PAGE >> depth) for depth, round in enumerate(rounds[:4])]
            cut = [round | {"ties": round["ties"][part * n : (part + 1) * n]} for round, n in shares]
            sheets.append({"rounds": cut})
        rounds = rounds[3:]
    return [*sheets, bracket | {"rounds": rounds}]
