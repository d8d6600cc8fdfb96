from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from django.utils.translation import gettext, gettext_lazy

from leagues.draws.draw import Meeting, Place
from leagues.draws.groups import NAMES, fill_groups
from leagues.draws.round_robin import draw_round_robin, meetings_left
from leagues.formats.base import Format


class RoundRobin(Format):
    name = "round_robin"
    order = 3
    title = gettext_lazy("Round robin")
    description = gettext_lazy("Pairs. Each meets every other, in one night or as a league’s fixtures.")
    settings = (*Format.settings, "legs", "groups", "seeded_from", "playoff")
    # Everyone plays the same matches, so a bye's points could only distort the table.
    bye_earns = False
    draws_ahead = True

    def plan(self, seed: str, pairings: Sequence[Meeting]) -> list[Place]:
        # It is one schedule, so all its rounds share a seed.
        seed = self.rounds[0].seed if self.rounds else seed
        draws = [draw_round_robin(members, met, self.event.legs, seed) for members, met in self._fields()]
        return sorted((place for draw in draws for place in draw.places()), key=lambda place: not place.b)

    def played_out(self) -> str | None:
        if len(self.active) < 2 or self.meetings_left() or (self.event.groups and not self.rounds):
            return None
        return gettext("Every pair has been drawn against every other.")

    def too_few(self) -> str | None:
        if self.event.groups and not self.rounds and min(map(len, self._groups.values())) < 2:
            message = gettext("Each of the %(count)d groups needs at least two entrants.")
            return message % {"count": self.event.groups}
        return super().too_few()

    def bye_is_scored(self, byes_so_far: int) -> bool:
        """Only one a leg, however long a late arrival keeps the others waiting."""
        return byes_so_far < self.event.legs

    def meetings_left(self) -> int:
        return sum(meetings_left(members, met, self.event.legs) for members, met in self._fields())

    def new_groups(self) -> dict[str, str]:
        given = {key: entrant.group for key, entrant in self.field.items() if entrant.group}
        if not self.event.groups or given.keys() >= set(self.active):
            return {}
        return fill_groups(self.seeding(), given, self.event.groups)

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        if not self.event.groups:
            return {"": self.active}
        groups: dict[str, list[str]] = {name: [] for name in NAMES[: self.event.groups]}
        new = self.new_groups()
        for key in self.active:
            groups[self.field[key].group or new[key]].append(key)
        return groups

    def _fields(self) -> list[tuple[list[str], list[Meeting]]]:
        """Each group's members, and their meetings so far."""
        group_of = {key: name for name, members in self._groups.items() for key in members}
        met = defaultdict(list)
        for meeting in self.meetings:
            met[group_of.get(meeting[0])].append(meeting)
        return [(members, met[name]) for name, members in self._groups.items()]
