"""Uploading a file, looking at what it would do, and taking it in or back."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import Form, id_choice, refusals_on, show
from avinas_club.pages.live import live_page
from avinas_club.pages.organiser.choices import season_choices
from avinas_club.pages.organiser.records.questions import COLUMN_LABELS, QUESTIONS, QuestionsForm
from avinas_club.pages.params import paged
from common.refusals import Conflict
from players.abilities import Ability
from records.exports import TEMPLATES, download
from records.importing.operations import run_again, start_import, undo_import
from records.importing.reports import import_document
from records.models import Import, Upload

PROBLEMS_SHOWN = 100


class UploadForm(Form):
    file = forms.FileField(
        label=gettext_lazy("The file"),
        help_text=gettext_lazy("XLSX, CSV or TSV, of at most 20 MB; or a club’s JSON export."),
        allow_empty_file=True,
    )

    def prepare(self) -> None:
        if seasons := season_choices(self.request.club)[1:]:
            choices = [("", gettext("No, only in the all-time standings")), *seasons]
            self.fields["season"] = id_choice(
                gettext("Count the matches in a season"), choices, required=False
            )


@club_page(Ability.ORGANISE)
def uploading(request: ClubRequest) -> HttpResponse:
    form = UploadForm(request)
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
    asked = [error for error in report["errors"] if error["code"] in QUESTIONS]
    faults = [error for error in report["errors"] if not (file_kept and error["code"] in QUESTIONS)]
    return show(
        request,
        "organiser/records/import.html",
        form=form,
        job=job,
        report=report,
        file_kept=file_kept,
        asked=file_kept and asked,
        missing=[COLUMN_LABELS.get(it["column"]) for it in asked if it["code"] == "missing_column"],
        errors=faults[:PROBLEMS_SHOWN],
        warnings=report["warnings"][:PROBLEMS_SHOWN],
        more_problems=max(len(faults), len(report["warnings"])) > PROBLEMS_SHOWN,
    )


@club_page(Ability.ORGANISE)
def problems(request: ClubRequest, id: UUID) -> HttpResponse:
    report = import_document(_job(request, id))
    titles = [gettext("Row"), gettext("Column"), gettext("What is wrong")]
    rows = ([it["row"], it["column"], it["detail"]] for it in (*report["errors"], *report["warnings"]))
    return download("import-problems", "xlsx", titles, rows)


@club_page(Ability.ORGANISE)
@require_POST
def confirming(request: ClubRequest, id: UUID) -> HttpResponse:
    run_again(_job(request, id))
    return redirect("manage-import", request.club.slug, id)


@club_page(Ability.ORGANISE)
def undoing(request: ClubRequest, id: UUID) -> HttpResponse:
    job, obstacle = _job(request, id), None
    if not job.went_in:
        raise Http404
    if request.method == "POST":
        try:
            undo_import(job, force="force" in request.POST)
        except Conflict as refusal:
            obstacle = refusal
        else:
            messages.success(request, gettext("The import is undone."))
            return redirect("manage-imports", request.club.slug)
    return render(
        request,
        "organiser/records/undo.html",
        {"job": job, "obstacle": obstacle},
        status=409 if obstacle else 200,
    )
