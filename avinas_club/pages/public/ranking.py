"""A published table, made ready for people: its columns, and why each row is where it is."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from django.db.models import Q
from django.http import HttpRequest
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from avinas_club.pages.addresses import club_url
from avinas_club.pages.lines import Line, lines_of
from avinas_club.pages.pair_titles import titled
from avinas_club.pages.params import choice
from avinas_club.pages.rounds import group_name
from games.models import Event, Season
from games.models.seasons import FORMATS
from leagues.labels import POINTS_LABELS, TIE_BREAK_HEADS, TIE_BREAK_LABELS, TIE_BREAK_MEANINGS
from leagues.queries.published import Published, read_published
from leagues.queries.standings import Scope, awaiting_confirmation, scheme_of
from leagues.topics import STANDINGS
from players.models import Club
from players.names import search_key
from players.queries import roster

Row = Mapping[str, Any]
AWAITING_LISTED = 12
SIGNED = ("adjustment", "ram_difference", "mark_difference", "cat_difference", "board_difference")
PAGE_SIZE = 100
COUNTS = {
    "played": (pgettext_lazy("standings", "Played"), pgettext_lazy("short for played", "P")),
    "won": (pgettext_lazy("standings", "Won"), pgettext_lazy("short for won", "W")),
    "drawn": (pgettext_lazy("standings", "Drawn"), pgettext_lazy("short for drawn", "D")),
    "lost": (pgettext_lazy("standings", "Lost"), pgettext_lazy("short for lost", "L")),
    "byes": (pgettext_lazy("standings", "Byes"), pgettext_lazy("short for byes", "B")),
    "adjustment": (pgettext_lazy("standings", "Adjusted"), "±"),
    "dropped_points": (
        pgettext_lazy("standings", "Not counted"),
        pgettext_lazy("short for not counted", "NC"),
    ),
}
ROW_PAGES = {"pairs": "pair-page", "players": "player-page", "teams": "team-page"}
ROW_HEADS = {"pairs": gettext_lazy("Pair"), "players": gettext_lazy("Player"), "teams": gettext_lazy("Team")}
ALWAYS_COUNTED = ("played", "won", "lost")
FORM = {
    "W": (pgettext_lazy("form letter: won", "W"), gettext_lazy("A win"), "success"),
    "D": (pgettext_lazy("form letter: drawn", "D"), gettext_lazy("A draw"), ""),
    "L": (pgettext_lazy("form letter: lost", "L"), gettext_lazy("A loss"), "error"),
}


class Column(NamedTuple):
    name: str
    label: str
    short: str
    meaning: str = ""


def figure(name: str, value: float | None) -> str:
    if value is None:
        return "–"
    sign = "−" if value < 0 else "+" if value and name in SIGNED else ""
    return sign + number_format(int(abs(value)) if value % 1 == 0 else abs(value))


def usual_by(scope: Scope) -> str:
    """Partners change in a mixer, so it is players who are ranked unless pairs are asked for."""
    if isinstance(scope, Event):
        return f"{scope.entered_by}s"
    formats = set(scope.events.values_list("format", flat=True).distinct())
    return "pairs" if all(FORMATS[format].of_pairs for format in formats) else "players"


def asked_by(request: HttpRequest, scope: Scope) -> str:
    teams = () if isinstance(scope, Event) else ("teams",)
    return choice(request, "by", (usual_by(scope), "pairs", "players", *teams))


def positions_of(club: Club, table: Published, search: str) -> Sequence[int]:
    """Of the rows that have each word of `search` in their own name or a member's, accents aside."""
    found: Sequence[int] = range(table.size)
    for word in search_key(search).split()[:4]:
        players = roster(club, word).order_by().values_list("id", flat=True)
        pairs = club.pairs.filter(Q(first__in=players) | Q(second__in=players)).values_list("id", flat=True)
        named = (
            *club.pairs.exclude(name="").values_list("id", "name"),
            *club.teams.values_list("id", "name"),
        )
        ids = (*players, *pairs, *(id for id, name in named if word in search_key(name)))
        found = sorted(set(table.positions(map(str, ids))).intersection(found))
    return found


@dataclass
class Ranking:
    club: Club
    scope: Scope
    by: str
    # Read no more than so many rows.
    top: int | None = None

    @cached_property
    def published(self) -> Published:
        found = read_published(self.club.id, STANDINGS, self.by, self.scope.id, self.top)
        return found or Published(True, None, "")

    @property
    def kind(self) -> str:
        scope = self.scope
        return "event" if isinstance(scope, Event) else "season" if isinstance(scope, Season) else "club"

    @property
    def title(self) -> str:
        return gettext("All-time standings") if self.kind == "club" else self.scope.name

    @property
    def path(self) -> str:
        return self._address("")

    @property
    def print_path(self) -> str:
        return self._address("print-")

    def _address(self, prefix: str) -> str:
        if self.kind == "club":
            return club_url(self.club, "print-standings" if prefix else "all-time")
        return club_url(self.club, prefix + self.kind, self.scope.id)

    @property
    def row_page(self) -> str:
        return ROW_PAGES[self.by]

    @property
    def row_head(self) -> str:
        return str(ROW_HEADS[self.by])

    @property
    def has_teams(self) -> bool:
        if isinstance(self.scope, Event):
            return bool(self.scope.boards)
        return self.kind == "season" and self.scope.events.filter(boards__gt=0).exists()

    @property
    def choice(self) -> str:
        """As the form for embedding knows it."""
        return "all" if self.kind == "club" else f"{self.kind}={self.scope.id}"

    @property
    def download(self) -> str:
        scope = {} if self.kind == "club" else {self.kind: self.scope.id}
        return club_url(self.club, "api-standings", by=self.by, **scope, format="")

    @cached_property
    def tie_breaks(self) -> list[Column]:
        # Just after the tie-breaks are changed, the published rows still have the old ones.
        names = [
            name
            for name in scheme_of(self.scope).tie_breaks
            if any(name in row for row in self.published.part(0, 1))
        ]
        names = ["board_difference", *names] if self.by == "teams" else names
        return [
            Column(
                name, *(str(words[name]) for words in (TIE_BREAK_LABELS, TIE_BREAK_HEADS, TIE_BREAK_MEANINGS))
            )
            for name in names
        ]

    @cached_property
    def columns(self) -> list[Column]:
        """A column of nothing but zeros is left out."""
        used = (name for name in COUNTS if name in ALWAYS_COUNTED or self.published.any(name))
        return [*(Column(name, *map(str, COUNTS[name])) for name in used), *self.tie_breaks]

    @property
    def points_rules(self) -> list[tuple[str, int]]:
        points = scheme_of(self.scope).points
        values = ((label, getattr(points, name)) for name, label in POINTS_LABELS.items())
        return [(str(label), value) for label, value in values if value]

    @property
    def has_byes(self) -> bool:
        return self.published.any("byes")

    @property
    def best_nights(self) -> int | None:
        return scheme_of(self.scope).best_nights

    @cached_property
    def awaiting(self) -> list[Line]:
        return lines_of(awaiting_confirmation(self.scope).select_related(None))

    @property
    def awaiting_listed(self) -> list[Line]:
        return self.awaiting[-AWAITING_LISTED:]

    def rows(self, start: int = 0, count: int | None = None) -> list[Row]:
        return self.rows_at(range(self.published.size)[start : None if count is None else start + count])

    def rows_at(self, positions: Sequence[int]) -> list[Row]:
        """Only these and their neighbours are parsed: a table of pairs can have tens of thousands."""
        lines = self.published.rows.split("\n", max(positions, default=0) + 2) if self.published.rows else []

        @cache
        def at(place: int) -> Row:
            return json.loads(lines[place]) if 0 <= place < len(lines) else {}

        shown = [at(place) for place in positions]
        sides = [side for line in self.awaiting for side in line.sides] if shown else []
        waiting = Counter(str(id) for side in sides for id in (side.pair_id, *dict(side.seats)))
        labels = {column.name: column.label for column in self.tie_breaks}
        badge = '<span class="badge {2}" role="img" aria-label="{1}">{0}</span>'
        form = {letter: format_html(badge, *words) for letter, words in FORM.items()}
        rows: list[Row] = []
        for place, row in zip(positions, titled(shown) if self.by == "pairs" else shown, strict=True):
            figures = {column.name: figure(column.name, row[column.name]) for column in self.columns}
            rows.append(
                {
                    **row,
                    "points": figure("points", row["points"]),
                    "shared": _rank(row) in (_rank(at(place - 1)), _rank(at(place + 1))),
                    "moved": _moved(row),
                    "page": f"&page={place // PAGE_SIZE + 1}" if place >= PAGE_SIZE else "",
                    "group_name": group_name(row["group"]) if row.get("group") else "",
                    "cells": [(value, name == row["ahead_on"]) for name, value in figures.items()],
                    "details": " · ".join(
                        f"{label}\N{NO-BREAK SPACE}{figures[name]}"
                        for name, label, *_ in self.columns
                        if not _idle(name, row[name])
                    ),
                    "tie_breaks": [figures[name] for name in labels],
                    "why": _why(row, at(place + 1), labels)
                    if row["ahead_on"] in labels and at(place + 1)
                    else "",
                    "form": mark_safe(" ".join(form[letter] for letter in row["form"])),
                    "awaiting": waiting[row["id"]],
                }
            )
        return rows


def _rank(row: Row) -> tuple[object, object]:
    return row.get("group"), row.get("rank")


def _moved(row: Row) -> tuple[str, str] | None:
    """A table published before an upgrade has no `previous_rank`."""
    climb = (row.get("previous_rank") or row["rank"]) - row["rank"]
    return ("up", f"▲{climb}") if climb > 0 else ("down", f"▼{-climb}") if climb else None


def _idle(name: str, value: float | None) -> bool:
    """Whether a phone can do without this figure."""
    return value is None or (not value and name in COUNTS and name not in ALWAYS_COUNTED)


def _why(row: Row, below: Row, labels: Mapping[str, str]) -> str:
    name = row["ahead_on"]
    return gettext("Ahead on %(tie_break)s: %(own)s against %(other)s") % {
        "tie_break": labels[name].lower(),
        "own": figure(name, row[name]),
        "other": figure(name, below[name]),
    }
