"""A bracket as it is shown."""

from typing import Annotated, TypedDict

from common.documents import IdText, id_text
from games.documents.sheets import Counts, SideText
from games.models import Status
from leagues.draws.knockout import Lines, following_ties, opening_ties
from leagues.formats.bracket import THIRD_PLACE, Bracket, Outcome


class BracketLine(TypedDict):
    id: Annotated[IdText, "The pair's."]
    name: str
    seed: int | None


class BracketTie(TypedDict):
    a: BracketLine | None
    b: BracketLine | None
    match: IdText | None
    status: Annotated[str, Status] | None
    bye: bool
    winner: SideText | None
    conflict: bool
    best_of: int
    matches: list[IdText]
    wins: Counts
    tie: IdText | None


class BracketRound(TypedDict):
    number: int
    drawn: bool
    ties: Annotated[list[BracketTie], "The winners of each two meet in the next round."]


class BracketDocument(TypedDict):
    rounds: list[BracketRound]
    third_place: BracketTie | None
    champion: BracketLine | None


def bracket_document(bracket: Bracket) -> BracketDocument:
    """Every round to the final; it has no rounds until the first is drawn.

    A line of a round not yet drawn is filled in as soon as it is known.
    """
    if not bracket.drawn:
        return {"rounds": [], "third_place": None, "champion": None}
    event, shown = bracket.of, _Shown(bracket)
    rounds, before, third_place = list[BracketRound](), list[Outcome](), None
    for number in range(bracket.first, bracket.last + 1):
        drawn = number <= event.rounds_drawn
        expected = _expected(bracket, before, "winner")
        outcomes = bracket.outcomes(number)[: bracket.width(number)] if drawn else expected
        ties = [
            shown.tie(number, place, outcome, expected[place].lines if before else None)
            for place, outcome in enumerate(outcomes)
        ]
        rounds.append({"number": number, "drawn": drawn, "ties": ties})
        if bracket.has_third_place(number):
            played = (number, THIRD_PLACE) in bracket.ties
            outcome = (
                bracket.outcome(number, THIRD_PLACE) if played else _expected(bracket, before, "loser")[0]
            )
            third_place = shown.tie(number, THIRD_PLACE, outcome, None)
        before = outcomes
    unsettled = bracket.conflicts or any(fixture.round < bracket.last for fixture in bracket.open_matches)
    return {
        "rounds": rounds,
        "third_place": third_place,
        "champion": None if unsettled else shown.line(before[0].winner),
    }


def _expected(bracket: Bracket, before: list[Outcome], who: str) -> list[Outcome]:
    """Of a round that is not drawn. One who will have no opponent is through already."""
    coming = following_ties(bracket.present(getattr(outcome, who) for outcome in before))
    known = [one.decided and other.decided for one, other in zip(before[::2], before[1::2], strict=False)]
    return [
        Outcome((a, b), True, a or b) if sure and not (a and b) else Outcome((a, b), False)
        for (a, b), sure in zip(coming, known, strict=True)
    ]


class _Shown:
    def __init__(self, bracket: Bracket) -> None:
        self.bracket = bracket
        numbered = opening_ties([str(seed) for seed in range(1, bracket.size + 1)])
        self.seeds = {
            key: seed
            for outcome, seeds in zip(bracket.outcomes(bracket.first), numbered, strict=True)
            for key, seed in zip(outcome.lines, (int(seed) for seed in seeds if seed), strict=False)
        }

    def line(self, key: str | None) -> BracketLine | None:
        entrant = self.bracket.of.entrants.get(key or "")
        return {"id": entrant.key, "name": entrant.name, "seed": self.seeds.get(key)} if entrant else None

    def tie(self, number: int, place: int, outcome: Outcome, expected: Lines | None) -> BracketTie:
        tie, (a, b) = self.bracket.ties.get((number, place)), outcome.lines
        if not tie and expected and a and a == expected[1]:
            # A bye is shown on the line that leads to it.
            a, b = b, a
        played = tie.fixtures[: len(tie.fixtures) - len(tie.surplus)] if tie else ()
        return {
            "a": self.line(a),
            "b": self.line(b),
            "match": str(played[-1].id) if played else None,
            "status": played[-1].status if played else None,
            "bye": bool(outcome.winner and not tie),
            "winner": outcome.winner and ("a" if outcome.winner == a else "b"),
            "conflict": (number, place) in self.bracket.conflicts,
            "best_of": self.bracket.best_of(number, place),
            "matches": [str(fixture.id) for fixture in played],
            "wins": dict(zip("ab", tie.wins if tie else (0, 0), strict=True)),
            "tie": tie and id_text(tie.id),
        }
