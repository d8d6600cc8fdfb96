"""Typing in a match's result, for an organiser or a captain, over nothing that they have not seen."""

from collections.abc import Sequence
from typing import Any, cast

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.forms import Form
from avinas_club.pages.lines import Line
from avinas_club.pages.sheet.words import side_name, verdict
from common.refusals import Conflict, Invalid
from common.retries import fingerprint_of
from games.callers import Caller
from games.documents.matches import match_rows
from games.models import Match
from games.operations.changing import holding
from games.operations.confirmation import confirm
from games.operations.endings import set_result
from players.changes import holding_club
from scoring.paper import PaperResult
from scoring.seats import SIDES, BySide, Side, other

TOTALS = ("marks_a", "rams_a", "marks_b", "rams_b")


def result_seen(match: Match) -> str:
    """Hands that come in while a match is undecided overwrite nothing, so they are no part of it."""
    if match.undecided:
        return f"open-{fingerprint_of(match.sides)}"
    totals = (match.marks_a, match.marks_b, match.rams_a, match.rams_b)
    return fingerprint_of(match.sides, match.winner, match.result, match.ruling, totals)


def require_as_seen(caller: Caller, match: Match, seen: str) -> None:
    """Call it in the transaction that overwrites the result: the match stays locked until that ends."""
    with holding_club(match.club_id), holding(caller, match.id) as held:
        if seen.startswith("open-") and not held.match.undecided:
            raise Conflict("changed", gettext("This match has finished since you opened the page."))
        if seen != result_seen(held.match):
            raise Conflict("changed", gettext("This match has changed since you opened the page."))


class MatchForm(Form):
    """It is refused once the players or the result are no longer those that the page showed."""

    def __init__(
        self, request: HttpRequest, line: Line, players: Sequence[tuple[str, str]] = (), **options: Any
    ) -> None:
        self.line, self.match, self.players = line, line.match, list(players)
        super().__init__(request, **options)

    def seen(self) -> str:
        return result_seen(self.match)

    def require_unchanged(self, seen: str) -> None:
        require_as_seen(self.request.caller, self.match, seen)


def _total(label: Any) -> forms.IntegerField:
    # Not a number input, whose value a scroll of the wheel would change.
    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off", "maxlength": 4})
    return forms.IntegerField(label=label, min_value=0, max_value=9999, required=False, widget=widget)


class TotalsForm(Form):
    marks_a = _total(gettext_lazy("Marks"))
    rams_a = _total(gettext_lazy("Rams"))
    marks_b = _total(gettext_lazy("Marks"))
    rams_b = _total(gettext_lazy("Rams"))
    ending = forms.ChoiceField(label=gettext_lazy("How it ended"), required=False)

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
        self.offer("ending", endings)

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
        if self.request.may_organise and match.awaiting:
            confirm(self.request.caller, match.id, None, cast(Side | None, match.winner or None))
        return " ".join([gettext("Saved."), *verdict(sheet)])


class ResultForm(TotalsForm, MatchForm):
    """For a match that exists. It remembers what it showed, so a row left alone undoes nobody's work."""

    action = "result"

    def prepare(self) -> None:
        self.initial = _as_typed(self.match.result or {})
        names: dict[str, str] = {side: side_name(self.line.sheet, side) for side in SIDES}
        self.name_sides(names, false_bid=self.match.rules["false_bid"] == "match")
        for field in self.fields.values():
            field.show_hidden_initial = True

    def require_unchanged(self, seen: str) -> None:
        # The sheet that is stored already, typed again, overwrites nothing.
        if self.paper_result().as_dict() != self.match.result:
            super().require_unchanged(seen)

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
