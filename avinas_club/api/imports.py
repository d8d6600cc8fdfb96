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

from avinas_club.api.base.schema import documented
from avinas_club.api.base.views import ApiView
from common.fields import Choice, Flag, Id, StrictSerializer, Text, Whole, Worded
from common.refusals import Invalid
from games.access import find, find_club
from players.abilities import Ability
from records import models
from records.importing.documents import ImportDocument, ImportRow, import_document, import_row
from records.importing.operations import move_import, run_again, start_import, undo_import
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


class ImportsView(ApiView):
    parser_classes = [parsers.MultiPartParser]

    @documented("list_imports", ImportRow, paged=True)
    def get(self, request: Request, club: str) -> Response:
        """Newest first."""
        imports = find_club(self.caller, club, Ability.ORGANISE).imports
        jobs = imports.defer("report").order_by("-created_at", "-id")
        return self.page(jobs, lambda rows: [import_row(job) for job in rows])

    @documented("start_import", ImportDocument, body=NewImport, more={202: ImportDocument})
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
    @documented("get_import", ImportDocument)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(import_document(self.job(id)))

    @documented("move_import", ImportDocument, body=ImportMove, example={"season": None})
    def patch(self, request: Request, id: UUID) -> Response:
        """Moves the matches that it added into a season, or out of theirs."""
        return Response(import_document(move_import(self.caller, self.job(id), **self.body(ImportMove))))


class RunImportView(ImportView):
    @documented(
        "run_import", None, body=ImportAnswers, example={"date_order": "dmy"}, more={202: ImportDocument}
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Goes on from a dry run, or from a failure with its questions answered. The file is kept 7 days."""
        return Response(import_document(run_again(self.job(id), **self.body(ImportAnswers))), status=202)


class UndoImportView(ImportView):
    @documented("undo_import", ImportDocument, body=Undoing, example={"force": False})
    def post(self, request: Request, id: UUID) -> Response:
        """Takes out the matches that no other import had, and those of its players that nothing else needs."""
        return Response(import_document(undo_import(self.caller, self.job(id), **self.body(Undoing))))


urlpatterns = [
    path("clubs/<slug:club>/imports/", ImportsView.as_view(), name="api-imports"),
    path("imports/<uuid:id>/", OneImportView.as_view(), name="api-one-import"),
    path("imports/<uuid:id>/run/", RunImportView.as_view(), name="api-run-import"),
    path("imports/<uuid:id>/undo/", UndoImportView.as_view(), name="api-undo-import"),
]
