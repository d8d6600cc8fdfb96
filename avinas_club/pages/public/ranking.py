"""A published table, made ready for people: its columns, and why each row is where it is."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.utils.formats import number_format
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from avinas_club.pages.addresses import club_url
from avinas_club.pages.lines import Line, lines_of
from avinas_club.pages.pair_titles import titled
from avinas_club.pages.params import choice
from avinas_club.pages.public.scopes import kind_of
from avinas_club.pages.rounds import group_name
from games.models import Event
from games.models.seasons import FORMATS
from leagues.labels import POINTS_LABELS, TIE_BREAK_LABELS, TIE_BREAK_MEANINGS
from leagues.queries.published import Published, read_published
from leagues.queries.standings import Scope, awaiting_confirmation, scheme_of
from leagues.topics import STANDINGS
from players.models import Club

Row = Mapping[str, Any]
AWAITING_LISTED = 12
SIGNED = ("adjustment", "ram_difference", "mark_difference", "cat_difference", "board_difference")
COUNTS = {
    "played": pgettext_lazy("standings", "Played"),
    "won": pgettext_lazy("standings", "Won"),
    "drawn": pgettext_lazy("standings", "Drawn"),
    "lost": pgettext_lazy("standings", "Lost"),
    "byes": pgettext_lazy("standings", "Byes"),
    "adjustment": pgettext_lazy("standings", "Adjusted"),
    "dropped_points": pgettext_lazy("standings", "Not counted"),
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
    meaning: str = ""


def figure(name: str, value: float | None) -> str:
    if value is None:
        return "–"
    sign = "−" if value < 0 else "+" if value and name in SIGNED else ""
    return sign + number_format(int(abs(value)) if value % 1 == 0 else abs(value))


def asked_by(request: HttpRequest, scope: Scope) -> str:
    """Partners change in a mixer, so it is players who are ranked unless pairs are asked for."""
    if isinstance(scope, Event):
        of_players = not scope.traits.of_pairs
    else:
        formats = set(scope.events.values_list("format", flat=True).distinct())
        of_players = any(not FORMATS[format].of_pairs for format in formats)
    usual = ("players", "pairs") if of_players else ("pairs", "players")
    if isinstance(scope, Event):
        return choice(request, "by", ("teams", *usual) if scope.boards else usual)
    return choice(request, "by", (*usual, "teams"))


@dataclass
class Ranking:
    club: Club
    scope: Scope
    by: str

    @cached_property
    def published(self) -> Published:
        found = read_published(self.club.id, STANDINGS, self.by, self.scope.id)
        return found or Published(True, None, "")

    @cached_property
    def results(self) -> list[dict[str, Any]]:
        return self.published.results

    @property
    def kind(self) -> str:
        return kind_of(self.scope)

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
            return club_url(self.club, f"{prefix}standings")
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
            name for name in scheme_of(self.scope).tie_breaks if self.results and name in self.results[0]
        ]
        names = ["board_difference", *names] if self.by == "teams" else names
        return [Column(name, str(TIE_BREAK_LABELS[name]), str(TIE_BREAK_MEANINGS[name])) for name in names]

    @cached_property
    def columns(self) -> list[Column]:
        """A column of nothing but zeros is left out."""
        used = (name for name in COUNTS if name in ALWAYS_COUNTED or any(row[name] for row in self.results))
        return [*(Column(name, str(COUNTS[name])) for name in used), *self.tie_breaks]

    @property
    def points_rules(self) -> list[tuple[str, int]]:
        points = scheme_of(self.scope).points
        values = ((label, getattr(points, name)) for name, label in POINTS_LABELS.items())
        return [(str(label), value) for label, value in values if value]

    @property
    def has_byes(self) -> bool:
        return any(row["byes"] for row in self.results)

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
        table = self.results
        shown = table[start : None if count is None else start + count]
        ranks = Counter((row.get("group"), row["rank"]) for row in table)
        sides = [side for line in self.awaiting for side in line.sides]
        waiting = Counter(str(id) for side in sides for id in (side.pair_id, *dict(side.seats)))
        labels = {column.name: column.label for column in self.tie_breaks}
        form = {letter: (str(short), str(word), tone) for letter, (short, word, tone) in FORM.items()}
        return [
            {
                **row,
                "points": figure("points", row["points"]),
                "shared": ranks[row.get("group"), row["rank"]] > 1,
                "group_name": group_name(row["group"]) if row.get("group") else "",
                "cells": [
                    (label, figure(name, row[name]), name == row["ahead_on"], _idle(name, row[name]))
                    for name, label, _meaning in self.columns
                ],
                "tie_breaks": [figure(column.name, row[column.name]) for column in self.tie_breaks],
                "why": _why(row, table[index + 1], labels) if row["ahead_on"] in labels else "",
                "form": [form[letter] for letter in row["form"]],
                "awaiting": waiting[row["id"]],
            }
            for index, row in enumerate(titled(shown) if self.by == "pairs" else shown, start)
        ]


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
