"""A captain's page: who plays for their side, and each board's sheet, result and confirmation."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.csrf import csrf_exempt

from avinas_club.pages.club_pages import ClubRequest, View, refused
from avinas_club.pages.forms import NOBODY, Form, id_choice, saved, show
from avinas_club.pages.language import use_language
from avinas_club.pages.lines import Line, lines_of
from avinas_club.pages.live import Context, live_page
from avinas_club.pages.results import MatchForm, ResultForm
from avinas_club.pages.table.page import scoring_page
from avinas_club.pages.table.views import dead_end, expired, holder, private
from common.refusals import Invalid, Refusal
from games.models import Match
from games.operations.confirmation import confirm, dispute
from games.operations.endings import MAX_NOTE
from leagues.captains import PREFIX, TieScope
from leagues.operations.teams import name_players
from leagues.queries.teams import state_of, teams_of
from players.changes import last_change
from scoring.seats import SIDES, Side


def captains_page(view: Callable[..., HttpResponseBase]) -> View:
    """The key in the address is the authority, and no cookie is: there is nothing to forge."""

    @csrf_exempt
    @wraps(view)
    def page(request: ClubRequest, key: str, **arguments: Any) -> HttpResponseBase:
        caller = holder(key, PREFIX)
        if caller is None or not isinstance(scope := caller.scope, TieScope):
            advice = gettext("It may have been replaced. Ask the organiser for your team’s link.")
            return dead_end(request, gettext("This link does not work"), advice)
        request.caller, request.club, request.may_organise = caller, scope.tie.club, False
        use_language(request, request.club.language)
        if not scope.alive:
            return expired(request)
        try:
            with timezone.override(request.club.zone):
                return view(request, key, scope, **arguments)
        except Refusal as refusal:
            return refused(request, refusal)

    return page


class LineupForm(Form):
    action = "lineup"

    def __init__(self, request: ClubRequest, scope: TieScope, lines: list[Line]) -> None:
        self.scope, self.lines = scope, lines
        super().__init__(request)

    def prepare(self) -> None:
        side = self.scope.own_side
        team = teams_of(self.request.club).get(pk=getattr(self.scope.tie, f"{side}_id"))
        seats = [line.sides[SIDES.index(side)].seats for line in self.lines]
        squad = {player.id: player.name for player in team.players}
        choices = [
            (str(id), name) for id, name in (squad | dict(seat for at in seats for seat in at)).items()
        ]
        for board, (line, seated) in enumerate(zip(self.lines, seats, strict=True)):
            fixed = line.match.locked or not line.match.undecided
            for seat, label in enumerate((gettext("One player"), gettext("Their partner"))):
                offered = [NOBODY, *choices] if seat else choices
                self.fields[f"{board}-{seat}"] = id_choice(label, offered, required=not seat, disabled=fixed)
                self.initial[f"{board}-{seat}"] = str(seated[seat][0]) if seat < len(seated) else ""

    @property
    def boards(self) -> list[list[forms.BoundField]]:
        return [[self[f"{board}-{seat}"] for seat in range(2)] for board in range(len(self.lines))]

    @property
    def changeable(self) -> bool:
        return not all(field.disabled for field in self.fields.values())

    def save(self) -> str:
        chosen = list(self.cleaned_data.values())
        for name in self.changed_data:
            if self.cleaned_data[name] and chosen.count(self.cleaned_data[name]) > 1:
                raise Invalid("player_twice", gettext("A player can take only one place."), name)
        boards = [[id for field in board if (id := self.cleaned_data[field.name])] for board in self.boards]
        name_players(self.request.caller, self.scope.tie, self.scope.own_side, boards)
        return gettext("Saved.")


def _winner(match: Match) -> Side | None:
    return next((side for side in SIDES if side == match.winner), None)


class BoardForm(MatchForm):
    """One of several alike on the page."""

    def __init__(self, request: ClubRequest, line: Line, side: Side) -> None:
        self.action, self.side = f"{self.action}:{line.match.id}", side
        super().__init__(request, line, prefix=self.action)


class BoardResultForm(BoardForm, ResultForm):
    action = "result"

    def accept(self, match: Match) -> str:
        """Whoever types a result agrees to it."""
        if match.awaiting:
            confirm(self.request.caller, match.id, self.side, _winner(match))
        return super().accept(match)


class AgreeForm(BoardForm):
    action = "agree"

    def save(self) -> str:
        confirm(self.request.caller, self.match.id, self.side, _winner(self.match))
        return gettext("Saved.")


class DisputeForm(BoardForm):
    action = "dispute"
    note = forms.CharField(label=gettext_lazy("A note for the organiser"), max_length=MAX_NOTE)

    def save(self) -> str:
        dispute(self.request.caller, self.match.id, self.side, _winner(self.match), self.cleaned_data["note"])
        return gettext("Saved.")


BOARD_FORMS = (BoardResultForm, AgreeForm, DisputeForm)


@captains_page
def tie_page(request: ClubRequest, key: str, scope: TieScope) -> HttpResponse:
    if request.method != "POST":
        stamp = last_change(request.club.id)
        return live_page(request, "table/tie.html", stamp, lambda: _context(request, key, scope))
    context = _context(request, key, scope)
    if saved(context["lineup"], *(board[form.action] for board in context["boards"] for form in BOARD_FORMS)):
        return redirect(request.path)
    return show(request, "table/tie.html", **context)


def _context(request: ClubRequest, key: str, scope: TieScope) -> Context:
    tie, side = scope.tie, scope.own_side
    lines = lines_of(tie.matches)
    boards = [
        {
            "line": line,
            "own": line.sides[SIDES.index(side)],
            "settled": line.match.locked or line.match.ruling or line.match.upheld,
            **{form.action: form(request, line, side) for form in BOARD_FORMS},
        }
        for line in lines
    ]
    return {
        "key": key,
        "tie": tie,
        "team": getattr(tie, side),
        "state": state_of(tie),
        "starts_at": min(line.match.played_at for line in lines),
        "lineup": LineupForm(request, scope, lines),
        "boards": boards,
    }


@private
@captains_page
def board_page(request: ClubRequest, key: str, scope: TieScope, match_id: UUID) -> HttpResponse:
    match = get_object_or_404(scope.tie.matches, pk=match_id)
    return scoring_page(request, request.caller, request.club, [match], key)
