"""What holds a bracket up: a result changed after it went on, or pairs that are level across the cut."""

from typing import NamedTuple

from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.rounds import round_name
from leagues.formats.base import Format
from leagues.formats.bracket import PlayOff


class WrongSeat(NamedTuple):
    place: int
    round: str
    seated: list[str]
    due: list[str]
    begun: bool


def conflicts_in(progress: Format) -> list[WrongSeat]:
    if not (bracket := progress.bracket):
        return []
    found = []
    for at, due in bracket.conflicts.items():
        seated = bracket.outcome(*at).lines
        out, coming = (
            [title_of(progress.entrants[key]) for key in these if key and key not in those]
            for these, those in ((seated, due), (due, seated))
        )
        begun = at in bracket.ties and bracket.ties[at].begun
        found.append(WrongSeat(at[1], round_name(progress, at[0]), out, coming, begun))
    return found


def level_at_cut(progress: Format) -> list[str]:
    bracket = progress.next_bracket
    return list(bracket.cut.level) if isinstance(bracket, PlayOff) and not bracket.drawn else []
