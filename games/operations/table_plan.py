"""Which drawn match is at which table. No two events share one: a match without waits for the next that is free."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from uuid import UUID

from django.db.models import DateField, DateTimeField, Exists, Min, OuterRef, Q, QuerySet, UUIDField
from django.utils import timezone

from common.prepared import Prepared, Slot
from games.callers import Caller, system
from games.models import Event, Match, Status, Table
from games.models.matches import Matches, of_evening
from games.operations.batches import change_matches
from players.changes import Type, holding_club, record
from players.models import Club


def at_tables(club: Club, evening: date) -> Matches:
    """The matches that need their table on that evening."""
    return _at_tables(club.id, evening, club.hours_of(evening))


def _at_tables(club: UUID | Slot, evening: date | Slot, hours: Sequence[datetime | Slot]) -> Matches:
    playing = Q(status=Status.PLAYING, away=False, changed_at__range=hours)
    due = Q(status=Status.SCHEDULED) & of_evening(evening, hours)
    return Match.objects.filter(playing | due, Q(club=club), table__isnull=False)


def _needed_tables() -> QuerySet[Match, tuple[UUID | None, UUID | None]]:
    hours = Slot("since", DateTimeField), Slot("until", DateTimeField)
    matches = _at_tables(Slot("club", UUIDField), Slot("evening", DateField), hours)
    return matches.values_list("table", "event").distinct()


_needed = Prepared(_needed_tables)


def free_tables(club: Club, evening: date, event: Event) -> list[UUID]:
    """In their order. The rounds of one `event` follow each other, so its own matches take up none."""
    since, until = club.hours_of(evening)
    needed = _needed(club=club.id, evening=evening, since=since, until=until)
    taken = {table for table, its_event in needed if its_event != event.id}
    return [table for table in _open_tables(club) if table not in taken]


def _open_tables(club: Club) -> QuerySet[Table, UUID]:
    return club.tables.filter(open=True).order_by("created_at", "id").values_list("id", flat=True)


def move_to_table(caller: Caller, match: Match, table: UUID | None) -> None:
    """With None it waits for one."""
    before, after = ({"table": id and str(id)} for id in (match.table_id, table))
    values = {"table": table, "awaits_table": table is None}
    change_matches(caller, Match.objects.filter(pk=match.pk), values, "mended", before, after)
    record(caller, Type.MATCH_CHANGED, match.subject, results=False)


def ahead_of(club: Club, evening: date, event: UUID | None, round: int) -> Matches:
    """Those at tables that a match of this round must wait for: all but its own event's later rounds."""
    return at_tables(club, evening).exclude(event=event, round__number__gt=round, status=Status.SCHEDULED)


def _rounds_to_seat(club: Club) -> Iterator[tuple[Matches, Matches, list[UUID]]]:
    """Of each event's earliest round that waits: the matches that do, those ahead, and any tables left."""
    waiting = Match.objects.filter(club=club).waiting(club)
    earliest = waiting.values_list("event").annotate(number=Min("round__number"), drawn=Min("created_at"))
    for event, round, _ in earliest.order_by("drawn"):
        ahead = ahead_of(club, club.tonight, event, round)
        if free := list(_open_tables(club).exclude(pk__in=ahead.values("table"))):
            yield waiting.filter(event=event, round__number=round), ahead, free


def seat_waiting(club: Club) -> None:
    """Gives tonight's waiting matches the tables that are free, unless their players are due at another."""
    with holding_club(club.id) as club:
        for waiting, ahead, free in _rounds_to_seat(club):
            busy = {player for match in ahead for player in match.seats.values()}
            for match in waiting.order_by("slot").held():
                if free and busy.isdisjoint(match.seats.values()):
                    move_to_table(system("tables"), match, free.pop(0))
                    busy.update(match.seats.values())


def sweep_waiting_matches() -> None:
    """A match that ends frees its table without holding the club, so this hands the table on."""
    now, day = timezone.now(), timedelta(days=1)
    near = Q(played_at__range=(now - day, now + day)) | Q(
        event__starts_on__range=((now - day).date(), (now + day).date())
    )
    in_use = Match.objects.in_play().filter(table=OuterRef("pk"), away=False, changed_at__gte=now - day / 24)
    idle = Table.objects.filter(club=OuterRef("club"), open=True).exclude(Exists(in_use))
    waiting = Match.objects.filter(near, Exists(idle), awaits_table=True).scheduled()
    for club in Club.objects.filter(pk__in=waiting.values("club")):
        if any(_rounds_to_seat(club)):
            seat_waiting(club)
