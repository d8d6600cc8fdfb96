from collections.abc import Sequence

from django.utils.translation import gettext, gettext_lazy

from games.models import Event
from leagues.draws.draw import Meeting, Place
from leagues.draws.mixer import draw_mixer
from leagues.formats.base import Format


class Mixer(Format):
    name = "mixer"
    order = 1
    title = gettext_lazy("Mixer")
    description = gettext_lazy("People come alone and get a new partner in each round.")
    settings = ("round_limit", "leftovers")
    of_pairs = False
    few_meet = True

    def plan(self, seed: str, pairings: Sequence[Meeting]) -> list[Place]:
        seated, byes = [fixture.sides for fixture in self.fixtures], [rest.key for rest in self.rests]
        mixed = draw_mixer(self.active, seated, byes, "bye" if self._leftovers_rest else "play", seed)
        return [*(Place(*sides) for sides in mixed.tables), *map(Place.of, mixed.byes)]

    def too_few(self) -> str | None:
        if self._leftovers_rest and len(self.active) < 4:
            return gettext("A round needs at least four players, unless those left over may play.")
        return gettext("A round needs at least two players.") if len(self.active) < 2 else None

    @property
    def _leftovers_rest(self) -> bool:
        return self.event.leftovers == Event.Leftovers.BYE
