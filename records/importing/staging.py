"""Keeping an import out of sight until one last switch.

Its rows are written in short transactions under a hidden club, which no address can name and nobody
belongs to. The switch moves them to the real club with one UPDATE a table, so no other query need know
of imports. Undoing moves them out again the same way.
"""

from collections.abc import Callable, Iterable, Sequence
from time import sleep
from typing import Any
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.db.models import Model, Q, QuerySet

from common.bulk import Rows
from common.references import unreferenced
from common.right_of_way import give_way
from games.models import Match
from players.changes import holding_club
from players.models import Club, Pair
from players.models.clubs import STAGING
from players.operations.clubs import hold_names
from records.importing.leases import Lease
from records.models import Claim, Import, Upload

# Each batch rewrites a page of each index for every player in it, so small ones make a long file dear.
# But on SQLite a hand waits for the batch that it meets.
ROWS_IN_A_BATCH = 3000
SQLITE_CACHE_KB = 48_000
MATCHES_CLEARED_AT_ONCE = 300
# A hand that waits for SQLite's lock asks this often, in seconds, and would miss any shorter gap.
SQLITE_ASKS_EVERY = 0.11


class ClubChanged(Exception):
    """Names or settings changed under the import, so its plan must be made afresh."""


def new_hidden_club() -> Club:
    return Club.objects.create(slug=f"{STAGING}{uuid4().hex}", name="")


def ids_in_order(count: int) -> list[UUID]:
    """Ids break ties in every ordering, and rising keys fill an index far faster than random ones."""
    return sorted((uuid4() for _ in range(count)), key=lambda id: id.int)


class Stage:
    """Rows must be added after those that they refer to, or in the same call."""

    def __init__(self, lease: Lease) -> None:
        self.lease, self.waiting = lease, Rows()
        if connection.vendor == "sqlite":
            # The usual 2 MB cannot hold a batch's pages. This lasts until the task closes its connection.
            connection.cursor().execute(f"PRAGMA cache_size = -{SQLITE_CACHE_KB}")
        with lease.writing():
            self.club = new_hidden_club()
            lease.update(hidden_club=self.club)

    def add(self, *rows: Model) -> None:
        self.waiting.add(*rows)
        if len(self.waiting) >= ROWS_IN_A_BATCH:
            self.write()

    def write(self) -> None:
        give_way()
        with self.lease.writing():
            self.waiting.write()

    def update(self, model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Each row holds the new values and then the id. bulk_update would keep the lock many times longer."""
        database = self.waiting.database
        fields: list[Any] = [model._meta.get_field(name) for name in (*columns, "id")]
        values = [
            [it.get_db_prep_save(value, database) for it, value in zip(fields, row, strict=True)]
            for row in rows
        ]
        quote = database.ops.quote_name
        changes = ", ".join(f"{quote(column)} = %s" for column in columns)
        with database.cursor() as cursor:
            cursor.executemany(f"UPDATE {quote(model._meta.db_table)} SET {changes} WHERE id = %s", values)

    def move_to(self, club: Club, model: type[Model], **changes: Any) -> None:
        model._default_manager.filter(club=self.club).update(club=club, **changes)


def hold_unchanged(club: Club) -> None:
    """Begins the switch: locks the club, if it is still as it was when the plan was made."""
    if not Club.objects.filter(pk=club.pk, version=club.version).update(version=club.version + 1):
        raise ClubChanged


def clear_away(job: Import, on_batch: Callable[[], None] = lambda: None) -> None:
    """Deletes the hidden club, and what the import made in the real one that nothing has come to need."""
    if (hidden := job.hidden_club_id) is None:
        return
    if job.went_in:
        Upload.objects.filter(job=job).delete()
    matches, club = Match.objects.filter(club=hidden), job.club
    while batch := list(matches.values_list("id", flat=True)[:MATCHES_CLEARED_AT_ONCE]):
        Match.objects.filter(pk__in=batch).only("id").delete()
        _between(batch, on_batch)
    for pairs in _batches(Pair.objects.filter(club=hidden, merged_into=None), on_batch):
        unreferenced(pairs).delete()
    if job.undone_at or not job.went_in:
        # What an import that was undone earlier left behind for this one's sake goes with this one.
        undone = [id.hex for id in club.imports.exclude(undone_at=None).values_list("id", flat=True)]
        named = job.claims.values("subject") if job.undone_at else []
        own, left = Q(fingerprint=job.tag), Q(fingerprint__in=undone)
        listed = Claim.objects.filter(job__in=club.imports.standing()).values("subject")
        for rows in (
            club.pairs.filter(own | (left & Q(first__in=named, second__in=named)), name=""),
            club.players.filter(own | (left & Q(pk__in=named))).exclude(pk__in=listed),
        ):
            for some in _batches(rows, on_batch):
                with holding_club(club.id):
                    if unreferenced(some).delete()[0]:
                        hold_names(club)
        job.claims.all().delete()
    with transaction.atomic():
        Club._base_manager.filter(pk=hidden).delete()
    job.hidden_club = None


def _between(batch: Sequence[UUID], on_batch: Callable[[], None]) -> None:
    on_batch()
    if (
        len(batch) == MATCHES_CLEARED_AT_ONCE
        and connection.vendor == "sqlite"
        and not connection.in_atomic_block
    ):
        sleep(SQLITE_ASKS_EVERY)


def _batches(rows: QuerySet[Any], on_batch: Callable[[], None]) -> Iterable[QuerySet[Any]]:
    # Merged records first, since each is a reference to the one that it became.
    found = list(rows.values_list("id", "merged_into"))
    for merged in (True, False):
        ids: Sequence[UUID] = [id for id, into in found if bool(into) == merged]
        for start in range(0, len(ids), MATCHES_CLEARED_AT_ONCE):
            yield rows.filter(pk__in=(batch := ids[start : start + MATCHES_CLEARED_AT_ONCE]))
            _between(batch, on_batch)
