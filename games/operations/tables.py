"""A club's tables and their cards."""

from uuid import UUID

from django.db.models import F

from games.keys import new_code_start
from games.models import Table
from players.models import Club
from players.names import clean_name
from players.retries import create_once


def add_table(club: Club, name: str, *, open: bool = True, id: UUID | None = None) -> tuple[Table, bool]:
    name = clean_name(name)

    def create(id: UUID, fingerprint: str) -> Table:
        return club.tables.create(
            id=id, fingerprint=fingerprint, name=name, open=open, code_start=new_code_start()
        )

    return create_once(Table, id, (club.id, name, open), create)


def change_table(table: Table, *, name: str | None = None, open: bool | None = None) -> Table:
    changes = {"name": None if name is None else clean_name(name), "open": open}
    return _update(table, **{field: value for field, value in changes.items() if value is not None})


def replace_table_key(table: Table) -> Table:
    """The old card, key and code alike, stops working."""
    return _update(table, key_counter=F("key_counter") + 1, code_start=new_code_start())


def _update(table: Table, **changes: object) -> Table:
    Table.objects.filter(pk=table.pk).update(**changes)
    table.refresh_from_db()
    return table
