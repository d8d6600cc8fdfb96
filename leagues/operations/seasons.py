"""Making, changing, closing and removing seasons."""

from datetime import date
from typing import Any
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from common.retries import create_once
from games.access import require
from games.callers import Caller
from games.models import Season
from leagues.models import Revision
from leagues.operations.competitions import apply_settings, set_closed
from leagues.operations.holding import holding_season, require_not_closed
from leagues.publishing import hold_tables
from leagues.revisions import open_scopes
from players.models import Club, Role
from players.signals import announce_results


def add_season(
    caller: Caller,
    club: Club,
    name: str,
    starts_on: date,
    ends_on: date,
    *,
    id: UUID | None = None,
    **settings: Any,
) -> tuple[Season, bool]:
    """`settings` may be `rules`, `points`, `tie_breaks` and `best_nights`."""
    require(caller, club, Role.ORGANISER)
    settings |= {"name": name, "starts_on": starts_on, "ends_on": ends_on}

    def create(id: UUID, fingerprint: str) -> Season:
        season = Season(id=id, fingerprint=fingerprint, club=club)
        _apply(season, settings)
        season.save(force_insert=True)
        open_scopes(club.id, [id])
        announce_results(club.id, [id])
        return season

    return create_once(Season, id, (club.id, settings), create)


def change_season(caller: Caller, season: Season, **changes: Any) -> Season:
    """Takes what `add_season` does, and `closed`. A closed season takes no other change."""
    closed = changes.pop("closed", None)
    with holding_season(caller, season) as season:
        # Waits for any draw under way, and keeps the next one out.
        events = list(
            season.events.select_for_update(no_key=True).order_by("id").values_list("id", flat=True)
        )
        if closed is False:
            set_closed(caller, season, False)
        if changes:
            require_not_closed(season)
            _apply(season, changes)
        if closed:
            set_closed(caller, season, True)
        season.save()
        if changes or closed is not None:
            announce_results(season.club_id, [season.id, *events])
        return season


def _apply(season: Season, changes: dict[str, Any]) -> None:
    apply_settings(season, changes)
    if season.ends_on < season.starts_on:
        raise Invalid("invalid", gettext("A season cannot end before it starts."), "ends_on")


def remove_season(caller: Caller, season: Season) -> None:
    """Only one without matches or events."""
    with holding_season(caller, season) as season:
        if season.matches.exists() or season.events.exists():
            raise Conflict("in_use", gettext("This season has matches or events, so it cannot be removed."))
        scope = season.id
        season.delete()
        hold_tables(season.club_id)
        Revision.objects.filter(scope=scope).delete()
