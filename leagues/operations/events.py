"""Making, changing, closing and removing events."""

from typing import Any
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from common.retries import create_once
from games.access import require
from games.callers import Caller
from games.models import Event, Season
from games.operations.matches import open_season
from leagues.models import Revision
from leagues.operations.competitions import apply_settings, require_within, set_closed
from leagues.operations.holding import change_matches, holding_event, record_competition, require_not_closed
from leagues.operations.rounds import remove_unplayed
from leagues.publishing import hold_tables
from leagues.queries.standings import find_scope
from leagues.revisions import open_scopes
from players.abilities import Ability
from players.changes import holding_club
from players.models import Club

MAX_LEGS = 2


def add_event(
    caller: Caller, club: Club, name: str, format: str, *, id: UUID | None = None, **settings: Any
) -> tuple[Event, bool]:
    """`settings` may be `season` and `seeded_from` (ids), `starts_on` (today unless given), `rules`,
    `points`, `tie_breaks`, `round_limit`, `leftovers` and `legs`.
    """
    require(caller, club, Ability.ORGANISE)
    settings |= {"name": name, "format": format}

    def create(id: UUID, fingerprint: str) -> Event:
        event = Event(
            id=id, fingerprint=fingerprint, club=club, starts_on=timezone.localdate(timezone=club.zone)
        )
        _apply(event, settings)
        event.save(force_insert=True)
        open_scopes(club.id, [id])
        record_competition(caller, event)
        return event

    with holding_club(club.id):
        return create_once(Event, id, (club.id, settings), create)


def change_event(caller: Caller, event: Event, **changes: Any) -> Event:
    """Takes what `add_event` does, and `closed`. Matches already drawn keep their house rules."""
    closed = changes.pop("closed", None)
    with holding_event(caller, event) as event:
        old_season = event.season_id
        if event.season:
            require_not_closed(event.season)
        if closed is False:
            set_closed(caller, event, False)
        if changes:
            require_not_closed(event)
            _require_format_free(event, changes.get("format", event.format))
            _apply(event, changes)
        if event.season_id != old_season:
            before, after = ({"season": id and str(id)} for id in (old_season, event.season_id))
            change_matches(caller, event.matches.all(), {"season": event.season}, "mended", before, after)
        if closed:
            set_closed(caller, event, True)
        event.save()
        if changes or closed is not None:
            record_competition(caller, event, old_season)
        return event


def _require_format_free(event: Event, format: str) -> None:
    if format == event.format:
        return
    if event.rounds.exists():
        raise Conflict("in_use", gettext("The format cannot change once a round is drawn."), "format")
    if Event.Format.MIXER in (format, event.format) and event.entrants.exists():
        message = gettext(
            "A mixer is for single players and the other formats for pairs. Remove the entrants first."
        )
        raise Conflict("in_use", message, "format")


def _apply(event: Event, changes: dict[str, Any]) -> None:
    changes = dict(changes)
    if (season := changes.pop("season", event.season_id)) != event.season_id:
        event.season = open_season(event.club, season)
    if "seeded_from" in changes:
        id = changes.pop("seeded_from")
        scope = find_scope(event.club, id) if id else None
        if id and (not isinstance(scope, Season | Event) or scope == event):
            raise Invalid("does_not_exist", gettext("This club has no such season or event."), "seeded_from")
        changes["seeding_season"] = scope if isinstance(scope, Season) else None
        changes["seeding_event"] = scope if isinstance(scope, Event) else None
    apply_settings(event, changes)
    require_within(event.legs, 1, MAX_LEGS, "legs")
    for attr, allowed in (("format", Event.Format.values), ("leftovers", Event.Leftovers.values)):
        if getattr(event, attr) not in allowed:
            message = gettext("This must be one of: {choices}.").format(choices=", ".join(allowed))
            raise Invalid("invalid_choice", message, attr)


def remove_event(caller: Caller, event: Event) -> None:
    """Only one in which nothing has been played."""
    with holding_event(caller, event) as event:
        require_not_closed(event)
        scope = event.id
        remove_unplayed(event.matches.all())
        record_competition(caller, event)
        event.delete()
        hold_tables(event.club_id)
        Revision.objects.filter(scope=scope).delete()
