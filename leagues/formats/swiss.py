from collections.abc import Sequence

from django.utils.translation import gettext, gettext_lazy

from common.refusals import Invalid
from games.models import Event
from leagues.draws.draw import Meeting, Place, shuffled
from leagues.draws.round_robin import meetings_left
from leagues.draws.swiss import draw_seeded, draw_swiss
from leagues.formats.base import Format


class Swiss(Format):
    name = "swiss"
    order = 2
    title = gettext_lazy("Swiss")
    description = gettext_lazy("Pairs. After the first round, those with about the same points meet.")
    settings = (*Format.settings, "playoff")
    few_meet = True

    @classmethod
    def check(cls, event: Event) -> None:
        if event.playoff and not event.round_limit:
            message = gettext("Say how many rounds of Swiss come before the play-off.")
            raise Invalid("invalid", message, "playoff")

    def plan(self, seed: str, pairings: Sequence[Meeting]) -> list[Place]:
        if not self.rounds and any(self.field[key].seed for key in self.active):
            return draw_seeded(self.with_seeds(shuffled(self.active, seed))).places()
        points = self.facts.points(self.by, self.active)
        return draw_swiss(points, self.meetings, [rest.key for rest in self.rests], seed).places()

    def played_out(self) -> str | None:
        # It goes on to rematches of everyone only where the organiser asked for that many rounds.
        if self.event.round_limit or len(self.active) < 2 or meetings_left(self.active, self.meetings):
            return None
        return gettext("Every pair has been drawn against every other.")
