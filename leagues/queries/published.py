"""Reading what the workers have published."""

import json
import re
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, TypedDict
from uuid import UUID

from django.db.models import CharField, F, FilteredRelation, Q, UUIDField
from django.db.models.functions import Coalesce, Left

from common.documents import Timestamp, timestamp
from common.prepared import Prepared, Slot
from leagues.models import Publication, Revision
from players.models import Club

# In characters, with two of the longest names, every letter of them escaped.
LONGEST_ROW = 1200


class Freshness(TypedDict):
    stale: Annotated[bool, "True from a change that bears on it until new figures are out."]
    computed_at: Timestamp | None


class Published(NamedTuple):
    stale: bool
    computed_at: datetime | None
    rows: str

    @property
    def results(self) -> list[dict[str, Any]]:
        return [json.loads(row) for row in self.rows.split("\n") if row]

    @property
    def freshness(self) -> Freshness:
        return {"stale": self.stale, "computed_at": timestamp(self.computed_at)}

    @property
    def tag(self) -> str:
        """Changes whenever the answer does."""
        return f"{self.computed_at.timestamp() if self.computed_at else 0}-{int(self.stale)}"

    def of_group(self, group: str | None) -> "Published":
        return self if group is None else self.having("group", group)

    def having(self, name: str, *values: object) -> "Published":
        """The rows with one of these values, found without parsing any. Quotes within a text are escaped."""
        texts = "|".join(re.escape(json.dumps(value, ensure_ascii=False)) for value in values) or "(?!)"
        found, lines = re.finditer(f'"{name}":(?:{texts})[,}}]', self.rows), self.rows + "\n"
        starts = dict.fromkeys(lines.rfind("\n", 0, each.start()) + 1 for each in found)
        return self._replace(rows="\n".join(lines[start : lines.index("\n", start)] for start in starts))

    @property
    def size(self) -> int:
        return self.rows.count("\n") + 1 if self.rows else 0

    def positions(self, ids: Iterable[str]) -> list[int]:
        """Of the rows with these ids."""
        wanted = set(ids)
        return [place for place, id in enumerate(re.findall('"id":"([^"]*)"', self.rows)) if id in wanted]

    def any(self, name: str) -> bool:
        """Whether some row has a count other than nought."""
        return self.rows.count(f'"{name}":0,') < self.size

    def part(self, start: int, stop: int) -> list[dict[str, Any]]:
        """Of `results`, at the cost of those rows alone."""
        return [json.loads(row) for row in self.rows.split("\n", stop)[start:stop] if row]

    def as_json(self, limit: int | None = None) -> bytes:
        return _as_json(self, limit)


# Hundreds of viewers ask for the same bytes.
@lru_cache(maxsize=8)
def _as_json(table: Published, limit: int | None) -> bytes:
    rows = ",".join(table.rows.split("\n")[:limit])
    freshness = json.dumps(table.freshness, separators=(",", ":"))
    return f'{freshness[:-1]},"results":[{rows}]}}'.encode()


def read_published(
    club_id: UUID, topic: str, name: str, scope: UUID | None = None, top: int | None = None
) -> Published | None:
    """In one query. None if `scope` is not a season or an event of this club.

    With `top`, only so many rows leave the database: a table of pairs can be megabytes.
    """
    text = F("wanted__rows") if top is None else Left("wanted__rows", top * LONGEST_ROW)
    found = (
        Revision.objects.filter(club=club_id, scope=scope or club_id, topic=topic)
        .annotate(wanted=FilteredRelation("publications", condition=Q(publications__name=name)))
        .values_list("due_since", "computed_at", text)
    )
    for due_since, computed_at, rows in found:
        rows = "\n".join(rows.split("\n", top)[:top]) if rows and top else rows
        return Published(due_since is not None, computed_at, rows or "")
    return None if scope else Published(True, None, "")


_head = Prepared(
    lambda: Revision.objects.filter(
        club__slug=Slot("slug", CharField),
        topic=Slot("topic", CharField),
        scope=Coalesce(Slot("scope", UUIDField), "club__id", output_field=UUIDField()),
    ).values_list("club_id", "club__public", "id", "due_since", "computed_at")
)


def read_by_slug(slug: str, topic: str, name: str, scope: UUID | None) -> tuple[Club, Published] | None:
    """For polling: one small query, and a second only when the rows are new to this process.

    The club has just enough in it to tell who may read.
    """
    for club_id, public, revision_id, due_since, computed_at in _head(slug=slug, topic=topic, scope=scope):
        club = Club.from_db("default", ["id", "public"], [club_id, public])
        rows = _rows(revision_id, name, computed_at) if computed_at else ""
        return club, Published(due_since is not None, computed_at, rows)
    return None


@lru_cache(maxsize=16)
def _rows(revision_id: int, name: str, computed_at: datetime) -> str:
    return "".join(Publication.objects.filter(revision=revision_id, name=name).values_list("rows", flat=True))


def read_together(club_id: UUID, topic: str, names: list[str]) -> dict[str, Published]:
    """Several of the club's own tables in one query, and so from one run."""
    found = list(
        Revision.objects.filter(scope=club_id, topic=topic)
        .annotate(wanted=FilteredRelation("publications", condition=Q(publications__name__in=names)))
        .values_list("due_since", "computed_at", "wanted__name", "wanted__rows")
    )
    stale, computed_at = (found[0][0] is not None, found[0][1]) if found else (True, None)
    rows = {name: text for _, _, name, text in found}
    return {name: Published(stale, computed_at, rows.get(name, "")) for name in names}
