"""A club's tables and their cards."""

from uuid import UUID, uuid5

from django.utils import translation
from django.utils.translation import gettext

from common.retries import create_once
from games.keys import new_code_start
from games.models import Table
from games.operations.table_plan import seat_waiting
from players.changes import Author, holding_club
from players.models import Club
from players.names import clean_name
from players.operations.clubs import hold_names, record_club, remove_unused


def add_table(
    author: Author, club: Club, name: str, *, open: bool = True, id: UUID | None = None
) -> tuple[Table, bool]:
    name = clean_name(name)

    def create(id: UUID, fingerprint: str) -> Table:
        table = club.tables.create(
            id=id, fingerprint=fingerprint, name=name, open=open, code_start=new_code_start()
        )
        record_club(author, club)
        seat_waiting(club)
        return table

    with holding_club(club.id):
        return create_once(Table, id, (club.id, name, open), create)


def add_numbered_tables(author: Author, club: Club, count: int, batch: UUID) -> list[Table]:
    """Named in the club's language, on from the last number. The same `batch` again adds no more."""
    with holding_club(club.id):
        ids = [uuid5(batch, f"{club.id} {count} {index}") for index in range(count)]
        if club.tables.filter(pk__in=ids[:1]).exists():
            return []
        names = list(club.tables.values_list("name", flat=True))
        endings = (name.rpartition(" ")[2] for name in names)
        last = max([len(names), *(int(word) for word in endings if word.isdecimal() and len(word) < 4)])
        with translation.override(club.language):
            name = gettext("Table %(number)s")
        return [add_table(author, club, name % {"number": n}, id=id)[0] for n, id in enumerate(ids, last + 1)]


def change_table(author: Author, table: Table, *, name: str | None = None, open: bool | None = None) -> Table:
    with holding_club(table.club_id) as club:
        table.refresh_from_db()
        before = table.name, table.open
        table.name = table.name if name is None else clean_name(name)
        table.open = table.open if open is None else open
        if table.name != before[0]:
            hold_names(club)
        if (table.name, table.open) != before:
            table.save(update_fields=["name", "open"])
            record_club(author, club)
            seat_waiting(club)
        return table


def open_tables(author: Author, club: Club, open: bool) -> None:
    with holding_club(club.id):
        if club.tables.exclude(open=open).update(open=open):
            record_club(author, club)
            seat_waiting(club)


def remove_table(author: Author, table: Table) -> None:
    with holding_club(table.club_id) as club:
        why_not = gettext("Matches have been played or drawn at this table. Close it instead.")
        remove_unused(author, club, club.tables.filter(pk=table.pk), why_not)


def replace_table_key(author: Author, table: Table) -> Table:
    """The old card, key and code alike, stops working."""
    with holding_club(table.club_id) as club:
        table.refresh_from_db()
        table.key_counter, table.code_start = table.key_counter + 1, new_code_start()
        table.save(update_fields=["key_counter", "code_start"])
        record_club(author, club)
        return table
