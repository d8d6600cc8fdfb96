"""Tables and their keys."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import DocumentSerializer, Ids, StoredSerializer, documented
from avinas_club.api.base.views import ApiView, answer
from avinas_club.api.sheets import HouseRules
from common.addresses import public_url
from common.fields import Flag, Id, StrictSerializer, Text
from games import keys, models
from games.access import find_club, require
from games.at_table import table_document
from games.operations.tables import add_table, change_table, remove_table, replace_table_key
from games.queries import offered_match, tables_of
from players.abilities import Ability


class TableChanges(StrictSerializer):
    name = Text(required=False)
    open = Flag(required=False, help_text="A closed table's key writes nothing.")


class NewTable(TableChanges):
    id = Id(required=False)
    name = Text()


class Keyed(DocumentSerializer):
    key = serializers.CharField(required=False, help_text="For organisers only.")
    url = serializers.CharField(
        required=False, help_text="The address behind the QR code. For organisers only."
    )


class Table(StoredSerializer, Keyed):
    match = serializers.UUIDField(
        allow_null=True, help_text="What its card opens: the match begun here, else tonight's next."
    )
    last_match = serializers.UUIDField(allow_null=True, help_text="The last that began here.")
    code = serializers.CharField(
        required=False, help_text="To type in place of scanning. For organisers only."
    )

    class Meta:
        model = models.Table
        fields = ["id", "name", "open"]


class RoundClock(DocumentSerializer):
    ends_at = serializers.DateTimeField(allow_null=True)
    seconds_left = serializers.IntegerField(allow_null=True, help_text="While the clock is paused.")


class FollowedTable(Table):
    last_result = serializers.UUIDField(
        allow_null=True, help_text="The last to end, while its key reaches it."
    )
    recent_matches = Ids(help_text="Those begun here in 48 hours, latest first; at most 20.")
    event_names = serializers.DictField(
        child=serializers.CharField(), help_text="By id, for the events of those and of `match`."
    )
    clock = RoundClock(allow_null=True, help_text="Of the round of `match`, once it has been started.")
    rules = HouseRules(help_text="Of a friendly that begins now.")
    rules_seal = serializers.CharField(help_text="Lets the table's key start a friendly with them later.")


def key_and_url(request: HttpRequest, holder: keys.Holder) -> dict[str, str]:
    key = keys.key_of(holder)
    return {"key": key, "url": public_url(request, keys.path_of(holder, key))}


class TableBase(ApiView):
    def find(self, id: UUID, ability: Ability) -> models.Table:
        table = self.stored(models.Table.objects.select_related("club"), id)
        if not (ability == Ability.READ_BOOKS and table == self.caller.table):
            require(self.caller, table.club, ability)
        return table

    def shown(self, table: models.Table) -> dict[str, Any]:
        table = tables_of(table.club).get(pk=table.pk)
        return self.row(table) | table_document(table)

    def row(self, table: models.Table) -> dict[str, Any]:
        row = {"id": table.id, "name": table.name, "open": table.open}
        row |= {"match": offered_match(table), "last_match": vars(table)["last_match"]}
        if self.caller.may(Ability.ORGANISE, table.club):
            row |= {**key_and_url(self.request, table), "code": keys.code_of(table)}
        return row


class TablesView(TableBase):
    @documented("list_tables", Table, paged=True)
    def get(self, request: Request, club: str) -> Response:
        tables = tables_of(find_club(self.caller, club, Ability.READ_BOOKS))
        return self.page(tables, lambda rows: [self.row(table) for table in rows])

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
