"""Making, changing, closing and removing events."""

from typing import Any
from uuid import UUID

from django.forms import model_to_dict

from common.retries import create_once
from games.access import require_not_closed
from games.callers import Caller
from games.models import Event
from games.operations.batches import change_matches
from games.operations.table_plan import seat_waiting
from leagues.formats.base import progress_of
from leagues.operations.competitions import original, require_given, set_closed
from leagues.operations.entrants import set_attendance
from leagues.operations.event_settings import apply_to_event, settings_like
from leagues.operations.holding import holding_event, organising, record_competition
from leagues.operations.rounds import remove_unplayed
from leagues.operations.sign_ups import move_up
from leagues.revisions import drop_scope, open_scopes
from players.models import Club
from players.operations.people import forget_unused_draws


def add_event(
    caller: Caller,
    club: Club,
    name: str | None = None,
    format: str | None = None,
    *,
    id: UUID | None = None,
    **settings: Any,
) -> tuple[Event, bool]:
    """`settings` are the event's fields, with `season` and `seeded_from` as ids. It starts tonight unless they say.

    With `copy_of`, whatever they do not say is as in that event, and those who are in it are entered.
    """
    settings |= {field: value for field, value in (("name", name), ("format", format)) if value is not None}

    def create(id: UUID, fingerprint: str) -> Event:
        given = dict(settings)
        last = original(club.events.all(), given.pop("copy_of", None))
        event = Event(id=id, fingerprint=fingerprint, club=club, starts_on=club.tonight)
        apply_to_event(event, require_given(settings_like(last, given) if last else given, "name", "format"))
        event.save(force_insert=True)
        open_scopes(club.id, [id])
        record_competition(caller, event)
        if last and last.entered_by == event.entered_by:
            set_attendance(caller, event, list(map(UUID, progress_of(last).active)))
        return event

    with organising(caller, club):
        return create_once(Event, id, (club.id, settings), create)


def change_event(caller: Caller, event: Event, **changes: Any) -> Event:
    """Takes what `add_event` does, and `closed`. Matches already drawn keep their house rules."""
    closed = changes.pop("closed", None)
    with holding_event(caller, event) as event:
        old_season, stored = event.season_id, model_to_dict(event)
        if event.season:
            require_not_closed(event.season)
        if closed is False:
            set_closed(caller, event, False)
        if changes:
            require_not_closed(event)
            apply_to_event(event, changes)
        if event.season_id != old_season:
            before, after = ({"season": id and str(id)} for id in (old_season, event.season_id))
            change_matches(caller, event.matches.all(), {"season": event.season}, "mended", before, after)
        if closed:
            set_closed(caller, event, True)
        if model_to_dict(event) != stored:
            event.save()
            move_up(event)
            record_competition(caller, event, old_season)
        return event


def remove_event(caller: Caller, event: Event) -> None:
    """Only one in which nothing has been played."""
    with holding_event(caller, event) as event:
        require_not_closed(event)
        scope = event.id
        remove_unplayed(event.matches.all())
        record_competition(caller, event)
        event.delete()
        forget_unused_draws(event.club)
        seat_waiting(event.club)
        drop_scope(event.club_id, scope)
