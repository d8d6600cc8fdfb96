"""What an import found, as it is stored and as it is shown."""

from dataclasses import asdict, dataclass, field
from typing import Any

from django.utils.translation import gettext

from games.documents import Document, timestamp
from records.models import Import
from records.reading.problems import Problem
from records.reading.rows import Problems

VERSION = 1
NAMES_SHOWN = 200
MATCHES_SHOWN = 20
# What is left of a report once somebody has been erased.
WITHOUT_TEXT = ("version", "error_count", "warning_count", "new_players", "new_matches", "known")


@dataclass
class Report:
    kind: str = ""
    errors: Problems = field(default_factory=Problems)
    warnings: Problems = field(default_factory=Problems)
    new_players: int = 0
    new_matches: int = 0
    # Rows that the club has already.
    known: int = 0
    names: list[str] = field(default_factory=list)
    matches: list[Document] = field(default_factory=list)
    # How the file was read: its sheets, header, columns and order of day and month.
    table: Document = field(default_factory=dict)
    # What taking the place of an earlier import changes, or would.
    replacement: Document | None = None

    def as_changes(self) -> dict[str, Any]:
        """The columns of an import that has ended with this report."""
        stored = {
            "version": VERSION,
            "errors": _in_order(self.errors),
            "error_count": self.errors.total,
            "warnings": _in_order(self.warnings),
            "warning_count": self.warnings.total,
            "new_players": self.new_players,
            "new_matches": self.new_matches,
            "known": self.known,
            "names": self.names[:NAMES_SHOWN],
            "matches": self.matches,
            "table": self.table,
            "replacement": self.replacement,
        }
        return {
            "status": Import.Status.FAILED if self.errors else Import.Status.DONE,
            "progress": 100,
            "kind": self.kind,
            "players_created": 0 if self.errors else self.new_players,
            "matches_created": 0 if self.errors else self.new_matches,
            "report": stored,
        }


def failed_by(problem: Problem) -> dict[str, Any]:
    """The columns of an import that this has ended."""
    report = Report()
    report.errors.add(problem)
    return report.as_changes()


def _in_order(problems: Problems) -> list[Document]:
    return [asdict(problem) for problem in sorted(problems, key=lambda problem: problem.row or 0)]


def in_words(problem: Problem) -> str:
    return gettext(problem.template) % problem.values


def _shown(stored: Document) -> Document:
    problem = Problem(**stored)
    place = {"row": problem.row, "column": problem.column}
    return {**place, "code": problem.code, "detail": in_words(problem), **problem.about}


def import_row(job: Import) -> Document:
    """Without the report, which may be large."""
    return {
        "id": str(job.id),
        "status": str(job.status),
        "progress": job.progress,
        "dry_run": job.dry_run,
        "kind": job.kind or None,
        "file_name": job.file_name,
        "season": job.season_id and str(job.season_id),
        "replaces": job.replaces_id and str(job.replaces_id),
        "created": {"players": job.players_created, "matches": job.matches_created},
        "actor": job.actor,
        "created_at": timestamp(job.created_at),
        "undone_at": job.undone_at and timestamp(job.undone_at),
    }


def import_document(job: Import) -> Document:
    report = job.report
    return import_row(job) | {
        "errors": [_shown(problem) for problem in report.get("errors", ())],
        "error_count": report.get("error_count", 0),
        "warnings": [_shown(problem) for problem in report.get("warnings", ())],
        "warning_count": report.get("warning_count", 0),
        "preview": {
            "new_players": report.get("new_players", 0),
            "new_matches": report.get("new_matches", 0),
            "known": report.get("known", 0),
            "names": report.get("names", []),
            "matches": report.get("matches", []),
        },
        "table": report.get("table") or None,
        "replacement": report.get("replacement"),
    }
