"""Importing results, players, or a whole club."""

import json
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.urls import path
from django.utils.translation import gettext, gettext_lazy
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import DocumentSerializer, Ids, StoredSerializer, documented
from avinas_club.api.base.views import ApiView
from common.fields import Choice, Flag, Id, StrictSerializer, Text, Whole, Worded
from common.refusals import Invalid
from games.access import find, find_club
from players.abilities import Ability
from records import models
from records.importing.operations import move_import, run_again, start_import, undo_import
from records.importing.reports import import_document, import_row
from records.reading.dates import DATE_ORDERS
from records.reading.endings import SCORE_KINDS
from records.reading.files import MAX_UPLOAD_ROWS
from records.reading.headers import COLUMNS, KINDS
from records.reading.sheets import MAX_COLUMNS

FORM_FLAGS = {"true": True, "1": True, "on": True, "false": False, "0": False}
ChosenColumns = type(
    "ChosenColumns", (StrictSerializer,), {name: Whole(0, MAX_COLUMNS, required=False) for name in COLUMNS}
)


@extend_schema_field(OpenApiTypes.BINARY)
class File(Worded, serializers.FileField):
    default_error_messages = {"invalid": gettext_lazy("This must be a file.")}

    def to_internal_value(self, data: Any) -> Any:
        return data if isinstance(data, UploadedFile) else self.fail("invalid")


class ChosenPlayers(Worded, serializers.DictField):
    default_error_messages = {"not_a_dict": StrictSerializer.default_error_messages["invalid"]}

    def to_internal_value(self, data: Any) -> Any:
        chosen = super().to_internal_value(data)
        return {Text().run_validation(name): choice for name, choice in chosen.items()}


class ImportAnswers(StrictSerializer):
    dry_run = Flag(required=False, help_text="Only report what would happen.")
    date_order = Choice(DATE_ORDERS, required=False, help_text="For dates such as 01/02/2026.")
    sheet = Text(required=False, trim_whitespace=False, help_text="Of a workbook with several tables.")
    header_row = Whole(0, MAX_UPLOAD_ROWS, required=False, help_text="Where it is not found; 0 for none.")
    columns = ChosenColumns(
        required=False, help_text="Each column's number from 1, or 0 if the file lacks it."
    )
    kind = Choice(KINDS, required=False, help_text="Where the titles do not tell.")
    score = Choice(SCORE_KINDS, required=False, help_text="What a score in one cell, such as 12:5, counts.")
    alone = Flag(required=False, help_text="Whether one name in both seats of a side is a lone player.")
    season = Id(required=False, allow_null=True)
    replaces = Id(required=False, allow_null=True, help_text="An earlier import, whose place this one takes.")
    force = Flag(required=False, help_text="Replace it even if some of its matches have been changed since.")
    players = ChosenPlayers(child=Text(), required=False, help_text="For a name, a player's id or `new`.")


class NewImport(ImportAnswers):
    """In a form, `columns` and `players` are JSON text."""

    id = Id(required=False)
    file = File(
        help_text="CSV, TSV or XLSX, at most 20 MB and 200,000 rows; or a club's file, at most 64 MB gzipped."
    )


class ImportMove(StrictSerializer):
    season = Id(allow_null=True)


class Undoing(StrictSerializer):
    force = Flag(required=False, help_text="Even if some of its matches have been changed since.")


class Created(DocumentSerializer):
    players = serializers.IntegerField()
    matches = serializers.IntegerField()


class ImportRow(StoredSerializer):
    kind = serializers.ChoiceField(["results", "players", "club"], allow_null=True)
    created = Created(help_text="In a dry run, what would be.")

    class Meta:
        model = models.Import
        fields = [
            "id",
            "status",
            "progress",
            "dry_run",
            "file_name",
            "season",
            "replaces",
            "actor",
            "created_at",
            "undone_at",
        ]
        notes = {"progress": "From 0 to 100."}


class ImportProblem(DocumentSerializer):
    row = serializers.IntegerField(allow_null=True, help_text="Counts the file's own rows from 1.")
    column = serializers.CharField(allow_null=True, help_text="As the file heads it.")
    code = serializers.CharField()
    detail = serializers.CharField()
    name = serializers.CharField(required=False)
    choices = Ids(required=False, help_text="`ambiguous_name`.")
    player = serializers.UUIDField(required=False, help_text="`similar_name`: the new player.")
    similar = serializers.UUIDField(required=False, help_text="`similar_name`: the one to merge into.")
    match = serializers.UUIDField(required=False, help_text="`changed_copy`: the match already there.")


class ImportPreview(DocumentSerializer):
    new_players = serializers.IntegerField()
    new_matches = serializers.IntegerField()
    known = serializers.IntegerField(help_text="Rows that the club has already.")
    names = serializers.ListField(child=serializers.CharField(), help_text="The first new players.")
    matches = serializers.ListField(child=serializers.DictField(), help_text="The first new matches.")


class Replacement(DocumentSerializer):
    file_name = serializers.CharField()
    kept = serializers.IntegerField()
    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    removed = serializers.IntegerField()
    held = serializers.IntegerField(
        help_text="Rows that this file lacks, and that stay for another import's sake."
    )
    changes = serializers.ListField(
        child=serializers.DictField(), help_text="The first, each `was` and `now`."
    )
    removals = serializers.ListField(child=serializers.DictField(), help_text="The first.")
    players = serializers.ListField(child=serializers.CharField(), help_text="Those who go.")
    replaces = serializers.UUIDField(help_text="The earlier import.")


class Import(ImportRow):
    errors = ImportProblem(many=True, help_text="The first 10,000.")  # type: ignore[assignment]
    error_count = serializers.IntegerField()
    warnings = ImportProblem(many=True, help_text="The first 10,000.")
    warning_count = serializers.IntegerField()
    preview = ImportPreview(help_text="What the sound rows amount to, even when others fail.")
    table = serializers.DictField(allow_null=True, help_text="The header and columns, as they were read.")
    replacement = Replacement(
        allow_null=True, help_text="What `replaces` changes; or would, if the file is like an earlier one."
    )


class ImportsView(ApiView):
    parser_classes = [parsers.MultiPartParser]

    @documented("list_imports", ImportRow, paged=True)
    def get(self, request: Request, club: str) -> Response:
        """Newest first."""
        imports = find_club(self.caller, club, Ability.ORGANISE).imports
        jobs = imports.defer("report").order_by("-created_at", "-id")
        return self.page(jobs, lambda rows: [import_row(job) for job in rows])

    @documented("start_import", Import, body=NewImport, more={202: Import})
    def post(self, request: Request, club: str) -> Response:
        """A worker takes the file in, whole or not at all. Ask for the import until it is done or failed."""
        found = find_club(self.caller, club, Ability.ORGANISE)
        values = NewImport().run_validation(_form_values(request))
        job, created = start_import(self.caller, found, **values)
        return Response(import_document(job), status=202 if created else 200)


def _form_values(request: Request) -> dict[str, Any]:
    """A form holds only text and files."""
    fields = {**request.POST.dict(), **request.FILES.dict()}
    values: dict[str, Any] = {name: value for name, value in fields.items() if value != ""}
    for name in ("dry_run", "alone", "force"):
        if isinstance(flag := values.get(name), str):
            values[name] = FORM_FLAGS.get(flag.lower(), flag)
    for name in ("columns", "players", "header_row"):
        with suppress(KeyError, TypeError, ValueError, RecursionError):
            values[name] = json.loads(values[name])
    if len(request.FILES.getlist("file")) > 1:
        raise Invalid("invalid", gettext("Send one file at a time."), "file")
    return values


class ImportView(ApiView):
    def job(self, id: UUID) -> models.Import:
        return find(self.caller, models.Import.objects.select_related("club"), id, Ability.ORGANISE)


class OneImportView(ImportView):
    @documented("get_import", Import)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(import_document(self.job(id)))

    @documented("move_import", Import, body=ImportMove, example={"season": None})
    def patch(self, request: Request, id: UUID) -> Response:
        """Moves the matches that it added into a season, or out of theirs."""
        return Response(import_document(move_import(self.caller, self.job(id), **self.body(ImportMove))))


class RunImportView(ImportView):
    @documented("run_import", None, body=ImportAnswers, example={"date_order": "dmy"}, more={202: Import})
    def post(self, request: Request, id: UUID) -> Response:
        """Goes on from a dry run, or from a failure with its questions answered. The file is kept 7 days."""
        return Response(import_document(run_again(self.job(id), **self.body(ImportAnswers))), status=202)


class UndoImportView(ImportView):
    @documented("undo_import", Import, body=Undoing, example={"force": False})
    def post(self, request: Request, id: UUID) -> Response:
        """Takes out the matches that no other import had, and those of its players that nothing else needs."""
        return Response(import_document(undo_import(self.caller, self.job(id), **self.body(Undoing))))


urlpatterns = [
    path("clubs/<slug:club>/imports/", ImportsView.as_view(), name="api-imports"),
    path("imports/<uuid:id>/", OneImportView.as_view(), name="api-one-import"),
    path("imports/<uuid:id>/run/", RunImportView.as_view(), name="api-run-import"),
    path("imports/<uuid:id>/undo/", UndoImportView.as_view(), name="api-undo-import"),
]
