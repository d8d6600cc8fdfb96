"""Carrying out an import, in a worker or a command."""

import logging
from contextlib import suppress
from uuid import UUID

from django.db import IntegrityError, InterfaceError, OperationalError
from django.utils import translation

from common.refusals import Conflict
from games.models import Match
from players.changes import SYSTEM, Subject, Type, holding_club, record
from players.models import Club
from records.club_file.reading import is_club_file
from records.club_file.restoring import ClubImport
from records.importing.leases import Lease, Superseded, take
from records.importing.reports import failed_by
from records.importing.results import ResultsImport
from records.importing.staging import MATCHES_CLEARED_AT_ONCE, ClubChanged, Stage, clear_away, hold_unchanged
from records.models import Import, Upload
from records.reading.problems import Problem, Unreadable
from scoring.errors import gettext_noop

MOST_TRIES = 3
MOST_PLANS = 5
INTERRUPTED = Problem(
    "interrupted", gettext_noop("The import was interrupted, and nothing was added. Upload the file again.")
)

log = logging.getLogger(__name__)


def attend_to(id: UUID) -> None:
    """Does whatever this import is due. A doubled or late message does no harm."""
    job = Import.objects.defer("report").filter(pk=id).first()
    if job and not job.busy:
        clear_away(job)
    elif job and (lease := take(job)):
        data = Upload.objects.filter(job=id).values_list("data", flat=True).first()
        # A file that kills its worker must not go on killing them.
        run(lease, bytes(data) if data is not None and lease.job.tries <= MOST_TRIES else None)


def run(lease: Lease, data: bytes | None, *, limited: bool = True) -> None:
    # A club file's faults are worded as they are found, and kept so.
    with suppress(Superseded), translation.override(lease.job.language):
        try:
            if data is None or not any(_try(lease, data, limited) for _ in range(MOST_PLANS)):
                lease.update(**failed_by(INTERRUPTED))
        except Unreadable as refusal:
            lease.update(**failed_by(refusal.problem))
        except Conflict as refusal:
            lease.update(**failed_by(Problem(refusal.code, "%(cause)s", {"cause": refusal.detail})))
        except (Superseded, OperationalError, InterfaceError):
            # With the database away nothing can be recorded: the lease lapses, and the sweep tries again.
            raise
        except Exception:
            log.exception("Import %s failed", lease.job.id)
            lease.update(**failed_by(INTERRUPTED))
        touched = filter(None, (lease.job.pk, lease.job.replaces_id))
        for job in Import.objects.defer("report").filter(pk__in=touched):
            clear_away(job)


def _try(lease: Lease, data: bytes, limited: bool) -> bool:
    """False if the club changed meanwhile in a way that spoils the plan."""
    job = lease.job
    clear_away(job, lease.update)
    club = Club.objects.get(pk=job.club_id)
    kind: type[ClubImport | ResultsImport] = ClubImport if is_club_file(data) else ResultsImport
    plan = kind(lease, club, data, limited)
    if job.dry_run or plan.report.errors:
        lease.update(**plan.report.as_changes())
        return True
    try:
        stage = Stage(lease)
        plan.stage(stage)
        stage.write()
        ending = plan.report.as_changes()
        with holding_club(club.id), lease.writing():
            hold_unchanged(club)
            plan.switch(stage)
            record(SYSTEM, Type.RECORDS_CHANGED, Subject(club.id))
            lease.update(**ending, answers={})
            # So that misspelt players go in the same moment, unless that would make the moment long.
            old = job.replaces
            if old and Match.objects.filter(club=old.hidden_club).count() < MATCHES_CLEARED_AT_ONCE:
                clear_away(old)
    except (ClubChanged, IntegrityError):
        job.refresh_from_db(fields=["status", "answers", "hidden_club", "replaces"])
        return False
    return True
