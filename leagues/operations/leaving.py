"""Someone leaves: what becomes of their fixtures, and who takes their seat."""

from typing import Literal
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from games.access import require
from games.callers import Caller
from games.models import Event, Match, Status
from games.operations.endings import rule
from games.operations.matches import mend_match
from games.queries import find_match, sat_by, scored_match
from games.totals import ScoredMatch
from leagues.formats.base import Format, progress_of
from leagues.models import Entrant, StandIn
from leagues.operations.entrants import change_entrant, enter
from leagues.operations.holding import holding_event, record_competition
from leagues.queries.ties import Fixture
from players.abilities import Ability
from players.changes import holding_club
from players.queries import players_named
from scoring.seats import SIDES, Side

Remedy = Literal["forfeit", "void", "keep"]


def unplayed_by(progress: Format, key: str) -> list[Fixture]:
    return [f for f in progress.fixtures if f.status == Status.SCHEDULED and key in progress.keys_in(f)]


def withdraw(caller: Caller, entrant: Entrant, fixtures: Remedy) -> Entrant:
    """Marks them as having left, and deals with their matches that have not begun. A bracket's are never void."""
    with holding_event(caller, entrant.event) as event:
        entrant = change_entrant(caller, entrant, active=False)
        locked = set(event.matches.scheduled().filter(locked=True).values_list("id", flat=True))
        # A forfeit in a series brings on its next match.
        while fixtures != "keep":
            progress = progress_of(event)
            if not (left := [each for each in unplayed_by(progress, entrant.key) if each.id not in locked]):
                break
            for fixture in left[:1] if progress.in_bracket(left[0].round) else left:
                gone = _sides_gone(progress, fixture)
                if fixtures == "void" and not progress.in_bracket(fixture.round):
                    rule(caller, fixture.id, "void")
                elif len(gone) == 2:
                    rule(caller, fixture.id, "double_forfeit")
                else:
                    rule(caller, fixture.id, "forfeit", gone[0])
        return entrant


def _sides_gone(progress: Format, fixture: Fixture) -> list[Side]:
    gone = {key for key, entrant in progress.field.items() if not entrant.active}
    sides = fixture.sides if progress.by == "players" else [(key,) for key in progress.keys_in(fixture)]
    return [side for side, keys in zip(SIDES, sides, strict=True) if not gone.isdisjoint(keys)]


def substitute(
    caller: Caller, match_id: UUID, leaves: UUID, enters: UUID, *, for_the_night: bool = False
) -> ScoredMatch:
    """`for_the_night`, the stand-in has the leaver's seat in the event's later rounds of that evening too."""
    with holding_club(find_match(caller, match_id).club_id) as club:
        match = find_match(caller, match_id)
        require(caller, match, Ability.ORGANISE if for_the_night else Ability.KEEP_BOOKS)
        leaves, enters = (
            player.id for player in players_named(club, {"leaves": leaves, "enters": enters}).values()
        )
        seated = match.seats.values()
        if leaves in seated:
            _replace(caller, match, leaves, enters)
        elif enters not in seated:
            raise Invalid("invalid", gettext("This player has no seat in this match."), "leaves")
        if for_the_night and match.event:
            _for_the_night(caller, match.event, find_match(caller, match_id), leaves, enters)
        return scored_match(find_match(caller, match_id))


def _replace(caller: Caller, match: Match, leaves: UUID, enters: UUID) -> None:
    sides = {side: [enters if id == leaves else id for id in ids] for side, ids in match.sides.items()}
    mend_match(caller, match.id, sides=sides)


def _for_the_night(caller: Caller, event: Event, match: Match, leaves: UUID, enters: UUID) -> None:
    progress, evening = progress_of(event), event.club.evening_of(match.played_at)
    if event.entered_by == "player":
        if leaver := progress.entrants.get(str(leaves)):
            change_entrant(caller, leaver, active=False)
        change_entrant(caller, enter(caller, event, player=enters)[0], active=True)
        return
    side = "a" if enters in match.sides["a"] else "b"
    pair = progress.field.get(str(getattr(match, f"pair_{side}_id")))
    tonight = StandIn.objects.filter(entrant__event=event, evening=evening)
    others = [entrant for entrant in progress.field.values() if entrant.active and entrant != pair]
    playing = {player for entrant in others for player in entrant.players}
    playing -= set(tonight.values_list("leaves", flat=True))
    if enters in playing or tonight.filter(enters=enters).exclude(entrant=pair and pair.id).exists():
        message = gettext(
            "They play for another pair in this event, so they can stand in for one match only."
        )
        raise Conflict("player_entered", message, "enters")
    if pair:
        # The leaver may be a stand-in too, and the newcomer the player who is back.
        drawn = (
            tonight.filter(entrant=pair.id, enters=leaves).values_list("leaves", flat=True).first() or leaves
        )
        tonight.filter(entrant=pair.id, leaves=drawn).delete()
        if drawn in pair.players and enters not in pair.players:
            StandIn.objects.create(entrant_id=pair.id, leaves_id=drawn, enters_id=enters, evening=evening)
    to_come = event.matches.scheduled().on_evening(event.club, evening)
    for later in to_come.filter(sat_by(leaves), locked=False).exclude(sat_by(enters)):
        _replace(caller, later, leaves, enters)
    record_competition(caller, event)
