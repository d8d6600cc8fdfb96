"""Computing tables and storing them as they will be served."""

import hashlib
import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from importlib.metadata import version
from pathlib import Path
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Case, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.models import Event, Season
from leagues.models import Publication, Revision
from leagues.queries.standings import find_scope
from leagues.topics import TOPICS, compute
from players.changes import SYSTEM, Subject, Type, record, take_numbers

# Every topic has this table, and stores it first: its row is where two runs queue.
FIRST_TABLE = "players"

# A run that meets this many changes is followed by a rest, so that it takes a tenth of a worker's time.
CROWD = 3
REST_PER_RUN = 9
# A quicker run is not worth a rest.
QUICK_RUN = timedelta(seconds=0.05)
LONGEST_REST = timedelta(seconds=8)


@cache
def release() -> str:
    """A digest of all the code that tables may depend on, so that every upgrade republishes."""
    digest = hashlib.blake2b(version("avinas-club").encode(), digest_size=8)
    for package in ("avinas_club", "common", "games", "leagues", "players", "records", "scoring"):
        for path in sorted((Path(__file__).parents[1] / package).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def due() -> QuerySet[Revision]:
    """What is unpublished, or was published by another release; the longest waiting first."""
    # Two ranges, since an index cannot answer "not equal".
    other_release = Q(release__lt=release()) | Q(release__gt=release())
    revisions = Revision.objects.filter(Q(due_since__isnull=False) | other_release, topic__in=TOPICS)
    return revisions.order_by(Coalesce("due_since", Value(timezone.now())))


def rendered(revision: Revision) -> dict[str, str]:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode
    return {name: "\n".join(map(encode, rows)) for name, rows in compute(revision).items()}


def publish(topic: str, scope: UUID) -> bool:
    """Returns whether it ran. It does not if the tables are fresh, so a burst of changes costs one run."""
    started = timezone.now()
    # The revision is read before the results: whatever changes after this raises it again.
    revision = due().select_related("club").filter(~_resting(started), topic=topic, scope=scope).first()
    if revision is None:
        return False
    tables, number = rendered(revision), revision.number
    subject = _subject(revision)
    not_overtaken = Q(published__lt=number) | (Q(published=number) & ~Q(release=release()))
    with transaction.atomic():
        _store(revision, tables)
        _take_turn(revision.club_id)
        now = timezone.now()
        # The counter and the revision are taken last: hands need them, and must not wait for the above.
        record(SYSTEM, Type(f"{topic}.published"), subject, results=False)
        if not Revision.objects.filter(not_overtaken, pk=revision.pk).update(
            published=number,
            release=release(),
            computed_at=now,
            due_since=_if_reached(number + 1, started),
            rests_until=_if_reached(revision.published + CROWD, _rest(now, took=now - started)),
        ):
            transaction.set_rollback(True)
    return True


def _take_turn(club_id: UUID) -> None:
    """One run at a time queues with the club's hands. Each of a frozen worker's would hold them up in turn."""
    if commit_promptly := getattr(connection.connection, "commit_promptly", None):
        commit_promptly()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [str(club_id)])


def _subject(revision: Revision) -> Subject:
    scope = find_scope(revision.club, revision.scope)
    return scope.subject if isinstance(scope, Season | Event) else Subject(revision.club_id)


def rest_left(topic: str, scope: UUID) -> timedelta | None:
    now = timezone.now()
    ends = Revision.objects.filter(_resting(now), topic=topic, scope=scope).values_list(
        "rests_until", flat=True
    )
    return next((end - now for end in ends if end), None)


def _resting(now: datetime) -> Q:
    # Bounded above, in case the clock has been put back.
    return Q(rests_until__range=(now, now + LONGEST_REST))


def _if_reached(number: int, moment: datetime | None) -> Case | None:
    """Null unless the revision has been raised that far by the time that the run ends."""
    return Case(When(number__gte=number, then=Value(moment))) if moment else None


def _rest(now: datetime, took: timedelta) -> datetime | None:
    return now + min(REST_PER_RUN * took, LONGEST_REST) if took > QUICK_RUN else None


def _store(revision: Revision, tables: dict[str, str]) -> None:
    names = sorted(tables, key=lambda name: name != FIRST_TABLE)
    # `Value` keeps Django from sending the rows as one array, whose quotes psycopg escapes one by one.
    Publication.objects.bulk_create(
        [Publication(revision=revision, name=name, rows=Value(tables[name])) for name in names],
        batch_size=200,
        update_conflicts=True,
        unique_fields=["revision", "name"],
        update_fields=["rows"],
    )
    revision.publications.exclude(name__in=tables).delete()


def hold_tables(club_id: UUID) -> None:
    """Waits for runs that are storing, and keeps others out. To delete tables, call this after all other locks."""
    firsts = Publication.objects.filter(revision__club=club_id, name=FIRST_TABLE).order_by("pk")
    list(firsts.select_for_update(of=("self",), no_key=True).values_list("pk"))
    take_numbers(club_id, 0)


def verify_tables() -> Iterator[str]:
    """Names each published table that differs from a fresh computation. Waiting work is no fault."""
    fresh = Revision.objects.filter(due_since=None, release=release(), topic__in=TOPICS)
    for revision in list(fresh.select_related("club").order_by("pk")):
        stored, computed = dict(revision.publications.values_list("name", "rows")), rendered(revision)
        if stored != computed and fresh.filter(pk=revision.pk, number=revision.number).exists():
            for name in sorted(stored.keys() | computed.keys()):
                if stored.get(name) != computed.get(name):
                    place = f"{revision.topic} of {revision.club.slug} ({revision.scope})"
                    yield f"{place}: the published table “{name}” differs from a fresh one"
