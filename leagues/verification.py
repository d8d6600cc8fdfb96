"""Checking stored events against what the operations promise. Release 1.0 did not promise all of it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import F, Q

from games.models import Event, Match, Status
from games.operations.table_plan import at_tables
from leagues.formats.base import Format, progress_of
from leagues.queries.standings import bye_earns, second_seats
from players.models import Club


def broken_invariants(club: Club) -> Iterator[str]:
    """No operation leads to any of these."""
    yield from _shared_tables(club)
    closed = club.matches.filter(Q(event__closed=True) | Q(season__closed=True), locked=False)
    drawn = club.matches.counted().exclude(round=None).filter(set_for=None, played_at=F("round__starts_at"))
    early = drawn.filter(played_at__gt=F("ended_at") + timedelta(days=1))
    upheld = club.matches.awaiting().filter(upheld=True)
    faults = {
        "it is unlocked, though its event or season is closed": closed,
        "its result is dated after it was entered": early,
        "it awaits confirmation, though an organiser has had the last word": upheld,
    }
    for fault, matches in faults.items():
        yield from (f"match {id}: {fault}" for id in matches.values_list("id", flat=True))
    for progress in _events(club):
        yield from (f"{_name(progress.event)}: {fault}" for fault in _unfair_points(progress))


def loose_ends(club: Club) -> Iterator[str]:
    """What waits for an organiser's word."""
    for progress in _events(club):
        name, entrants = _name(progress.event), progress.entrants
        for number, _place in progress.bracket.conflicts if progress.bracket else ():
            yield f"{name}: round {number} seats someone who is no longer through"
        if progress.event.closed:
            continue
        unplayed = (fixture for fixture in progress.fixtures if fixture.status == Status.SCHEDULED)
        for key in dict.fromkeys(key for fixture in unplayed for key in progress.keys_in(fixture)):
            if key in entrants and not entrants[key].active:
                yield f"{name}: “{entrants[key].name}” has left, but is still drawn for a match"


def _events(club: Club) -> Iterator[Format]:
    return map(progress_of, club.events.select_related("season").order_by("created_at"))


def _name(event: Event) -> str:
    return f"event “{event.name}” ({event.id})"


def _shared_tables(club: Club) -> Iterator[str]:
    events = defaultdict(set)
    for table, event in at_tables(club, club.tonight).scheduled().values_list("table__name", "event"):
        events[table].add(event)
    yield from (f"table “{table}”: two events have it tonight" for table in events if len(events[table]) > 1)


def _unfair_points(progress: Format) -> Iterator[str]:
    event = progress.event
    if progress.rests and bye_earns(event) and not (progress.bye_earns or "bye" in event.points):
        yield "its byes earn points, though everyone plays the same matches"
    rounds = {round.number: round.id for round in progress.rounds}
    resting = {
        (rounds[rest.round], str(id)) for rest in progress.rests for id in progress.field[rest.key].players
    }
    matches = Match.objects.filter(event=event)
    for match, players in second_seats(matches.counted(), resting).items() if event.old_figures else ():
        yield f"in match {match}, {len(players)} of the players scored a second time in one round"
