"""Erasing a person: the name goes from everywhere, and the results stay."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext

from games.models import HistoryEntry, Match
from games.queries import sat_by
from leagues.models import Publication
from leagues.publishing import hold_tables, release
from players import changes
from players.changes import SYSTEM, Subject, Type
from players.models import Club, Player
from players.operations.clubs import hold_names
from records.club_file.sections import ADJUSTMENTS
from records.importing.reports import WITHOUT_TEXT, Report
from records.models import Import, Upload
from records.people.mentions import Mentions, parts_of
from records.reading.problems import Problem
from records.references import of_player
from scoring.errors import gettext_noop

BLANKED = "[…]"
STOPPED = Problem(
    "stopped_by_erasure",
    gettext_noop("A person was erased while this import ran, so its file was deleted and nothing was added."),
)


@transaction.atomic
def erase_player(player: Player) -> Player:
    club = player.club
    # An import locks its own row before the club's, so this does too.
    imports = list(club.imports.select_for_update(no_key=True).order_by("id"))
    hold_names(club)
    player.refresh_from_db()
    player = player.merged_into or player
    if player.erased:
        return player
    records = [player, *club.players.filter(merged_into=player)]
    names = [record.name for record in records if not record.erased]
    parts = {part for name in names for part in parts_of(name)}
    others = club.players.filter(merged_into=None).exclude(pk=player.pk).values_list("name", flat=True)
    # Another Jonas keeps his name, except where this one is likelier meant.
    whole, any_part = Mentions(names), Mentions(names, parts)
    unshared = Mentions(names, parts.difference(*map(parts_of, others)))

    own_pairs = Q(first__in=records) | Q(second__in=records)
    for pair in club.pairs.exclude(name="").annotate(own=own_pairs):
        if (any_part if pair.own else unshared).found_in(pair.name):
            club.pairs.filter(pk=pair.pk).update(name="")
    _blank_notes(club.matches.filter(sat_by(player.id)), any_part)
    _blank_notes(club.matches.all(), unshared)
    for labels in (club.tables, club.seasons, club.events):
        _blank(labels.all(), "name", whole)
    adjustments = ADJUSTMENTS.rows_in(club)
    _blank(adjustments.filter(of_player(ADJUSTMENTS.model, player)), "reason", any_part)
    _blank(adjustments, "reason", unshared)
    _blank(club.tokens.all(), "name", unshared)
    for acted in (HistoryEntry.objects.filter(match__club=club), club.imports.all(), adjustments):
        _blank_actors(acted, unshared)
    _forget_imports(club, imports, any_part)
    _rename(club, records, {job.tag for job in imports})
    hold_tables(club.id)
    changes.record(SYSTEM, Type.RECORDS_CHANGED, Subject(club.id))
    _withdraw_tables(club)
    return player


def _rename(club: Club, records: list[Player], import_tags: set[str]) -> None:
    """The number keeps one erased player apart from another, in tables and in exported matches."""
    taken = set(club.players.filter(erased=True).values_list("name", flat=True))
    with translation.override(club.language):
        labels = (gettext("Erased player %(number)d") % {"number": n} for n in range(1, len(taken) + 2))
        label = next(label for label in labels if label not in taken)
    for record in records:
        record.set_name(label, club.language)
        record.erased = True
        # A request's fingerprint would confirm a guess at the name.
        record.fingerprint = record.fingerprint if record.fingerprint in import_tags else ""
        record.save()


def _blank(rows: QuerySet[Any], column: str, mentions: Mentions) -> None:
    most = rows.model._meta.get_field(column).max_length
    for text in set(rows.values_list(column, flat=True)):
        if (blanked := mentions.replaced(text, BLANKED)) != text:
            rows.filter(**{column: text}).update(**{column: blanked[:most]})


def _blank_actors(rows: QuerySet[Any], mentions: Mentions) -> None:
    for actor in list(rows.values_list("actor", flat=True).distinct()):
        kind, _, name = actor.partition(":")
        if kind not in ("system", "match") and mentions.found_in(name):
            rows.filter(actor=actor).update(actor=f"{kind}:{mentions.replaced(name, BLANKED)}"[:200])


def _blank_notes(matches: QuerySet[Match], mentions: Mentions) -> None:
    noted = matches.filter(Q(ruling__has_key="note") | Q(dispute__has_key="note"))
    history = HistoryEntry.objects.filter(
        Q(before__has_key="note") | Q(after__has_key="note"), match__in=matches
    )
    for rows, columns in ((noted, ("ruling", "dispute")), (history, ("before", "after"))):
        for id, *statements in rows.order_by("id").values_list("id", *columns):
            for column, statement in zip(columns, statements, strict=True):
                note = statement.get("note") if isinstance(statement, dict) else None
                if isinstance(note, str) and mentions.found_in(note):
                    blanked = statement | {"note": mentions.replaced(note, BLANKED)}
                    # Only if it still says what was read: a match may be ruled on meanwhile.
                    rows.model.objects.filter(pk=id, **{f"{column}__note": note}).update(**{column: blanked})


def _forget_imports(club: Club, imports: Iterable[Import], mentions: Mentions) -> None:
    """A file or its report may spell the name in any way, so all of them go. The counts stay."""
    Upload.objects.filter(job__club=club).delete()
    for job in imports:
        changes = {
            "file_name": mentions.replaced(job.file_name, BLANKED)[:200],
            "answers": {},
            "report": {name: value for name, value in job.report.items() if name in WITHOUT_TEXT},
        }
        stopped = Report.of_error(STOPPED).as_changes() if job.busy else {}
        Import.objects.filter(pk=job.pk).update(**changes | stopped)


def _withdraw_tables(club: Club) -> None:
    """Tables must not show the name until a worker gets to them, nor may a run that began before this."""
    club.revisions.update(published=F("number") - 1, release=release(), computed_at=None)
    Publication.objects.filter(revision__club=club).delete()
