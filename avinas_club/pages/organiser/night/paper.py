"""Typing in the foot of a paper sheet: one at a time, or a whole round's."""

from datetime import datetime, time
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, ngettext

from avinas_club.pages.addresses import club_url
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import day_field, id_choice, saved, sent, show, sides_from
from avinas_club.pages.lines import BY_TABLE
from avinas_club.pages.organiser.choices import player_choices, season_choices
from avinas_club.pages.organiser.night.board import watched
from avinas_club.pages.organiser.night.match_forms import seat_fields
from avinas_club.pages.params import paged
from avinas_club.pages.results import ResultForm, TotalsForm
from common.refusals import Invalid
from games.models import Round
from games.operations.matches import NewMatch, start_match
from players.abilities import Ability

LATEST = 5
PAGE = 60


class SheetForm(TotalsForm):
    """A friendly or a season's match, known only from its paper sheet."""

    day = day_field(gettext_lazy("Played on"), initial=timezone.localdate)

    def prepare(self) -> None:
        club = self.request.club
        self.fields["season"] = id_choice(gettext("Season"), season_choices(club), required=False)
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
        evening = None if values["day"] == today else datetime.combine(values["day"], time(19), club.zone)
        new = NewMatch(
            sides_from(values),
            id=self.new_id,
            played_at=evening,
            season=values["season"],
            result=self.paper_result(),
        )
        return self.accept(start_match(self.request.caller, club, new)[0].match)


@club_page(Ability.KEEP_BOOKS)
def loose_sheet(request: ClubRequest) -> HttpResponse:
    """One sheet after another: the day and the season stay as they were for the last."""
    kept = ("day", "season")
    form = SheetForm(request, initial={name: request.GET[name] for name in kept if name in request.GET})
    if saved(form):
        return redirect(
            club_url(request.club, "type-sheet", **{name: form[name].data or "" for name in kept})
        )
    typed = request.club.matches.filter(event=None, result__isnull=False).order_by("-created_at")
    return show(request, "organiser/night/loose_sheet.html", form=form, latest=watched(typed[:LATEST]))


@club_page(Ability.KEEP_BOOKS)
def round_sheets(request: ClubRequest, id: UUID, number: int) -> HttpResponse:
    """Every row is saved by itself, so that one slip does not hold up the others."""
    rounds = Round.objects.select_related("event")
    round = get_object_or_404(rounds, event__club=request.club, event=id, number=number)
    page = paged(request, round.matches.order_by(*BY_TABLE), PAGE)

    def rows(request: HttpRequest) -> list[ResultForm]:
        lines = watched(round.matches.filter(pk__in=[match.id for match in page]).order_by(*BY_TABLE))
        return [ResultForm(request, line, prefix=line.match.id.hex) for line in lines]

    failed: dict[UUID, ResultForm] = {}
    if sent(request, ResultForm.action):
        typed = [form for form in rows(request) if form.has_changed()]
        failed = {form.match.id: form for form in typed if form.attempt() is None}
        _report(request, len(typed) - len(failed), failed=bool(failed))
        if not failed:
            # With the round's last sheet in, the next thing to do is on the night's page.
            if typed and not any(match.undecided for match in round.matches.all()):
                return redirect(club_url(request.club, "manage-event", id, round=number))
            return redirect(request.get_full_path())
    shown = [failed.get(form.match.id, form) for form in rows(HttpRequest())]
    to_type = [form for form in shown if form.match.undecided and not form.match.locked]
    for form in [*failed.values(), *to_type][:1]:
        form.fields["marks_a"].widget.attrs["autofocus"] = True
    return show(
        request, "organiser/night/round_sheets.html", event=round.event, round=round, rows=shown, page=page
    )


def _report(request: ClubRequest, count: int, *, failed: bool) -> None:
    if count:
        messages.success(
            request, ngettext("%(n)d sheet is saved.", "%(n)d sheets are saved.", count) % {"n": count}
        )
    if failed:
        messages.error(request, gettext("The sheets marked in red are not saved yet."))
    elif not count:
        messages.info(request, gettext("Nothing new was typed."))
