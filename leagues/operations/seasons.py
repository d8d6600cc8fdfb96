"""Making, changing, closing and removing seasons."""

from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple
from uuid import UUID

from django.forms import model_to_dict
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from common.retries import create_once
from games.access import require_not_closed
from games.callers import Caller
from games.models import Event, Season
from leagues.formats.base import progress_of
from leagues.models import Entrant
from leagues.operations.competitions import apply_settings, original, require_given, set_closed
from leagues.operations.entrants import set_attendance
from leagues.operations.events import add_event
from leagues.operations.holding import holding_season, organising, record_competition
from leagues.revisions import drop_scope, open_scopes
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

    with organising(caller, club):
        return create_once(Season, id, (club.id, settings), create)


class Division(NamedTuple):
    """Its `entrants` for the next season, and those of the last who were `level` across a line."""

    event: Event
    entrants: list[Entrant]
    level: list[Entrant]


def next_divisions(last: Season, promote: int) -> list[Division]:
    """So many go up from each, and as many come down. Those who share a place move in their listed order."""
    events = list(last.events.exclude(division=None).order_by("division", "created_at"))
    placed = [[each for each in progress_of(event).named_placings() if each[1].active] for event in events]
    divisions = [
        Division(event, [entrant for _, entrant in field], [])
        for event, field in zip(events, placed, strict=True)
    ]
    for (upper, above), (lower, below) in pairwise(zip(divisions, placed, strict=True)):
        # Nobody goes both up and down.
        count = min(promote, len(above) // 2, len(below) // 2)
        if count and upper.event.entered_by == lower.event.entered_by:
            upper.entrants[-count:], lower.entrants[:count] = lower.entrants[:count], upper.entrants[-count:]
            upper.level.extend(_level_at(above, -count))
            lower.level.extend(_level_at(below, count))
    return divisions


def _level_at(placed: list[tuple[int, Entrant]], line: int) -> list[Entrant]:
    return [entrant for place, entrant in placed if placed[line - 1][0] == place == placed[line][0]]


def _make_divisions(caller: Caller, last: Season, season: Season, promote: int) -> None:
    for division in next_divisions(last, promote):
        event, _ = add_event(
            caller, season.club, copy_of=division.event.id, season=season.id, starts_on=season.starts_on
        )
        set_attendance(caller, event, [UUID(entrant.key) for entrant in division.entrants])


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
        drop_scope(season.club_id, scope)
