"""Asking for an import, going on from its preview, and undoing it."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from time import sleep
from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import get_language, gettext

from common.refusals import Conflict, Invalid, Refusal
from common.retries import create_once
from games.access import named_among
from games.callers import Caller, system
from games.operations.matches import open_season
from players.changes import Author, Subject, Type, holding_club, record
from players.models import Club
from players.operations.clubs import hold_names
from records.club_file.reading import GZIP, is_club_file
from records.importing.leases import Lease, release_lapsed
from records.importing.people import NEW
from records.importing.reports import in_words
from records.importing.running import run
from records.importing.staging import clear_away
from records.importing.undoing import require_replaceable, require_undoable, require_unlocked, take_out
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


def _new_import(
    caller: Caller, club: Club, name: str, dry_run: bool, season: UUID | None, answers: Mapping[str, Any]
) -> Import:
    job = Import(club=club, actor=caller.actor, file_name=quoted(name), language=get_language() or "")
    with holding_club(club.id):
        _instruct(job, dry_run, {"season": season, **answers})
    return job


def _instruct(job: Import, dry_run: bool, given: Mapping[str, Any]) -> None:
    """Adds to what the import has been told before."""
    club, answers = job.club, dict(given)
    _check_players(club, answers)
    if "season" in answers:
        job.season = open_season(club, answers.pop("season"))
    if "replaces" in answers:
        unknown = gettext("This club has no such import.")
        job.replaces = named_among(club.imports.all(), answers.pop("replaces"), "replaces", unknown)
    players = {**job.answers.get("players", {}), **answers.get("players", {})}
    job.dry_run, job.answers = dry_run, {**job.answers, **answers, "players": players}
    if job.replaces:
        require_replaceable(job.replaces, force=dry_run or job.answers.get("force", False))


def _check_players(club: Club, answers: Mapping[str, Any]) -> None:
    if chosen := set(answers.get("players", {}).values()) - {NEW}:
        known = {str(id) for id in club.players.values_list("id", flat=True)}
        if not chosen <= known:
            raise Invalid("does_not_exist", gettext("This club has no such player."), "players")


def run_again(job: Import, *, dry_run: bool = False, **answers: Any) -> Import:
    """Goes on from a preview or a failure with the same file. `answers` are added to those given before."""
    with _holding(job) as job:
        given = {"season": job.season_id, "replaces": job.replaces_id, **job.answers}
        if job.went_in or (job.busy and job.dry_run == dry_run and given | answers == given):
            return job
        if job.busy:
            raise Conflict("import_running", gettext("This import is still running. Wait for it to end."))
        if not Upload.objects.filter(job=job).update(kept_until=timezone.now() + UPLOAD_LIFE):
            raise Conflict("file_gone", gettext("The file is no longer kept. Upload it again."))
        _instruct(job, dry_run, answers)
        job.status, job.report = Import.Status.WAITING, {}
        job.progress = job.tries = job.players_created = job.matches_created = 0
        job.save()
        queue_import(job.id)
        return job


def undo_import(author: Author, job: Import, *, force: bool = False) -> Import:
    """Takes out the matches that no other import had, and its players and pairs that nothing else needs."""
    with _holding(job) as job:
        if job.undone_at:
            return job
        if not job.went_in:
            raise Conflict("not_imported", gettext("This import added nothing, so there is nothing to undo."))
        require_undoable(job, force=force)
        gone = take_out(job)
        record(author, Type.RECORDS_CHANGED, Subject(job.club_id))
    if gone <= MATCHES_CLEARED_IN_A_REQUEST:
        clear_away(job)
    else:
        queue_import(job.id)
    return job


def move_import(author: Author, job: Import, season: UUID | None) -> Import:
    """Counts its matches in this season, or in none. They keep the rules that they were read by."""
    with _holding(job) as job:
        if not job.went_in or job.undone_at or job.kind != "results":
            raise Conflict("not_imported", gettext("Only imported results can be moved into a season."))
        job.season = open_season(job.club, season)
        require_unlocked(job.matches)
        job.save(update_fields=["season"])
        if job.matches.exclude(season=season).update(season=season):
            hold_names(job.club)
            record(author, Type.RECORDS_CHANGED, Subject(job.club_id))
        return job


@contextmanager
def _holding(job: Import) -> Iterator[Import]:
    with holding_club(job.club_id):
        yield Import.objects.select_for_update(no_key=True).get(pk=job.pk)
