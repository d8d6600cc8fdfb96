"""One round, as the event's page, the projector and the printed seating show it."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext

from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.public.lines import BY_TABLE, Line, lines_of
from games.models import Event, Round
from leagues.queries.events import NAMED
from players.names import sort_key


@dataclass
class ShownRound:
    event: Event
    round: Round

    @property
    def path(self) -> str:
        return f"/c/{self.event.club.slug}/events/{self.event.id}/rounds/{self.round.number}/"

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.round.matches.order_by(*BY_TABLE))

    @cached_property
    def byes(self) -> list[str]:
        byes = self.round.byes.select_related(*(f"entrant__{relation}" for relation in NAMED))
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
