"""Files to download: a whole club, a person's own data, and tables as spreadsheets."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import get_language

from games.models import Match
from games.models.matches import IN_ORDER_PLAYED
from leagues.labels import TIE_BREAK_LABELS
from leagues.queries.published import Published
from players.models import Club, Player
from records.club_file.writing import write_club
from records.people.own_data import write_own_data
from records.reading.cells import name_key
from records.reading.endings import LITHUANIAN_REASONS
from records.reading.headers import ID_COLUMNS, LITHUANIAN_TITLES, SEAT_COLUMNS, TOTAL_COLUMNS
from records.spreadsheets import CONTENT_TYPES, LITHUANIAN_STATUSES, Rows, Value, write_table

FORMATS = tuple(CONTENT_TYPES)
RESULT_COLUMNS = ("date", *SEAT_COLUMNS, "winner", *TOTAL_COLUMNS, "reason")
TEMPLATES = {"results": RESULT_COLUMNS, "players": ("name",)}
TABLE_COLUMNS = {
    "standings": (
        *("rank", "name", "played", "won", "drawn", "lost", "byes", "adjustment", "points"),
        *("cats_given", "cats_taken", "holds_cat", "ram_difference", "form"),
    ),
    "ratings": ("name", "rating", "low", "high", "matches", "provisional"),
}
NOT_FOR_PEOPLE = ("id", "players", "always_with", "ahead_on", "previous_rank")
# In English a column is called what the API calls it.
LITHUANIAN = LITHUANIAN_TITLES | {
    "rank": "Vieta",
    "played": "Žaista",
    "won": "Laimėta",
    "drawn": "Lygiosios",
    "lost": "Pralaimėta",
    "byes": "Laisvi ratai",
    "adjustment": "Pataisa",
    "points": "Taškai",
    "cats_given": "Duotos katės",
    "cats_taken": "Gautos katės",
    "holds_cat": "Turi katę",
    "nights": "Vakarai",
    "dropped_points": "Neįskaityti taškai",
    "form": "Forma",
    "rating": "Reitingas",
    "low": "Nuo",
    "high": "Iki",
    "matches": "Partijos",
    "provisional": "Preliminarus",
    "season": "Sezonas",
    "event": "Varžybos",
    "round": "Ratas",
    "table": "Stalas",
}

KEPT_IN_MEMORY = 4 << 20


def club_download(club: Club, *, compressed: bool = False) -> FileResponse:
    name = f"{club.slug}-{timezone.localdate(timezone=club.zone)}.json" + ".gz" * compressed
    return _written_first(name, partial(write_club, club, compressed=compressed))


def own_data_download(player: Player) -> FileResponse:
    return _written_first(
        f"{player.club.slug}-player-{player.id.hex[:8]}.json", partial(write_own_data, player)
    )


def _written_first(name: str, write: Callable[[IO[bytes]], None]) -> FileResponse:
    """So that a slow reader holds no transaction open."""
    file = SpooledTemporaryFile(KEPT_IN_MEMORY)  # noqa: SIM115 (the response closes it)
    write(file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name, headers={"Cache-Control": "no-store"})


def download(name: str, file_format: str, columns: Sequence[str], rows: Rows) -> HttpResponse:
    """Titled in the reader's language."""
    known = {**TIE_BREAK_LABELS, **LITHUANIAN} if get_language() == "lt" else {}
    titles = [str(known.get(column, column)) for column in columns]
    disposition = content_disposition_header(True, f"{name}.{file_format}") or ""
    headers = {"Content-Disposition": disposition, "Cache-Control": "private, no-store"}
    return HttpResponse(write_table(file_format, titles, rows), CONTENT_TYPES[file_format], headers=headers)


def table_download(
    club: Club, topic: str, by: str, file_format: str, table: Published, limit: int | None = None
) -> HttpResponse:
    """The usual columns, then whatever else the rows have, such as tie-breaks."""
    rows = table.results[:limit]
    more = (key for row in rows[:1] for key in row if key not in NOT_FOR_PEOPLE)
    columns = list(dict.fromkeys([*TABLE_COLUMNS[topic], *more, "id"]))
    cells = ([_flat(row.get(column)) for column in columns] for row in rows)
    response = download(f"{club.slug}-{topic}-{by}", file_format, columns, cells)
    response["X-Stale"] = str(table.stale).lower()
    return response


def _flat(value: Any) -> Value:
    flat: Value = " ".join(map(str, value)) if isinstance(value, list | dict) else value
    return flat


def matches_download(club: Club, file_format: str, matches: QuerySet[Match]) -> HttpResponse:
    """Oldest first, in the columns that an import reads, so that it gives these matches in this order."""
    players = club.players.filter(merged_into=None).values_list("name", flat=True)
    namesakes = {key for key, count in Counter(map(name_key, players)).items() if count > 1}
    columns = [*RESULT_COLUMNS, "target_marks", "status", "season", "event", "round", "table"]
    columns += ID_COLUMNS if namesakes else ()
    rows = ([row[column] for column in columns] for row in _match_rows(club, matches, namesakes))
    return download(f"{club.slug}-matches", file_format, columns, rows)


def _match_rows(club: Club, matches: QuerySet[Match], namesakes: set[str]) -> Iterator[dict[str, Value]]:
    zone, lithuanian = club.zone, get_language() == "lt"
    reasons, statuses = (LITHUANIAN_REASONS, LITHUANIAN_STATUSES) if lithuanian else ({}, {})
    related = {
        "season": "season__name",
        "event": "event__name",
        "round": "round__number",
        "table": "table__name",
    }
    names = [f"{seat}__name" for seat in SEAT_COLUMNS]
    own = ("played_at", "winner", "reason", "status", "rules", "result", "hands_played", *TOTAL_COLUMNS)
    rows: Iterable[dict[str, Any]] = (
        matches.order_by(*IN_ORDER_PLAYED).values(*own, *SEAT_COLUMNS, *names, *related.values()).iterator()
    )
    for row in rows:
        on_paper = row["result"] and "marks" in row["result"]
        known = row["reason"] not in ("forfeit", "double_forfeit") and (on_paper or row["hands_played"])
        known = known or row["reason"] == "draw"
        for seat in SEAT_COLUMNS:
            id, row[seat] = row[seat], row[f"{seat}__name"]
            row[f"{seat}_id"] = str(id) if id and namesakes and name_key(row[seat]) in namesakes else None
        row |= {column: row[source] for column, source in related.items()}
        if not known:
            row |= dict.fromkeys(TOTAL_COLUMNS)
        yield row | {
            "date": row["played_at"].astimezone(zone).replace(tzinfo=None, microsecond=0),
            "reason": reasons.get(row["reason"], row["reason"]),
            "status": statuses.get(row["status"], row["status"]),
            "target_marks": row["rules"]["target_marks"],
        }
