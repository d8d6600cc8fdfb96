"""The foot of a paper sheet, as it is typed in."""

from datetime import datetime, time
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.organiser.night.choices import player_choices, season_choices
from avinas_club.pages.organiser.night.submitting import CreatingForm, Form, day_field, id_choice
from avinas_club.pages.sheet.words import MatchData, side_name, verdict
from common.refusals import Invalid
from games.documents import match_rows
from games.models import Match, Status
from games.operations.confirmation import confirm
from games.operations.endings import set_result
from games.operations.matches import NewMatch, start_match
from scoring.paper import PaperResult
from scoring.seats import SEATS, SIDES, BySide, other

TOTALS = ("marks_a", "rams_a", "marks_b", "rams_b")
SEAT_LABELS = {
    "a1": gettext_lazy("First side: player"),
    "a2": gettext_lazy("First side: partner"),
    "b1": gettext_lazy("Second side: player"),
    "b2": gettext_lazy("Second side: partner"),
}


def _total(label: Any) -> forms.IntegerField:
    # Not a number input, whose value a scroll of the wheel would change.
    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off", "maxlength": 4})
    return forms.IntegerField(label=label, min_value=0, max_value=9999, required=False, widget=widget)


def seat_fields(choices: list[tuple[str, str]], **options: Any) -> dict[str, forms.Field]:
    """A side without a partner is a lone player."""
    return {
        seat: id_choice(label, choices=[("", "—"), *choices], required=seat in SEATS[:2], **options)
        for seat, label in SEAT_LABELS.items()
    }


def sides_from(values: dict[str, Any]) -> Any:
    return {side: [id for n in "12" if (id := values[side + n])] for side in SIDES}


class TotalsForm(Form):
    marks_a = _total(gettext_lazy("Marks"))
    rams_a = _total(gettext_lazy("Rams"))
    marks_b = _total(gettext_lazy("Marks"))
    rams_b = _total(gettext_lazy("Rams"))
    ending = forms.ChoiceField(label=gettext_lazy("How it ended"), required=False)

    request: ClubRequest

    def name_sides(self, names: dict[str, str], *, false_bid: bool) -> None:
        self.names = names
        for name in TOTALS:
            self.fields[name].widget.attrs["aria-label"] = f"{self.fields[name].label}: {names[name[-1]]}"
        endings = [("", gettext("Played to the end")), ("cut_short", gettext("Cut short"))]
        endings += [
            (f"won:{s}", gettext("No totals. Winners: %(names)s") % {"names": names[s]}) for s in SIDES
        ]
        if false_bid:
            endings += [
                (f"false_bid:{s}", gettext("False bid: %(names)s") % {"names": names[s]}) for s in SIDES
            ]
        self.fields["ending"].choices = endings  # type: ignore[attr-defined]

    def paper_result(self) -> PaperResult:
        values = self.cleaned_data
        ending, _, side = values["ending"].partition(":")
        winner = other(side) if ending == "false_bid" else side or None
        if winner and all(values[name] is None for name in TOTALS):
            return PaperResult(winner, false_bid=ending == "false_bid")
        for name in ("marks_a", "marks_b"):
            # Were an empty box taken for none, a slip of the finger would give a cat.
            if values[name] is None:
                raise Invalid("required", gettext("Type the marks of both sides, 0 for none."), name)
        marks = BySide(values["marks_a"], values["marks_b"])
        rams = BySide(values["rams_a"] or 0, values["rams_b"] or 0)
        return PaperResult(winner, marks, rams, ending == "cut_short", ending == "false_bid")

    def accept(self, match: Match) -> str:
        """What an organiser types needs nobody else's confirmation."""
        sheet = match_rows([match], inside=True)[0]
        if self.request.may_organise and match.status in (Status.UNCONFIRMED, Status.DISPUTED):
            confirm(self.request.caller, match.id, None, sheet["outcome"]["winner"])
        return " ".join([gettext("Saved."), *verdict(sheet)])


class ResultForm(TotalsForm):
    """For a match that exists. It remembers what it showed, so a row left alone undoes nobody's work."""

    def __init__(
        self, request: ClubRequest, match: Match, sheet: MatchData, data: Any, **options: Any
    ) -> None:
        super().__init__(data, initial=_as_typed(match.result or {}), **options)
        self.request, self.match = request, match
        self.name_sides(
            {side: side_name(sheet, side) for side in SIDES}, false_bid=match.rules["false_bid"] == "match"
        )
        for field in self.fields.values():
            field.show_hidden_initial = True

    def save(self) -> str:
        if self.match.ruling:
            raise Invalid("ruled", gettext("This match has a ruling. Take that back first."))
        return self.accept(set_result(self.request.caller, self.match.id, self.paper_result()).match)


def _as_typed(result: dict[str, Any]) -> dict[str, Any]:
    typed = {
        f"{unit}_{side}": result[unit][side] for unit in ("marks", "rams") if unit in result for side in SIDES
    }
    if result.get("false_bid"):
        return typed | {"ending": f"false_bid:{other(result['winner'])}"}
    if not typed and result:
        return {"ending": f"won:{result['winner']}"}
    return typed | {"ending": "cut_short" if result.get("cut_short") else ""}


class SheetForm(TotalsForm, CreatingForm):
    """A friendly or a season's match, known only from its paper sheet."""

    day = day_field(gettext_lazy("Played on"), initial=timezone.localdate)

    def __init__(self, request: ClubRequest, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.request = request
        club = request.club
        self.fields["season"] = id_choice(gettext("Season"), choices=season_choices(club), required=False)
        self.fields |= seat_fields(player_choices(club))
        self.fields["a1"].widget.attrs["autofocus"] = True
        names = {"a": gettext("first side"), "b": gettext("second side")}
        layers = [club.rules, *club.seasons.filter(closed=False).values_list("rules", flat=True)]
        self.name_sides(names, false_bid=any(rules.get("false_bid") == "match" for rules in layers))

    def save(self) -> str:
        values, club = self.cleaned_data, self.request.club
        today = timezone.localdate()
        if values["day"] > today:
            raise Invalid("invalid", gettext("This day has not come yet."), "day")
        new = NewMatch(
            sides_from(values),
            id=self.new_id,
            played_at=None
            if values["day"] == today
            else datetime.combine(values["day"], time(19), club.zone),
            season=values["season"],
            result=self.paper_result(),
        )
        return self.accept(start_match(self.request.caller, club, new)[0].match)
