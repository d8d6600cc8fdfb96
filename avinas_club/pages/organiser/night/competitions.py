"""Listing, making and changing seasons and events."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext, ngettext

from avinas_club.pages.addresses import go_back
from avinas_club.pages.club_pages import ClubRequest, club_page, find_event
from avinas_club.pages.forms import pressed, removed, saved, sent_row, show
from avinas_club.pages.organiser.night.competition_forms import (
    AdjustmentForm,
    SeasonForm,
    season_after,
)
from avinas_club.pages.organiser.night.event_form import EventForm, blank_event
from avinas_club.pages.params import identifier, paged
from games.models import Event, Season
from leagues.formats.base import progress_of
from leagues.operations.adjustments import remove_adjustment
from leagues.operations.events import change_event, remove_event
from leagues.operations.seasons import change_season, remove_season
from leagues.queries.events import adjustments_of, events_of, seasons_of
from players.abilities import Ability

PAGE = 30


def is_closed(event: Event) -> bool:
    return event.closed or bool(event.season and event.season.closed)


def show_event(request: ClubRequest, event: Event, template: str, /, **context: Any) -> HttpResponse:
    return show(request, template, event=event, closed=is_closed(event), **context)


def _set_closed(request: ClubRequest, competition: Season | Event, closed: bool) -> None:
    change: Callable[..., object] = change_season if isinstance(competition, Season) else change_event
    change(request.caller, competition, closed=closed)


def _close(request: ClubRequest, competition: Season | Event) -> str:
    _set_closed(request, competition, True)
    if unplayed := competition.matches.scheduled().count():
        warning = ngettext(
            "%(n)d match was drawn but never played. If it still should be, reopen this.",
            "%(n)d matches were drawn but never played. If they still should be, reopen this.",
            unplayed,
        )
        messages.warning(request, warning % {"n": unplayed})
    return gettext("Closed. Its matches are locked.")


def _reopen(request: ClubRequest, competition: Season | Event) -> str:
    _set_closed(request, competition, False)
    return gettext("It is open again.")


def _remove_adjustment(request: ClubRequest, competition: Season | Event) -> str:
    remove_adjustment(request.caller, sent_row(request, "adjustment", competition.adjustments.all()))
    return gettext("The adjustment is removed.")


BUTTONS = {"close": _close, "reopen": _reopen, "remove_adjustment": _remove_adjustment}


@club_page(Ability.ORGANISE)
def seasons(request: ClubRequest) -> HttpResponse:
    rows = seasons_of(request.club).annotate(event_count=Count("events"))
    return show(request, "organiser/night/seasons.html", seasons=rows)


@club_page(Ability.ORGANISE)
def new_season(request: ClubRequest) -> HttpResponse:
    club, like = request.club, identifier(request, "like")
    last = get_object_or_404(club.seasons.all(), pk=like) if like else None
    blank = Season(club=club, starts_on=club.tonight, ends_on=club.tonight + timedelta(days=364))
    form = SeasonForm(request, season_after(last) if last else blank, last)
    if saved(form):
        return redirect("manage-season", club.slug, form.instance.id)
    divisions = last.events.exclude(division=None).order_by("division") if last else ()
    return show(
        request, "organiser/night/new_season.html", form=form, divisions=list(map(progress_of, divisions))
    )


@club_page(Ability.ORGANISE)
def season_page(request: ClubRequest, id: UUID) -> HttpResponse:
    season = get_object_or_404(request.club.seasons.all(), pk=id)
    if removed(request, remove_season, season):
        return redirect("manage-seasons", request.club.slug)
    form, adjustment_form = SeasonForm(request, season), AdjustmentForm(request, season)
    if pressed(request, BUTTONS, season) or saved(form, adjustment_form):
        return go_back(request)
    events = list(events_of(request.club).filter(season=season))
    context: dict[str, Any] = {
        "season": season,
        "closed": season.closed,
        "form": form,
        "adjustment_form": adjustment_form,
        "adjustments": adjustments_of(request.club, season=season.id).select_related("event"),
        "events": events,
        "unused": not (events or season.matches.exists()),
    }
    return show(request, "organiser/night/season.html", **context)


@club_page(Ability.KEEP_BOOKS)
def events(request: ClubRequest) -> HttpResponse:
    page = paged(request, events_of(request.club), PAGE)
    today = request.club.tonight
    past = request.club.events.filter(starts_on__lte=today, division=None)
    last = past.order_by("starts_on", "created_at").last()
    return show(request, "organiser/night/events.html", page=page, today=today, last=last)


@club_page(Ability.ORGANISE)
def new_event(request: ClubRequest) -> HttpResponse:
    event = blank_event(request)
    if season := identifier(request, "season"):
        event.season = request.club.seasons.filter(closed=False, pk=season).first()
    if saved(form := EventForm(request, event)):
        made = form.instance
        return redirect("sign-ups" if made.sign_up else "attendance", request.club.slug, made.id)
    return show(request, "organiser/night/new_event.html", form=form)


@club_page(Ability.ORGANISE)
def event_settings(request: ClubRequest, id: UUID) -> HttpResponse:
    event = find_event(request, id)
    if removed(request, remove_event, event):
        return redirect("manage-events", request.club.slug)
    form, adjustment_form = EventForm(request, event), AdjustmentForm(request, event)
    if pressed(request, BUTTONS, event) or saved(form, adjustment_form):
        return go_back(request)
    adjustments = adjustments_of(request.club, event=event.id)
    context = {"form": form, "adjustment_form": adjustment_form, "adjustments": adjustments}
    return show_event(request, event, "organiser/night/event_settings.html", **context)
