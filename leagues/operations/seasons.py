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
from leagues.operations.holding import holding_season, record_competition, require_not_closed
from leagues.publishing import hold_tables
from leagues.revisions import open_scopes
from players.abilities import Ability
from players.changes import holding_club
from players.models import Club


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
    require(caller, club, Ability.ORGANISE)
    settings |= {"name": name, "starts_on": starts_on, "ends_on": ends_on}

    def create(id: UUID, fingerprint: str) -> Season:
        season = Season(id=id, fingerprint=fingerprint, club=club)
        _apply(season, settings)
        season.save(force_insert=True)
        open_scopes(club.id, [id])
        record_competition(caller, season)
        return season

    with holding_club(club.id):
        return create_once(Season, id, (club.id, settings), create)


def change_season(caller: Caller, season: Season, **changes: Any) -> Season:
    """Takes what `add_season` does, and `closed`. A closed season takes no other change."""
    closed = changes.pop("closed", None)
    with holding_season(caller, season) as season:
        if closed is False:
            set_closed(caller, season, False)
        if changes:
            require_not_closed(season)
            _apply(season, changes)
        if closed:
            set_closed(caller, season, True)
        season.save()
        if changes or closed is not None:
            record_competition(caller, season, *season.events.values_list("id", flat=True))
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
        record_competition(caller, season)
        season.delete()
        hold_tables(season.club_id)
        Revision.objects.filter(scope=scope).delete()
