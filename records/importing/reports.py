"""What an import found, as it is stored."""

from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, TypedDict

from django.utils.translation import gettext

from common.documents import Document, IdText
from records.models import Import
from records.reading.problems import Problem
from records.reading.rows import Problems

VERSION = 1
NAMES_SHOWN = 200
MATCHES_SHOWN = 20
# What is left of a report once somebody has been erased.
WITHOUT_TEXT = ("version", "error_count", "warning_count", "new_players", "new_matches", "known")


class Replacement(TypedDict):
    replaces: Annotated[IdText, "The earlier import."]
    file_name: str
    kept: int
    added: int
    changed: int
    removed: int
    held: Annotated[int, "Rows that this file lacks, and that stay for another import's sake."]
    changes: Annotated[list[Document], "The first, each `was` and `now`."]
    removals: Annotated[list[Document], "The first."]
    players: Annotated[list[str], "Those who go."]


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
    replacement: Replacement | None = None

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
