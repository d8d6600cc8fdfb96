"""Every text in a club that people typed, and so may name someone."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import CharField, Q, QuerySet, TextField

from common.limits import MAX_NAME
from games.models import HistoryEntry, Match
from leagues.models import SignUp
from players.models import Player
from records.club_file.sections import SECTIONS
from records.people.mentions import BLANK
from records.references import of_player

# A request's fingerprint would confirm a guess at what it held.
NO_CONTACT = {"contact": "", "fingerprint": ""}


class Texts(NamedTuple):
    """One column of some rows. They are `own` if they are about the player: their matches, pairs and so on."""

    kind: str
    rows: QuerySet[Any]
    column: str
    own: bool = False

    def read(self) -> set[str]:
        if self.kind != "note":
            return set(self.rows.order_by().values_list(self.column, flat=True).distinct())
        return {statement["note"] for _, statement in self._statements()}

    def rewrite(self, old: str, new: str) -> None:
        if self.kind != "note":
            self.rows.filter(**{self.column: old}).update(**self._changes(new))
            return
        for id, statement in self._statements():
            if statement["note"] == old:
                # Only if it still says what was read: a result may be disputed meanwhile.
                row = self.rows.model.objects.filter(pk=id, **{f"{self.column}__note": old})
                row.update(**{self.column: statement | {"note": new}})

    def _changes(self, new: str) -> dict[str, str]:
        if self.kind == "pair":
            # Called after its players again, a pair loses nothing but the name.
            return {self.column: ""}
        if self.kind == "signup":
            return {self.column: BLANK} | NO_CONTACT
        return {self.column: new[: self.rows.model._meta.get_field(self.column).max_length]}

    def _statements(self) -> list[tuple[Any, dict[str, Any]]]:
        found = self.rows.filter(**{f"{self.column}__has_key": "note"}).values_list("id", self.column)
        return [(id, it) for id, it in found if isinstance(it, dict) and isinstance(it["note"], str)]


def texts_around(player: Player) -> Iterator[Texts]:
    """Any column of the club's file that is long enough for a name counts, so a new one cannot be forgotten."""
    club = player.club
    for section in SECTIONS:
        for name, column in section.columns.items():
            is_text = (
                isinstance(column, CharField | TextField) and (column.max_length or MAX_NAME) >= MAX_NAME
            )
            if is_text and (section.model, name) != (Player, "name"):
                kind = "actor" if name == "actor" else str(section.model._meta.model_name)
                yield from _by_owner(kind, section.rows_in(club), name, of_player(section.model, player))
    sat, history = of_player(Match, player), HistoryEntry.objects.filter(match__club=club)
    for column in ("ruling", "dispute"):
        yield from _by_owner("note", club.matches.all(), column, sat)
    for column in ("before", "after"):
        yield from _by_owner("note", history, column, Q(match__in=club.matches.filter(sat)))
    yield Texts("actor", history, "actor")
    yield Texts("actor", club.imports.all(), "actor")
    yield Texts("import", club.imports.all(), "file_name")
    yield Texts("signup", SignUp.objects.filter(event__club=club), "contact")
    yield Texts("link", club.viewing_links.all(), "name")
    yield Texts("token", club.tokens.all(), "name")


def _by_owner(kind: str, rows: QuerySet[Any], column: str, own: Q) -> Iterator[Texts]:
    yield Texts(kind, rows.filter(own), column, own=kind != "actor")
    yield Texts(kind, rows.exclude(pk__in=rows.filter(own).values("pk")), column)
