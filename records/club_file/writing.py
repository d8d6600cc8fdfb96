"""Writing a club's file, in little memory and as of one moment."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from datetime import datetime
from itertools import islice
from typing import IO, Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import QuerySet
from django.utils import timezone

from common.documents import Document, timestamp
from players.models import Club
from records.club_file.sections import FORMAT, HANDS, HISTORY, MATCHES, SECTIONS, SETTINGS, VERSION, Section

MATCHES_READ_AT_ONCE = 200
# For whoever reads the file. An import works them out afresh.
TOTALS = ("status", "winner", "reason", "marks_a", "marks_b", "rams_a", "rams_b")

encode = json.JSONEncoder(
    ensure_ascii=False,
    separators=(",", ":"),
    default=lambda value: timestamp(value) if isinstance(value, datetime) else str(value),
).encode


def write_club(club: Club, file: IO[bytes], *, compressed: bool = False) -> None:
    packed: Any = gzip.GzipFile("", "wb", 6, file) if compressed else nullcontext(file)
    with packed as file, one_moment():
        settings = Club.objects.values(*SETTINGS.fields).get(pk=club.pk)
        head = {"format": FORMAT, "version": VERSION, "exported_at": timezone.now(), "club": settings}
        lists = {section.name: rows_of(section, section.rows_in(club)) for section in SECTIONS}
        write_json(file, head, lists)


def write_json(file: IO[bytes], head: Document, lists: Mapping[str, Iterable[Document]]) -> None:
    """One object, with a row to a line."""
    file.write(encode(head)[:-1].encode())
    for name, rows in lists.items():
        file.write(f',\n"{name}":['.encode())
        for number, row in enumerate(rows):
            file.write(f"{',' if number else ''}\n{encode(row)}".encode())
        file.write(b"\n]")
    file.write(b"}\n")


def rows_of(section: Section, rows: QuerySet[Any]) -> Iterator[Document]:
    ordered = rows.order_by(*section.order)
    if section is not MATCHES:
        yield from ordered.values(*section.fields).iterator()
        return
    matches = ordered.values(*section.fields, *TOTALS).iterator()
    while batch := list(islice(matches, MATCHES_READ_AT_ONCE)):
        hands, history = (_by_match(within, [match["id"] for match in batch]) for within in (HANDS, HISTORY))
        for match in batch:
            totals = {name: match.pop(name) for name in TOTALS}
            own = [hand | {"facts": json.loads(hand["facts"])} for hand in hands[match["id"]]]
            yield match | {"totals": totals, "hands": own, "history": history[match["id"]]}


def _by_match(section: Section, ids: list[UUID]) -> dict[UUID, list[Document]]:
    rows: dict[UUID, list[Document]] = defaultdict(list)
    found = section.model._default_manager.filter(match__in=ids).order_by(*section.order)
    for row in found.values("match", *section.fields):
        rows[row.pop("match")].append(row)
    return rows


@contextmanager
def one_moment() -> Iterator[None]:
    """Every read sees the same state, and no table is kept from entering hands."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.in_atomic_block:
        yield
    elif database.vendor == "postgresql":
        with transaction.atomic():
            with database.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        # The usual transaction takes SQLite's one write lock as it begins.
        database.ensure_connection()
        usual, database.transaction_mode = database.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            database.transaction_mode = usual
