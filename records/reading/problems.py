"""What an import has to say about a file. Whoever shows it translates it."""

from dataclasses import dataclass, field
from typing import Any

from scoring.errors import gettext_noop

MAX_QUOTED = 120


@dataclass(frozen=True, slots=True)
class Problem:
    """An error, a warning or a question, at one of the file's own rows (from 1) and columns if it has one."""

    code: str
    template: str
    values: dict[str, Any] = field(default_factory=dict)
    row: int | None = None
    column: str | None = None
    # What a client needs to act on it, such as the ids of the players to choose from.
    about: dict[str, Any] = field(default_factory=dict)


class Unreadable(ValueError):
    """A cell, or a whole file, that cannot be taken."""

    def __init__(
        self, code: str, template: str, *, row: int | None = None, column: str | None = None, **values: Any
    ) -> None:
        super().__init__(template % values)
        self.problem = Problem(code, template, values, row, column)


def quoted(text: str) -> str:
    """A cell's text, fit to stand in a message."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:MAX_QUOTED])
    return shown + "…" if len(text) > MAX_QUOTED else shown


def not_a_table() -> Unreadable:
    message = gettext_noop("This file is not a table. Save it as CSV or XLSX, and try again.")
    return Unreadable("not_a_table", message)
