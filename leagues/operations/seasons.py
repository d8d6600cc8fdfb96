"""Making, changing, closing and removing seasons."""

from datetime import date
from itertools import pairwise
from typing import Any
from uuid import UUID

from django.forms import model_to_dict
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from common.retries import create_once
from games.access import require, require_not_closed
from games.callers import Caller
from games.models import Event, Season
from leagues.formats.base import progress_of
from leagues.models import Revision
from leagues.operations.competitions import apply_settings, original, require_given, set_closed
from leagues.operations.entrants import set_attendance
from leagues.operations.events import add_event
from leagues.operations.holding import holding_season, record_competition
from leagues.publishing import hold_tables
from leagues.revisions import open_scopes
from players.abilities import Ability
from players.changes import holding_club
from players.models import Club

COPIED = ("name", "rules", "points", "tie_breaks", "best_nights")


def add_season(
    caller: Caller,
    club: Club,
    name: str | None,
    starts_on: date,
    ends_on: date,
    *,
    id: UUID | None = None,
    **settings: Any,
) -> tuple[Season, bool]:
    """`settings` may be `rules`, `points`, `tie_breaks` and `best_nights`.

    With `copy_of`, whatever they do not say is as in that season. With `promote` too, its divisions are made again.
    """
    require(caller, club, Ability.ORGANISE)
    settings |= {"starts_on": starts_on, "ends_on": ends_on} | ({} if name is None else {"name": name})

    def create(id: UUID, fingerprint: str) -> Season:
        season = Season(id=id, fingerprint=fingerprint, club=club)
        given = dict(settings)
        last, promote = original(club.seasons.all(), given.pop("copy_of", None)), given.pop("promote", None)
        copied = {name: getattr(last, name) for name in COPIED} if last else {}
        _apply(season, require_given(copied | given, "name"))
        season.save(force_insert=True)
        open_scopes(club.id, [id])
        record_competition(caller, season)
        if promote is not None:
            if last is None:
                raise Invalid("required", gettext("This field is required."), "copy_of")
            _make_divisions(caller, last, season, promote)
        return season

    with holding_club(club.id):
        return create_once(Season, id, (club.id, settings), create)


def next_divisions(last: Season, promote: int) -> list[tuple[Event, list[str]]]:
    """Each division with its entrants for the next season: so many go up from each, and as many come down."""
    divisions = list(last.events.exclude(division=None).order_by("division", "created_at"))
    fields = []
    for event in divisions:
        progress = progress_of(event)
        fields.append([key for _, key in progress.placings() if progress.field[key].active])
    moved = [list(field) for field in fields]
    for index, (upper, lower) in enumerate(pairwise(fields)):
        if divisions[index].entered_by != divisions[index + 1].entered_by:
            continue
        # Nobody goes both up and down.
        count = min(promote, len(upper) // 2, len(lower) // 2)
        for down, up in zip(upper[len(upper) - count :], lower, strict=False):
            moved[index][moved[index].index(down)], moved[index + 1][moved[index + 1].index(up)] = up, down
    return list(zip(divisions, moved, strict=True))


def _make_divisions(caller: Caller, last: Season, season: Season, promote: int) -> None:
    for division, keys in next_divisions(last, promote):
        event, _ = add_event(
            caller, season.club, copy_of=division.id, season=season.id, starts_on=season.starts_on
        )
        set_attendance(caller, event, list(map(UUID, keys)))


def change_season(caller: Caller, season: Season, **changes: Any) -> Season:
    """Takes what `add_season` does, and `closed`. A closed season takes no other change."""
    closed = changes.pop("closed", None)
    with holding_season(caller, season) as season:
        stored = model_to_dict(season)
        if closed is False:
            set_closed(caller, season, False)
        if changes:
            require_not_closed(season)
            _apply(season, changes)
        if closed:
            set_closed(caller, season, True)
        if model_to_dict(season) != stored:
            season.save()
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
