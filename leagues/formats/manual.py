from collections.abc import Sequence

from django.utils.translation import gettext_lazy

from leagues.draws.draw import Draw, Meeting, Place
from leagues.formats.base import Format


class Manual(Format):
    name = "manual"
    order = 5
    title = gettext_lazy("Own draw")
    description = gettext_lazy("Pairs. You draw each round yourself, by cards or by lot, and type it in.")
    few_meet = True
    by_hand = True

    def plan(self, seed: str, pairings: Sequence[Meeting]) -> list[Place]:
        paired = {key for meeting in pairings for key in meeting}
        return Draw(list(pairings), [key for key in self.active if key not in paired]).places()
