"""How an event came out: everyone's place, and whether it was played to its end."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from avinas_club.pages.pair_titles import title_of, together
from leagues.formats.base import Format
from leagues.models import Entrant


class Place(NamedTuple):
    """`members` is empty where the name says who they are."""

    number: int
    shared: bool
    name: str
    members: str


@dataclass
class Ending:
    progress: Format

    @cached_property
    def places(self) -> list[Place]:
        placed = self.progress.named_placings()
        sharing = Counter(number for number, _ in placed)
        return [Place(number, sharing[number] > 1, title_of(who), _members(who)) for number, who in placed]

    @property
    def final(self) -> bool:
        return bool(self.progress.rounds) and self.progress.over

    @property
    def closed_early(self) -> bool:
        """An event with no set number of rounds ends whenever it is closed."""
        progress, event = self.progress, self.progress.event
        more_due = progress.open_matches or progress.bracket or event.round_limit or progress.draws_ahead
        return event.closed and not progress.finished and bool(more_due)

    @property
    def winners(self) -> list[str]:
        """With groups and no play-off, the first of each."""
        return [place.name for place in self.places if place.number == 1]

    @property
    def beyond_the_table(self) -> bool:
        """Whether the places say more than the event's own table."""
        return bool(self.progress.bracket or self.progress.event.groups)


def _members(entrant: Entrant) -> str:
    if entrant.team:
        return ", ".join(player.name for player in entrant.team.players)
    return together(entrant.players) if entrant.pair and entrant.pair.name else ""
