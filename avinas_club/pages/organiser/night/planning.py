"""Choosing a plan for a tournament, and making a night like the last."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from avinas_club.pages.addresses import club_url
from avinas_club.pages.club_pages import ClubRequest, club_page, find_event
from avinas_club.pages.organiser.night.event_form import season_under_way
from avinas_club.pages.presses import press_id
from leagues.formats.base import formats
from leagues.operations.entrants import MAX_ENTRANTS
from leagues.operations.events import add_event
from leagues.plans import MOST_HOURS, USUAL_MINUTES, Plan, own_pace, plans_for
from players.abilities import Ability


class MeansForm(forms.Form):
    pairs = forms.IntegerField(label=gettext_lazy("How many pairs"), min_value=2, max_value=MAX_ENTRANTS)
    tables = forms.IntegerField(label=gettext_lazy("How many tables"), min_value=1, max_value=MAX_ENTRANTS)
    hours = forms.FloatField(label=gettext_lazy("Hours of play"), min_value=0.5, max_value=MOST_HOURS)


@club_page(Ability.ORGANISE)
def planning(request: ClubRequest) -> HttpResponse:
    club = request.club
    form = MeansForm(
        request.GET if "pairs" in request.GET else None, initial={"tables": club.tables.count() or None}
    )
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        means, pace = form.cleaned_data, own_pace(club)
        plans = plans_for(means["pairs"], means["tables"], int(60 * means["hours"]), pace or USUAL_MINUTES)
        context |= {
            "plans": [_offer(request, plan) for plan in plans],
            "own_pace": pace,
            "usual": USUAL_MINUTES,
        }
    return render(request, "organiser/night/plans.html", context)


def _offer(request: ClubRequest, plan: Plan) -> dict[str, Any]:
    settings = dict(plan.event)
    settings |= {name: value for name, value in settings.pop("playoff", {}).items() if value}
    title = formats()[settings["format"]].title
    if "groups" in settings:
        title = gettext("Groups, then a play-off")
    elif "size" in settings:
        title = gettext("Swiss, then a play-off")
    return {
        "title": title,
        "facts": list(_facts(plan, settings)),
        "rounds": plan.rounds,
        "length": f"{plan.minutes // 60}:{plan.minutes % 60:02}",
        "address": club_url(request.club, "new-event", **settings, name=""),
    }


def _facts(plan: Plan, settings: dict[str, Any]) -> Iterator[str]:
    if "groups" in settings:
        yield gettext("Groups: %(groups)d.") % settings
    if "round_limit" in settings:
        yield gettext("Rounds of Swiss: %(round_limit)d.") % settings
    if "size" in settings:
        yield gettext("Pairs in the play-off: %(size)d.") % settings
    least = plan.least_matches
    yield ngettext(
        "Everyone plays at least %(n)d match.", "Everyone plays at least %(n)d matches.", least
    ) % {"n": least}
    if "round_minutes" in settings:
        yield gettext("The clock stops each round after %(round_minutes)d min.") % settings
    if plan.sittings > plan.rounds:
        yield gettext("There are too few tables for all at once, so some pairs wait their turn.")


@require_POST
@club_page(Ability.ORGANISE)
def again(request: ClubRequest, id: UUID) -> HttpResponse:
    club, last = request.club, find_event(request, id)
    settings: dict[str, Any] = {"name": last.name.replace(str(last.starts_on), str(club.tonight))}
    if (
        last.season
        and (season := season_under_way(club))
        and not last.season.starts_on <= club.tonight <= last.season.ends_on
    ):
        settings["season"] = season.id
    event, _ = add_event(request.caller, club, id=press_id(request), copy_of=last.id, **settings)
    messages.success(request, gettext("The event is ready, with last time’s people ticked."))
    return redirect("attendance", club.slug, event.id)
