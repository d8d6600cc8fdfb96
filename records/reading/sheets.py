"""What the readers of text and of workbooks both give: numbered rows of text."""

from collections.abc import Iterator
from datetime import datetime
from typing import Protocol

MAX_COLUMNS = 200
# Spreadsheets count days from here. The count is only right from March 1900, long before any match.
EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001

Row = tuple[int, list[str]]


class Sheet(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def epoch(self) -> datetime:
        """The day from which its numbers count, where they stand for dates."""

    def rows(self) -> Iterator[Row]:
        """The rows that hold anything, each with its number in the file. May raise Unreadable."""

    def count(self) -> int:
        """How many rows hold anything, found more quickly than by reading them."""
