"""Uploading a file, looking at what it would do, and taking it in or back."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from avinas_club.pages.addresses import club_url
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import Form, id_choice, out_of_date, refusals_on, saved, show
from avinas_club.pages.live import live_page
from avinas_club.pages.organiser.choices import season_choices
from avinas_club.pages.organiser.records.questions import COLUMN_LABELS, QuestionsForm, is_a_question
from avinas_club.pages.params import paged
from common.documents import Document
from common.refusals import Conflict
from players.abilities import Ability
from players.changes import holding_club
from players.queries import roster
from records.exports import TEMPLATES, download
from records.importing.documents import import_document
from records.importing.operations import move_import, run_again, start_import, undo_import
from records.importing.reports import Replacement
from records.importing.undoing import require_replaceable
from records.models import Import, Upload

PROBLEMS_SHOWN = 100
LINKS = ("match", "player", "similar")


class SeasonForm(Form):
    def prepare(self) -> None:
        if seasons := season_choices(self.request.club)[1:]:
            choices = [("", gettext("No, only in the all-time standings")), *seasons]
            self.fields["season"] = id_choice(
                gettext("Count the matches in a season"), choices, required=False
            )


class UploadForm(SeasonForm):
    file = forms.FileField(
        label=gettext_lazy("The file"),
        help_text=gettext_lazy("XLSX, CSV or TSV, of at most 20 MB; or a club’s file, as it was exported."),
        allow_empty_file=True,
    )


class MoveForm(SeasonForm):
    action = "move"

    def save(self) -> str:
        move_import(self.request.caller, self.instance, self.cleaned_data.get("season"))
        return gettext("Saved.")


class ConfirmForm(SeasonForm):
    replaces = forms.UUIDField(required=False)
    force = forms.BooleanField(required=False)


@club_page(Ability.ORGANISE)
def uploading(request: ClubRequest) -> HttpResponse:
    form = UploadForm(request, initial={"season": request.GET.get("season")})
    if form.is_valid():
        with refusals_on(form):
            job, _ = start_import(request.caller, request.club, dry_run=True, **form.cleaned_data)
            return redirect("manage-import", request.club.slug, job.id)
    earlier = paged(request, request.club.imports.defer("report").order_by("-created_at"))
    return show(request, "organiser/records/upload.html", form=form, page=earlier)


@club_page(Ability.ORGANISE)
def template(request: ClubRequest, kind: str, language: str, file_format: str) -> HttpResponse:
    with translation.override(language):
        return download(f"avinas-{kind}-{language}", file_format, TEMPLATES[kind], [])


def _job(request: ClubRequest, id: UUID) -> Import:
    return get_object_or_404(request.club.imports, pk=id)


@club_page(Ability.ORGANISE)
def one_import(request: ClubRequest, id: UUID) -> HttpResponse:
    job = _job(request, id)
    if job.busy or "X-Live" in request.headers:
        return live_page(
            request, "organiser/records/progress.html", (job.status, job.progress), lambda: {"job": job}
        )
    report = import_document(job)
    file_kept = not job.went_in and Upload.objects.filter(job=job).exists()
    form = QuestionsForm(request, report)
    if form.is_valid():
        with refusals_on(form):
            run_again(job, dry_run=True, **form.answers())
            return redirect(request.path)
    if saved(move_form := MoveForm(request, job)):
        return redirect(request.path)
    asked = [error for error in report["errors"] if file_kept and is_a_question(error)]
    faults = [error for error in report["errors"] if not (file_kept and is_a_question(error))]
    return show(
        request,
        "organiser/records/import.html",
        form=form,
        move_form=move_form,
        job=job,
        report=report,
        file_kept=file_kept,
        asked=asked,
        missing=[COLUMN_LABELS.get(it["column"] or "") for it in asked if it["code"] == "missing_column"],
        errors=faults[:PROBLEMS_SHOWN],
        warnings=_with_live_links(request, job, report["warnings"][:PROBLEMS_SHOWN]),
        more_problems=max(len(faults), len(report["warnings"])) > PROBLEMS_SHOWN,
        another=club_url(request.club, "manage-imports", season=job.season_id),
        **(_offer(request, job, report["replacement"]) if file_kept else {}),
    )


def _with_live_links(
    request: ClubRequest, job: Import, warnings: Sequence[Mapping[str, Any]]
) -> list[Document]:
    """An undo or a merge may have taken away what a note is about."""
    club, ids = request.club, [it[name] for it in warnings for name in LINKS if name in it]
    there = {
        str(id)
        for rows in (club.matches, roster(club))
        for id in rows.filter(pk__in=ids).values_list("id", flat=True)
    }
    links = LINKS if job.went_in else ("match",)
    return [
        {name: value for name, value in it.items() if name not in links or value in there} for it in warnings
    ]


def _offer(request: ClubRequest, job: Import, replacement: Replacement | None) -> dict[str, Any]:
    """To take the place of an earlier import, unless that would change nothing."""
    old = replacement and request.club.imports.standing().filter(pk=replacement["replaces"]).first()
    if not old or not replacement:
        return {}
    season = job.season_id or old.season_id
    if season == old.season_id and not (
        replacement["added"] or replacement["changed"] or replacement["removed"]
    ):
        return {}
    offer: dict[str, Any] = {
        "old": old,
        "confirm_form": ConfirmForm(request, initial={"season": season}, auto_id="new_%s"),
    }
    try:
        with holding_club(request.club.id):
            require_replaceable(old, force=False)
    except Conflict as refusal:
        offer["obstacle"] = refusal
    # A few rows of a long file are likelier an extract than its mended version.
    return offer | {"replace_first": replacement["removed"] <= replacement["kept"] + replacement["changed"]}


@club_page(Ability.ORGANISE)
def problems(request: ClubRequest, id: UUID) -> HttpResponse:
    report = import_document(_job(request, id))
    titles = [gettext("Row"), gettext("Column"), gettext("What is wrong")]
    rows = ([it["row"], it["column"], it["detail"]] for it in (*report["errors"], *report["warnings"]))
    return download("import-problems", "xlsx", titles, rows)


@club_page(Ability.ORGANISE)
@require_POST
def confirming(request: ClubRequest, id: UUID) -> HttpResponse:
    if not (form := ConfirmForm(request)).is_valid():
        raise out_of_date()
    given = form.cleaned_data
    run_again(_job(request, id), **(given if given["replaces"] else {"replaces": None}))
    return redirect("manage-import", request.club.slug, id)


@club_page(Ability.ORGANISE)
def undoing(request: ClubRequest, id: UUID) -> HttpResponse:
    job, obstacle = _job(request, id), None
    if not job.went_in:
        raise Http404
    if request.method == "POST":
        try:
            undo_import(request.caller, job, force="force" in request.POST)
        except Conflict as refusal:
            obstacle = refusal
        else:
            messages.success(request, gettext("The import is undone."))
            return redirect("manage-imports", request.club.slug)
    context = {"job": job, "obstacle": obstacle}
    return render(request, "organiser/records/undo.html", context, status=409 if obstacle else 200)
