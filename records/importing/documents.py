"""An import as it is shown."""

from typing import Annotated, NotRequired, TypedDict, cast

from common.documents import Document, IdText, Timestamp, id_text, timestamp
from records.importing.reports import Replacement, in_words
from records.models import Import
from records.reading.problems import Problem


class Created(TypedDict):
    players: int
    matches: int


class ImportRow(TypedDict):
    id: IdText
    status: Annotated[str, Import.Status]
    progress: Annotated[int, "From 0 to 100."]
    dry_run: bool
    kind: Annotated[str, ("results", "players", "club")] | None
    file_name: str
    season: IdText | None
    replaces: IdText | None
    created: Annotated[Created, "In a dry run, what would be."]
    actor: str
    created_at: Timestamp
    undone_at: Timestamp | None


class ImportProblem(TypedDict):
    row: Annotated[int | None, "Counts the file's own rows from 1."]
    column: Annotated[str | None, "As the file heads it."]
    code: str
    detail: str
    name: NotRequired[str]
    choices: NotRequired[Annotated[list[IdText], "`ambiguous_name`."]]
    player: NotRequired[Annotated[IdText, "`similar_name`: the new player."]]
    similar: NotRequired[Annotated[IdText, "`similar_name`: the one to merge into."]]
    similar_name: NotRequired[Annotated[str, "`similar_name`: that one's name."]]
    match: NotRequired[Annotated[IdText, "`changed_copy`: the match already there."]]


class ImportPreview(TypedDict):
    new_players: int
    new_matches: int
    known: Annotated[int, "Rows that the club has already."]
    names: Annotated[list[str], "The first new players."]
    matches: Annotated[list[Document], "The first new matches."]


class ImportDocument(ImportRow):
    errors: Annotated[list[ImportProblem], "The first 10,000."]
    error_count: int
    warnings: Annotated[list[ImportProblem], "The first 10,000."]
    warning_count: int
    preview: Annotated[ImportPreview, "What the sound rows amount to, even when others fail."]
    table: Annotated[Document | None, "The header and columns, as they were read."]
    replacement: Annotated[
        Replacement | None, "What `replaces` changes; or would, if the file is like an earlier one."
    ]


def _shown(stored: Document) -> ImportProblem:
    problem = Problem(**stored)
    shown = ImportProblem(row=problem.row, column=problem.column, code=problem.code, detail=in_words(problem))
    return cast(ImportProblem, {**shown, **problem.about})


def import_row(job: Import) -> ImportRow:
    """Without the report, which may be large."""
    return {
        "id": str(job.id),
        "status": str(job.status),
        "progress": job.progress,
        "dry_run": job.dry_run,
        "kind": job.kind or None,
        "file_name": job.file_name,
        "season": id_text(job.season_id),
        "replaces": id_text(job.replaces_id),
        "created": {"players": job.players_created, "matches": job.matches_created},
        "actor": job.actor,
        "created_at": timestamp(job.created_at),
        "undone_at": timestamp(job.undone_at),
    }


def import_document(job: Import) -> ImportDocument:
    report = job.report
    return {
        **import_row(job),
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
