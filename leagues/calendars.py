"""A club's events and fixtures as an iCalendar file."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from uuid import UUID

import icalendar
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext

from games.models import Match, Status
from games.queries import names_at
from leagues.models import Team, TeamTie
from leagues.queries.dashboard import events_for, played_by, start_of, time_set
from players.models import Club, Pair, Player
from players.names import joined

# What has been played stays this long, since a calendar deletes whatever leaves the file.
KEPT = timedelta(days=60)
MOST_ENTRIES = 2000
MATCH_LENGTH, EVENT_LENGTH = timedelta(hours=1), timedelta(hours=3)
Who = Player | Pair | Team | None


def calendar_of(club: Club, who: Who = None) -> bytes:
    calendar = icalendar.Calendar()
    name = club.name if who is None else f"{club.name}: {who.label if isinstance(who, Pair) else who.name}"
    for key, value in {"prodid": "-//Avinas Club//EN", "version": "2.0", "x-wr-calname": name}.items():
        calendar.add(key, value)
    events = (events_for(who) if who else club.events).filter(starts_on__gte=club.tonight - KEPT)
    for event in events.select_related("club").order_by("starts_on", "id")[:MOST_ENTRIES]:
        notice = {"summary": event.name, "location": event.place, "description": event.description}
        calendar.add_component(_entry(event.id, start_of(event), EVENT_LENGTH, event.created_at, **notice))
    for entry in _fixtures(club, who):
        calendar.add_component(entry)
    return bytes(calendar.to_ical())


def _matches(club: Club, who: Who) -> list[Match]:
    dated = Q(round__starts_at__isnull=False, played_at__gte=club.hours_of(club.tonight - KEPT)[0])
    matches = club.matches.filter(dated | Q(pk__in=club.matches.to_come(club).values("pk")))
    if isinstance(who, Team):
        ties = TeamTie.objects.filter(Q(a=who) | Q(b=who), round=OuterRef("round"), place=OuterRef("tie"))
        matches = matches.filter(Exists(ties))
    elif who:
        matches = matches.filter(played_by(who))
    matches = matches.exclude(status=Status.VOID).select_related("club", "round", "table", "event__club")
    return list(matches.order_by("played_at", "slot", "id")[:MOST_ENTRIES])


def _fixtures(club: Club, who: Who) -> Iterator[icalendar.Event]:
    """The boards of a tie between teams are one entry, at the time of the first."""
    matches = _matches(club, who)
    names = names_at(matches)
    stored = TeamTie.objects.filter(round__in={match.round_id for match in matches}).select_related("a", "b")
    ties: dict[object, TeamTie] = {(tie.round_id, tie.place): tie for tie in stored}
    seen = set()
    for match in matches:
        tie = ties.get((match.round_id, match.tie))
        if (id := (tie or match).id) in seen or not (match.event and match.round):
            continue
        seen.add(id)
        a, b = (joined(*(names[player] for player in side)) for side in match.sides.values())
        if tie:
            a, b = tie.a.name, tie.b.name
        at_table = ", ".join(filter(None, (match.event.place, match.table.name if match.table else "")))
        round = gettext("Round %(number)s") % {"number": match.round.number}
        yield _entry(
            id,
            time_set(match),
            EVENT_LENGTH if tie else MATCH_LENGTH,
            match.changed_at,
            summary=gettext("%(a)s against %(b)s") % {"a": a, "b": b},
            location=tie.a.venue if tie and tie.a.venue else at_table,
            description=f"{match.event.name}, {round}",
            sequence=match.version,
        )


def _entry(id: UUID, start: date, length: timedelta, stamp: datetime, **more: object) -> icalendar.Event:
    entry = icalendar.Event()
    start, length = (start.astimezone(UTC), length) if isinstance(start, datetime) else (start, timedelta(1))
    fields = {"uid": str(id), "dtstamp": stamp, "dtstart": start, "dtend": start + length, **more}
    for key, value in fields.items():
        if value:
            entry.add(key, value)
    return entry
