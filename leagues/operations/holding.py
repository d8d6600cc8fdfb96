"""Holding the club for an organiser."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from games.access import existing, require, require_not_closed
from games.callers import Caller
from games.models import Event, Round, Season
from games.queries import find_event
from players.abilities import Ability
from players.changes import Type, holding_club, record
from players.models import Club


@contextmanager
def organising(caller: Caller, club: Club) -> Iterator[Club]:
    """An organiser's operation. Like those below, it locks the club and gives its subject as read afresh."""
    require(caller, club, Ability.ORGANISE)
    with holding_club(club.id) as club:
        yield club


@contextmanager
def holding_season(caller: Caller, season: Season) -> Iterator[Season]:
    with organising(caller, season.club) as club:
        yield existing(caller, club.seasons.filter(pk=season.pk).first())


@contextmanager
def holding_event(caller: Caller, event: Event) -> Iterator[Event]:
    with organising(caller, event.club):
        yield find_event(caller, event.pk)


def record_competition(caller: Caller, competition: Season | Event, *also: UUID | None) -> None:
    type = Type.SEASON_CHANGED if isinstance(competition, Season) else Type.EVENT_CHANGED
    record(caller, type, competition.subject, also=also)


@contextmanager
def holding_round(caller: Caller, round: Round) -> Iterator[Round]:
    with holding_event(caller, round.event) as event:
        require_not_closed(event)
        yield existing(caller, event.rounds.filter(pk=round.pk).first())
