"""Typing in paper sheets."""

from typing import cast
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.http import urlencode
from django.utils.translation import gettext, ngettext

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.organiser.night.board import BY_TABLE, cards_of, watched
from avinas_club.pages.organiser.night.paper_forms import ResultForm, SheetForm
from avinas_club.pages.organiser.night.submitting import attempt, manage_path, one_of, saved, sent, show
from games.models import Match, Round
from players.models import Role

LATEST = 5
# A request may carry 1,000 fields, and each table takes ten.
PAGE = 60


@club_page(Role.SCORER)
def loose_sheet(request: ClubRequest) -> HttpResponse:
    """One sheet after another: the day and the season stay as they were for the last."""
    kept = ("day", "season")
    form = SheetForm(
        request, sent(request), initial={name: request.GET[name] for name in kept if name in request.GET}
    )
    if saved(request, form):
        return HttpResponseRedirect(
            f"{request.path}?{urlencode({name: form[name].data or '' for name in kept})}"
        )
    typed = request.club.matches.filter(event=None, result__isnull=False).order_by("-created_at")
    return show(
        request,
        "organiser/night/loose_sheet.html",
        {"form": form, "latest": cards_of(watched(typed)[:LATEST])},
    )


@club_page(Role.SCORER)
def round_sheets(request: ClubRequest, id: UUID, number: int) -> HttpResponse:
    """Every row is saved by itself, so that one slip does not hold up the others."""
    round = one_of(Round.objects.select_related("event"), event__club=request.club, event=id, number=number)
    page = Paginator(watched(round.matches.order_by(*BY_TABLE)), PAGE).get_page(request.GET.get("page"))
    # A queryset, so that each reading of it is fresh.
    matches = cast("QuerySet[Match]", page.object_list)
    failed: dict[UUID, ResultForm] = {}
    if request.method == "POST":
        count = 0
        for card in cards_of(matches.all()):
            form = ResultForm(request, card.match, card.sheet, request.POST, prefix=card.match.id.hex)
            if form.has_changed():
                if attempt(form) is None:
                    failed[card.match.id] = form
                else:
                    count += 1
        _report(request, count, failed=bool(failed))
        if not failed:
            # With the round's last sheet in, the next thing to do is on the night's page.
            if count and not any(match.undecided for match in round.matches.all()):
                return HttpResponseRedirect(f"{manage_path(request, 'events', id)}?round={number}")
            return HttpResponseRedirect(request.get_full_path())
    rows = [
        (
            card,
            failed.get(card.match.id)
            or ResultForm(request, card.match, card.sheet, None, prefix=card.match.id.hex),
        )
        for card in cards_of(matches)
    ]
    to_type = [form for card, form in rows if card.match.undecided and not card.match.locked]
    for form in [*failed.values(), *to_type][:1]:
        form.fields["marks_a"].widget.attrs["autofocus"] = True
    return show(
        request,
        "organiser/night/round_sheets.html",
        {"event": round.event, "round": round, "rows": rows, "page": page},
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
