"""Tables and their keys."""

from typing import TypeVar
from uuid import UUID

from django.http import HttpRequest
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import ApiView, answer
from common.addresses import public_url
from common.fields import Flag, Id, StrictSerializer, Text
from games import keys, models
from games.access import find_club, require
from games.documents.at_table import FollowedTable, TableDocument, table_document, table_row
from games.operations.tables import add_table, change_table, remove_table, replace_table_key
from games.queries import tables_of
from players.abilities import Ability

Shown = TypeVar("Shown", bound=TableDocument)


class TableChanges(StrictSerializer):
    name = Text(required=False)
    open = Flag(required=False, help_text="A closed table's key writes nothing.")


class NewTable(TableChanges):
    id = Id(required=False)
    name = Text()


def key_and_url(request: HttpRequest, holder: keys.Holder) -> keys.Keyed:
    key = keys.key_of(holder)
    return {"key": key, "url": public_url(request, keys.path_of(holder, key))}


class TableBase(ApiView):
    def find(self, id: UUID, ability: Ability) -> models.Table:
        table = self.stored(models.Table.objects.select_related("club"), id)
        if not (ability == Ability.READ_BOOKS and table == self.caller.table):
            require(self.caller, table.club, ability)
        return table

    def shown(self, table: models.Table) -> FollowedTable:
        return self.keyed(table, table_document(tables_of(table.club).get(pk=table.pk)))

    def keyed(self, table: models.Table, shown: Shown) -> Shown:
        if self.caller.may(Ability.ORGANISE, table.club):
            keyed = key_and_url(self.request, table)
            shown["key"], shown["url"], shown["code"] = keyed["key"], keyed["url"], keys.code_of(table)
        return shown


class TablesView(TableBase):
    @documented("list_tables", TableDocument, paged=True)
    def get(self, request: Request, club: str) -> Response:
        tables = tables_of(find_club(self.caller, club, Ability.READ_BOOKS))
        return self.page(tables, lambda rows: [self.keyed(table, table_row(table)) for table in rows])

    @documented("add_table", FollowedTable, body=NewTable, example={"name": "By the window"}, creates=True)
    def post(self, request: Request, club: str) -> Response:
        found = find_club(self.caller, club, Ability.ORGANISE)
        table, created = add_table(self.caller, found, **self.body(NewTable))
        return answer(self.shown(table), created)


class TableView(TableBase):
    @documented("get_table", FollowedTable)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(self.shown(self.find(id, Ability.READ_BOOKS)))

    @documented("change_table", FollowedTable, body=TableChanges, example={"open": False})
    def patch(self, request: Request, id: UUID) -> Response:
        table = change_table(self.caller, self.find(id, Ability.ORGANISE), **self.body(TableChanges))
        return Response(self.shown(table))

    @documented("remove_table", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """Only one that has had no match; else 409 `in_use`."""
        remove_table(self.caller, self.find(id, Ability.ORGANISE))
        return Response(status=204)


class TableKeyView(TableBase):
    @documented("rotate_table_key", FollowedTable)
    def post(self, request: Request, id: UUID) -> Response:
        """The old key, and the old code, are dead at once."""
        return Response(self.shown(replace_table_key(self.caller, self.find(id, Ability.ORGANISE))))


urlpatterns = [
    path("clubs/<slug:club>/tables/", TablesView.as_view(), name="api-tables"),
    path("tables/<uuid:id>/", TableView.as_view(), name="api-table"),
    path("tables/<uuid:id>/rotate-key/", TableKeyView.as_view(), name="api-table-key"),
]
