"""What holds a bracket up: a result changed after it went on, or pairs that are level across the cut."""

from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.forms import Form
from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.rounds import round_name
from common.refusals import Invalid
from leagues.formats.base import Format
from leagues.formats.bracket import PlayOff
from leagues.operations.entrants import change_entrant


class WrongSeat(NamedTuple):
    place: int
    round: str
    seated: list[str]
    due: list[str]
    begun: bool


def conflicts_in(progress: Format) -> list[WrongSeat]:
    bracket, found = progress.bracket, list[WrongSeat]()
    for at, due in bracket.conflicts.items() if bracket else ():
        assert bracket
        seated = bracket.outcome(*at).lines
        out, coming = (
            [title_of(progress.entrants[key]) for key in these if key and key not in those]
            for these, those in ((seated, due), (due, seated))
        )
        found.append(
            WrongSeat(
                at[1], round_name(progress, at[0]), out, coming, at in bracket.ties and bracket.ties[at].begun
            )
        )
    return found


def level_at_cut(progress: Format) -> list[str]:
    bracket = progress.next_bracket
    return list(bracket.cut.level) if isinstance(bracket, PlayOff) and not bracket.drawn else []


class DeciderForm(Form):
    """The order of those who are level, as the organiser has settled it by lot or by a further hand."""

    action = "decide"

    def __init__(self, request: ClubRequest, progress: Format) -> None:
        super().__init__(request)
        self.entrants = {key: progress.entrants[key] for key in level_at_cut(progress)}
        places: Any = [("", "—"), *((place, place) for place in range(1, len(self.entrants) + 1))]
        for key, entrant in self.entrants.items():
            group = entrant.group and gettext("Group %(name)s") % {"name": entrant.group}
            self.fields[key] = forms.TypedChoiceField(
                label=title_of(entrant), help_text=group, choices=places, coerce=int
            )

    def save(self) -> str:
        if len(set(self.cleaned_data.values())) < len(self.entrants):
            raise Invalid("invalid", gettext("Give each a different place."))
        for key, entrant in self.entrants.items():
            change_entrant(self.request.caller, entrant, decider=self.cleaned_data[key])
        return gettext("Saved.")
