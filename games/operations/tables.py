"""A club's tables and their cards."""

from uuid import UUID, uuid5

from django.db import transaction
from django.db.models import F
from django.utils import translation
from django.utils.translation import gettext

from common.retries import create_once
from games.keys import new_code_start
from games.models import Table
from players.models import Club
from players.names import clean_name
from players.operations.clubs import hold_names


def add_table(club: Club, name: str, *, open: bool = True, id: UUID | None = None) -> tuple[Table, bool]:
    name = clean_name(name)

    def create(id: UUID, fingerprint: str) -> Table:
        return club.tables.create(
            id=id, fingerprint=fingerprint, name=name, open=open, code_start=new_code_start()
        )

    return create_once(Table, id, (club.id, name, open), create)


@transaction.atomic
def add_numbered_tables(club: Club, count: int, batch: UUID) -> list[Table]:
    """Named in the club's language, on from the last number. The same `batch` again adds no more."""
    Club.objects.select_for_update(no_key=True).get(pk=club.pk)
    ids = [uuid5(batch, f"{club.id} {count} {index}") for index in range(count)]
    if club.tables.filter(pk__in=ids[:1]).exists():
        return []
    names = list(club.tables.values_list("name", flat=True))
    endings = (name.rpartition(" ")[2] for name in names)
    last = max([len(names), *(int(word) for word in endings if word.isdecimal() and len(word) < 4)])
    with translation.override(club.language):
        name = gettext("Table %(number)s")
    return [add_table(club, name % {"number": number}, id=id)[0] for number, id in enumerate(ids, last + 1)]


@transaction.atomic
def change_table(table: Table, *, name: str | None = None, open: bool | None = None) -> Table:
    changes = {"name": None if name is None else clean_name(name), "open": open}
    if changes["name"] not in (None, table.name):
        hold_names(table.club)
    return _update(table, **{field: value for field, value in changes.items() if value is not None})


def replace_table_key(table: Table) -> Table:
    """The old card, key and code alike, stops working."""
    return _update(table, key_counter=F("key_counter") + 1, code_start=new_code_start())


def _update(table: Table, **changes: object) -> Table:
    Table.objects.filter(pk=table.pk).update(**changes)
    table.refresh_from_db()
    return table
