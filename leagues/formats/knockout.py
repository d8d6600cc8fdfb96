from collections.abc import Mapping
from functools import cached_property

from django.utils.translation import gettext_lazy

from leagues.draws.knockout import opening_ties
from leagues.formats.base import Format
from leagues.formats.bracket import Bracket


class Knockout(Format):
    name = "knockout"
    order = 4
    title = gettext_lazy("Knockout")
    description = gettext_lazy("Pairs, seeded from a table of results. The losers are out.")
    settings = ("boards", "seeded_from", "playoff")
    whole_bracket = True

    @cached_property
    def bracket(self) -> Bracket:
        return Bracket(self, lambda: opening_ties(self.seeding()))

    @property
    def next_bracket(self) -> Bracket:
        return self.bracket

    def reached(self) -> Mapping[str, int]:
        return {} if self.event.old_figures else self.bracket.reached()
