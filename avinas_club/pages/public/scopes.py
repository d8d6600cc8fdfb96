"""The club, season or event that a page is about."""

from datetime import timedelta
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils import timezone

from avinas_club.pages.club_pages import ClubRequest, find_event
from games.models import Event
from games.models.matches import NEWEST_FIRST
from leagues.queries.standings import Scope
from players.models import Club


def scope_named(request: ClubRequest, season: UUID | None = None, event: UUID | None = None) -> Scope:
    if event:
        return find_event(request, event)
    return get_object_or_404(request.club.seasons, pk=season) if season else request.club


def tonights_event(club: Club) -> Event | None:
    """The one being played; else one that is set for today; else the one just played."""
    since = club.hours_of(club.tonight)[0]
    events = club.events.select_related("season")
    drawn = club.matches.exclude(event=None).order_by(*NEWEST_FIRST)
    recent = drawn.on_evening(club, club.tonight)
    return (
        events.filter(
            pk=drawn.in_play().filter(changed_at__gte=since, locked=False).values("event")[:1]
        ).first()
        or events.filter(pk=recent.scheduled().filter(locked=False).values("event")[:1]).first()
        or events.filter(starts_on=club.tonight, rounds=None, closed=False).order_by("created_at").last()
        or events.filter(
            pk=drawn.filter(played_at__range=(since - timedelta(days=1), timezone.now())).values("event")[:1]
        ).first()
    )
