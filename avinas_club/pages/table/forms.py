"""The plain forms that stand in for the script. They check shapes; the operations check the rules."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID, uuid4, uuid5

from django import forms
from django.utils.translation import get_language, gettext, gettext_lazy

from avinas_club.pages.forms import NOBODY, id_choice, sides_from
from avinas_club.pages.sheet.words import MatchData, say, seat_name
from avinas_club.pages.table.phrases import phrases_in
from common.limits import MAX_NAME
from games.operations.endings import MAX_NOTE
from players.names import search_key
from scoring.hands import Hand
from scoring.seats import SEATS, SIDES, Seating, other, side_of

SEAT_LABELS = {
    "a1": gettext_lazy("One side: a player"),
    "a2": gettext_lazy("One side: the partner, if any"),
    "b1": gettext_lazy("The other side: a player"),
    "b2": gettext_lazy("The other side: the partner, if any"),
}


def _radios(label: Any, choices: Any = (), **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect, **options)


def _points(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=120)


class PlaceForm(forms.Form):
    """Sent twice, an entry is still one hand; sent from an old page, it is caught."""

    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)
    after = forms.UUIDField(widget=forms.HiddenInput, required=False)


class HandForm(forms.Form):
    declarer = _radios(gettext_lazy("Who declared?"))
    sevens = _radios(
        gettext_lazy("How many sevens were shown?"),
        [*((n, n) for n in "1234"), ("0", gettext_lazy("None: an auction"))],
    )
    knock = _radios(
        gettext_lazy("With sevens: was there a knock?"),
        [
            ("none", gettext_lazy("No knock")),
            ("knock", gettext_lazy("Knocked")),
            ("counter", gettext_lazy("Counter-knocked")),
        ],
        initial="none",
        required=False,
    )
    result = _radios(
        gettext_lazy("How did it end?"),
        [
            ("won", gettext_lazy("Declarers won")),
            ("lost", gettext_lazy("Declarers lost")),
            ("false_bid", gettext_lazy("False bid")),
        ],
        required=False,
    )
    margin = _radios(
        gettext_lazy("In an auction: the losers’ points"),
        [
            ("", gettext_lazy("Not given")),
            ("normal", gettext_lazy("31 or more")),
            ("under_31", gettext_lazy("2 to 30")),
            ("no_points", gettext_lazy("No points")),
        ],
        required=False,
    )
    declarer_points = _points(gettext_lazy("The declarers’ exact points, if counted"))
    defender_points = _points(gettext_lazy("The defenders’ exact points, if counted"))

    def __init__(self, match: MatchData, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data)
        seats = Seating(*(len(match["names"][side]) for side in SIDES)).seats
        choices = [(seat, seat_name(match, seat)) for seat in seats]
        self.fields["declarer"] = _radios(self.fields["declarer"].label, choices)

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("sevens") == "0" and given.get("knock") in ("knock", "counter"):
            self.add_error("knock", gettext("There is no knock in an auction."))
        if given.get("sevens", "0") != "0" and given.get("result") == "false_bid":
            self.add_error("result", gettext("A false bid can only follow an auction."))

    def hand(self) -> Hand:
        given = self.cleaned_data
        facts = {name: given[name] for name in ("declarer", "declarer_points", "defender_points")}
        facts["won"] = {"won": True, "lost": False}.get(given["result"])
        if sevens := int(given["sevens"]):
            return Hand("sevens", sevens=sevens, knock=given["knock"] or None, **facts)
        if given["result"] == "false_bid":
            return Hand("auction", given["declarer"], false_bid=True)
        return Hand("auction", margin=given["margin"] or None, **facts)


class HandIdForm(forms.Form):
    hand = forms.UUIDField()


class AnswerForm(forms.Form):
    side = forms.ChoiceField(choices=[(side, side) for side in SIDES])
    winner = forms.ChoiceField(choices=[(side, side) for side in SIDES], required=False)
    note = forms.CharField(max_length=MAX_NOTE, required=False)


class SeatsForm(forms.Form):
    """Names are picked from `roster`, or typed: for a guest, or for all where there is no roster."""

    def __init__(self, roster: Mapping[str, str] | None, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, auto_id="seat_%s")
        self.roster = roster
        for seat, label in SEAT_LABELS.items():
            if roster is None:
                self.fields[seat] = forms.CharField(label=label, max_length=MAX_NAME, required=seat[1] == "1")
            else:
                self.fields[seat] = id_choice(label, [NOBODY, *roster.items()], required=False)
                label = gettext_lazy("Or a guest’s name")
                self.fields[f"{seat}_guest"] = forms.CharField(
                    label=label, max_length=MAX_NAME, required=False
                )
        dealers = [(seat, SEAT_LABELS[seat]) for seat in SEATS]
        self.fields["dealer"] = forms.ChoiceField(label=gettext("Who deals first?"), choices=dealers)

    def clean(self) -> None:
        if self.roster is None:
            self._leave_out_the_dummy()
        else:
            self._check_guests(self.roster.values())

    def _leave_out_the_dummy(self) -> None:
        given = self.cleaned_data
        typed = [seat for seat in SEATS if search_key(given.get(seat, "")) == search_key(say("dummy"))]
        given |= dict.fromkeys(typed, "")
        sides = sides_from(given)
        for seat in typed:
            if (len(sides[side_of(seat)]), len(sides[other(side_of(seat))])) != (1, 2):
                self.add_error(seat, phrases_in(get_language())["dummy_typed"])

    def _check_guests(self, names: Iterable[str]) -> None:
        listed = {search_key(name): name for name in names}
        for seat in SEATS:
            chosen, guest = self.cleaned_data.get(seat), self.cleaned_data.get(f"{seat}_guest", "")
            if (chosen and guest) or (seat[1] == "1" and not (chosen or guest)):
                self.add_error(seat, gettext("Choose a player, or type a guest’s name."))
            elif namesake := listed.get(search_key(guest)):
                message = gettext("%(name)s is already on the list. Choose that name, or add an initial.")
                self.add_error(f"{seat}_guest", message % {"name": namesake})

    def seat_guests(self, match_id: UUID) -> dict[UUID, str]:
        """Gives each typed guest an id, the same if the form is sent twice. Returns their names by id."""
        given = self.cleaned_data
        ids = {seat: uuid5(match_id, seat) for seat in SEATS if given[f"{seat}_guest"]}
        given.update(ids.items())
        return {id: given[f"{seat}_guest"] for seat, id in ids.items()}
