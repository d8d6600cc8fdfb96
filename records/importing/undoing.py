"""Taking an import's rows out again, by itself or as a mended file takes its place. Hold the club for all of it."""

from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from common.refusals import Conflict
from games.following import PUBLISHED
from games.models import Event, Match, Season
from games.models.matches import Matches
from games.operations.batches import hold_matches
from leagues.models import Team
from leagues.publishing import hold_tables
from players.changes import SYSTEM, Type
from players.models import Club, Pair, Player
from players.operations.clubs import change_club, hold_names
from records.club_file.sections import OWNED_BY_THE_CLUB
from records.importing.staging import new_hidden_club
from records.models import Claim, Import


def claimed_by_others(job: Import) -> QuerySet[Any]:
    return Claim.objects.filter(job__in=job.club.imports.standing().exclude(pk=job.pk)).values("subject")


def leaving(job: Import) -> Matches:
    """Its matches that no other import had too."""
    return job.matches if job.kind == "club" else job.matches.exclude(pk__in=claimed_by_others(job))


def require_unlocked(matches: Matches) -> None:
    """Also holds them, so that no correction slips in between the checks and what follows."""
    if connection.features.has_select_for_update:
        hold_matches(matches)
    if matches.filter(season__closed=True).exists():
        raise Conflict("season_closed", gettext("This season is closed."))
    if matches.filter(locked=True).exists():
        raise Conflict("locked", gettext("Some matches of this import are locked. Unlock them first."))


def require_undoable(job: Import, *, force: bool) -> None:
    if job.kind == "club":
        return _require_club_as_imported(job, force=force)
    require_unlocked(matches := leaving(job))
    if not force and matches.filter(version__gt=1).exists():
        message = gettext(
            "Some matches of this import have been changed since. Undoing it loses those changes."
        )
        raise Conflict("import_changed", message)
    return None


def require_replaceable(job: Import, *, force: bool) -> None:
    if not job.went_in or job.undone_at or job.kind == "club":
        message = gettext("Only a table that was imported, and has not been undone, can be replaced.")
        raise Conflict("cannot_replace", message, "replaces")
    require_undoable(job, force=force)


def _require_club_as_imported(job: Import, *, force: bool) -> None:
    hold_matches(job.club.matches.all())
    for model in (Match, Event, Season, Team, Pair, Player):
        if model._default_manager.filter(club=job.club).exclude(fingerprint=job.tag).exists():
            message = gettext("The club has been added to since it was imported, so that cannot be undone.")
            raise Conflict("club_in_use", message)
    # If the import's own change is no longer on record, nobody can tell what followed it.
    last = job.club.changes.exclude(type__in=PUBLISHED).order_by("number").last()
    if not force and not (
        last and last.type == Type.RECORDS_CHANGED and job.created_at < last.at <= job.alive_at
    ):
        message = gettext(
            "The club has been changed since it was imported. "
            "Undoing it loses every later correction, adjustment, new name and merge."
        )
        raise Conflict("import_changed", message)


def take_out(job: Import, successor: Import | None = None) -> int:
    """Hides what no other import had, and says how many matches that is. `clear_away` deletes them."""
    club = job.club
    hold_names(club)
    hidden = job.hidden_club or new_hidden_club()
    if job.kind == "club":
        gone = _take_out_club(job, club, hidden)
    else:
        if successor:
            _pass_on(job, successor, with_season=True)
        for heir in club.imports.standing().exclude(pk=job.pk).defer("report").order_by("created_at"):
            _pass_on(job, heir, with_season=bool(heir.season and not heir.season.closed))
        gone = job.matches.update(club=hidden, season=None, table=None)
    job.hidden_club, job.undone_at = hidden, timezone.now()
    job.save(update_fields=["hidden_club", "undone_at"])
    return gone


def _pass_on(job: Import, heir: Import, *, with_season: bool) -> None:
    shared = job.matches.filter(pk__in=heir.claims.values("subject"))
    if with_season:
        shared.exclude(season__closed=True).exclude(season=heir.season_id).update(season=heir.season_id)
    shared.update(fingerprint=heir.tag)


def _take_out_club(job: Import, club: Club, hidden: Club) -> int:
    gone = job.matches.update(club=hidden, table=None)
    for model in OWNED_BY_THE_CLUB:
        model._default_manager.filter(club=club, fingerprint=job.tag).update(club=hidden)
    # A setting that has been chosen anew since is the organiser's, and stays.
    settings = {name: was for name, (was, set_to) in job.settings.items() if getattr(club, name) == set_to}
    if "rules" in settings:
        Club.objects.filter(pk=club.pk).update(rules={})
    change_club(SYSTEM, club, **settings)
    hold_tables(club.id)
    club.revisions.exclude(scope=club.id).delete()
    return gone
