"""Asking for an import, going on from its preview, and undoing it."""

import hashlib
from collections.abc import Mapping
from datetime import timedelta
from time import sleep
from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone
from django.utils.translation import get_language, gettext

from common.refusals import Conflict, Invalid, Refusal
from common.retries import create_once
from games.callers import Caller, system
from games.models import Event, Match, Season
from games.operations.matches import open_season
from leagues.publishing import hold_tables
from players.changes import SYSTEM, Subject, Type, record
from players.models import Club, Pair, Player
from players.operations.clubs import hold_names
from records.club_file.reading import GZIP, is_club_file
from records.club_file.sections import OWNED_BY_THE_CLUB
from records.importing.leases import Lease, release_lapsed
from records.importing.people import NEW
from records.importing.reports import in_words
from records.importing.running import run
from records.importing.staging import clear_away, new_hidden_club
from records.models import Import, Upload
from records.reading.files import MAX_UPLOAD_BYTES, open_as_answered
from records.reading.problems import Unreadable, quoted
from records.tasks import queue_import

MAX_COMPRESSED_BYTES = 64 << 20
UPLOAD_LIFE = timedelta(days=7)
MOST_UPLOADS_KEPT = 10
# More than these are cleared away by a worker, a little after they have gone from sight.
MATCHES_CLEARED_IN_A_REQUEST = 1000


class UploadTooLarge(Refusal):
    status = 413

    def __init__(self, data: bytes) -> None:
        message = gettext(
            "An upload may be at most 20 MB. Split the file, or use the command “avinas import_results”."
        )
        if is_club_file(data):
            message = gettext(
                "A club’s file may be at most 20 MB, or 64 MB compressed. "
                "Export it compressed, or use the command “avinas import_results”."
            )
        super().__init__("too_large", message, "file")


def start_import(
    caller: Caller,
    club: Club,
    file: "UploadedFile[bytes]",
    *,
    id: UUID | None = None,
    dry_run: bool = False,
    season: UUID | None = None,
    **answers: Any,
) -> tuple[Import, bool]:
    """Refuses at once what is no table or is past the limits; all else is the worker's to say."""
    data = file.read(MAX_COMPRESSED_BYTES + 1)
    if len(data) > (MAX_COMPRESSED_BYTES if data.startswith(GZIP) else MAX_UPLOAD_BYTES):
        raise UploadTooLarge(data)
    try:
        if not is_club_file(data):
            open_as_answered(data, answers)
    except Unreadable as refusal:
        # One that has a row to name belongs in the report, with the other bad rows.
        if refusal.problem.row is None:
            raise Invalid(refusal.problem.code, in_words(refusal.problem), "file") from None

    def create(id: UUID, fingerprint: str) -> Import:
        job = _new_import(caller, club, file.name or "", dry_run, season, answers)
        job.id, job.fingerprint = id, fingerprint
        job.save(force_insert=True)
        Upload.objects.create(job=job, data=data, kept_until=timezone.now() + UPLOAD_LIFE)
        ended = Upload.objects.filter(
            job__club=club, job__status__in=(Import.Status.DONE, Import.Status.FAILED)
        )
        surplus = list(ended.order_by("-kept_until").values_list("pk", flat=True)[MOST_UPLOADS_KEPT:])
        Upload.objects.filter(pk__in=surplus).delete()
        queue_import(job.id)
        return job

    return create_once(
        Import, id, (club.id, hashlib.sha256(data).hexdigest(), dry_run, season, answers), create
    )


def import_here(
    club: Club, name: str, data: bytes, *, dry_run: bool = False, season: UUID | None = None, **answers: Any
) -> Import:
    """Imports in this process, with no limit on size, once any other import of the club has ended."""
    job = _new_import(system("import"), club, name, dry_run, season, answers)
    job.status = Import.Status.RUNNING
    while job._state.adding:
        release_lapsed(club.id)
        job.alive_at = timezone.now()
        try:
            with transaction.atomic():
                job.save(force_insert=True)
        except IntegrityError:
            sleep(1)
    run(Lease(job), data, limited=False)
    job.refresh_from_db()
    return job


@transaction.atomic
def _new_import(
    caller: Caller, club: Club, name: str, dry_run: bool, season: UUID | None, answers: Mapping[str, Any]
) -> Import:
    _check_players(club, answers)
    job = Import(
        club=club, actor=caller.actor, file_name=quoted(name), dry_run=dry_run, answers=dict(answers)
    )
    job.season, job.language = open_season(club, season), get_language() or ""
    return job


def _check_players(club: Club, answers: Mapping[str, Any]) -> None:
    if chosen := set(answers.get("players", {}).values()) - {NEW}:
        known = {str(id) for id in club.players.values_list("id", flat=True)}
        if not chosen <= known:
            raise Invalid("does_not_exist", gettext("This club has no such player."), "players")


@transaction.atomic
def run_again(job: Import, *, dry_run: bool = False, **answers: Any) -> Import:
    """Goes on from a preview or a failure with the same file. `answers` are added to those given before."""
    job = Import.objects.select_for_update(no_key=True).get(pk=job.pk)
    if job.went_in or (job.busy and (job.dry_run, answers) == (dry_run, {})):
        return job
    if job.busy:
        raise Conflict("import_running", gettext("This import is still running. Wait for it to end."))
    if not Upload.objects.filter(job=job).update(kept_until=timezone.now() + UPLOAD_LIFE):
        raise Conflict("file_gone", gettext("The file is no longer kept. Upload it again."))
    _check_players(job.club, answers)
    players = {**job.answers.get("players", {}), **answers.get("players", {})}
    job.answers = {**job.answers, **answers, "players": players}
    job.dry_run, job.status, job.report = dry_run, Import.Status.WAITING, {}
    job.progress = job.tries = job.players_created = job.matches_created = 0
    job.save()
    queue_import(job.id)
    return job


def undo_import(job: Import, *, force: bool = False) -> Import:
    """Takes out the matches that it added, and those of its players and pairs that nothing else needs."""
    with transaction.atomic():
        job = Import.objects.select_for_update(no_key=True).get(pk=job.pk)
        if job.undone_at:
            return job
        if not job.went_in:
            raise Conflict("not_imported", gettext("This import added nothing, so there is nothing to undo."))
        hold_names(job.club)
        matches = job.club.matches.filter(fingerprint=job.tag)
        _require_undoable(job, matches, force=force)
        if job.hidden_club:
            job.hidden_club.delete()
        job.hidden_club = hidden = new_hidden_club()
        if job.kind == "club":
            for model in OWNED_BY_THE_CLUB:
                _rows(model, job.club).filter(fingerprint=job.tag).update(club=hidden)
            hold_tables(job.club_id)
            job.club.revisions.exclude(scope=job.club_id).delete()
        else:
            matches.update(club=hidden, season=None, table=None)
        job.undone_at = timezone.now()
        job.save(update_fields=["hidden_club", "undone_at"])
        record(SYSTEM, Type.RECORDS_CHANGED, Subject(job.club_id))
    if job.matches_created <= MATCHES_CLEARED_IN_A_REQUEST:
        clear_away(job)
    else:
        queue_import(job.id)
    return job


def _rows(model: type[Model], club: Club) -> QuerySet[Any]:
    return model._default_manager.filter(club=club)


def _require_undoable(job: Import, matches: QuerySet[Match], *, force: bool) -> None:
    if job.kind == "club":
        kinds = (Match, Event, Season, Pair, Player)
        if any(_rows(model, job.club).exclude(fingerprint=job.tag).exists() for model in kinds):
            message = gettext("The club has been added to since it was imported, so that cannot be undone.")
            raise Conflict("club_in_use", message)
    elif matches.filter(season__closed=True).exists():
        raise Conflict("season_closed", gettext("This season is closed."))
    elif matches.filter(locked=True).exists():
        raise Conflict("locked", gettext("Some matches of this import are locked. Unlock them first."))
    if not force and matches.filter(changed_at__gt=job.alive_at).exists():
        message = gettext(
            "Some matches of this import have been changed since. Undoing it loses those changes."
        )
        raise Conflict("import_changed", message)
