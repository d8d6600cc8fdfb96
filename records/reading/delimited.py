"""CSV and TSV, whatever their encoding, separator and line ends."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from charset_normalizer import from_bytes

from records.reading.problems import Unreadable, not_a_table
from records.reading.sheets import EPOCH, MAX_COLUMNS, Row
from scoring.errors import gettext_noop

SEPARATORS = (",", ";", "\t")
NO_SEPARATOR = "\x1f"
BALTIC = "cp1257"
MAX_LINE = 100_000
# Given all its code pages to choose from, the library misreads most Lithuanian files.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", BALTIC]
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
CONTROL_LETTERS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


@dataclass(frozen=True, slots=True)
class DelimitedSheet:
    text: str
    encoding: str
    separator: str
    name: str = ""
    epoch: datetime = EPOCH

    def rows(self) -> Iterator[Row]:
        lines = _Lines(self.text)
        # Skipping the space after a separator lets `a, "b, c"` keep its quotes' meaning.
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        number = lines_read = 0
        try:
            for number, cells in enumerate(reader, 1):
                if lines.ended or (reader.line_num > lines_read + 1 and self._swallowed_a_row(cells)):
                    raise _open_quote(number)
                lines_read = reader.line_num
                if any(cells) and not "".join(cells).isspace():
                    yield number, cells[:MAX_COLUMNS]
        except csv.Error:
            raise _open_quote(number + 1) from None

    def count(self) -> int:
        return sum(1 for _ in self.rows())

    def _swallowed_a_row(self, cells: list[str]) -> bool:
        """Two stray quotes make one cell of the rows between them, which would vanish without a word."""
        enough = max(len(cells) - 1, 4)
        return any(cell.count(self.separator) >= enough and len(cell.splitlines()) > 1 for cell in cells)


class _Lines:
    """A file's lines, none longer than a row could be."""

    def __init__(self, text: str) -> None:
        self.text, self.ended = text, False

    def __iter__(self) -> Iterator[str]:
        for line in LINE.finditer(self.text):
            if line.end() - line.start() >= MAX_LINE:
                raise not_a_table()
            yield "\n" if not line.start() and SEPARATOR_LINE.fullmatch(line[0]) else line[0]
        # The CSV reader asks for more only to finish a row, so a row that comes after this was left open.
        self.ended = True


def ways_to_read(data: bytes) -> list[DelimitedSheet]:
    """The file under each separator that it may have; its header will tell which is right."""
    if (found := from_bytes(data, cp_isolation=ENCODINGS).best()) is None:
        message = gettext_noop(
            "The letters in this file cannot be read: it is not wholly in UTF-8, UTF-16 or Windows-1257. "
            "Save it as XLSX or as “CSV UTF-8”."
        )
        raise Unreadable("unknown_encoding", message)
    text, encoding = str(found), found.encoding
    start = text[:4096]
    if len(CONTROL_LETTERS.findall(start)) > 1 + len(start) // 50:
        raise not_a_table()
    first_line = next(iter(start.splitlines()), "")
    if declared := SEPARATOR_LINE.fullmatch(first_line):
        return [DelimitedSheet(text, encoding, declared[1])]
    return [DelimitedSheet(text, encoding, separator) for separator in (NO_SEPARATOR, *SEPARATORS)]


def _open_quote(row: int) -> Unreadable:
    message = gettext_noop("A quotation mark opens in this row and is not closed in it.")
    return Unreadable("open_quote", message, row=row)
