"""CSV and TSV, whatever their encoding, separator and line ends."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from records.reading.problems import Unreadable, not_a_table
from records.reading.sheets import EPOCH, MAX_COLUMNS, Row
from scoring.errors import gettext_noop

SEPARATORS = (",", ";", "\t")
NO_SEPARATOR = "\x1f"
BALTIC = "cp1257"
MAX_LINE = 100_000
CHUNK = 1 << 20
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
CONTROL_LETTERS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
LITHUANIAN_IN_UTF8 = re.compile(b"|".join(letter.encode() for letter in "ąčęėįšųūžČŠŽ"))
# Read as Baltic, a Cyrillic or Greek word is a run of accented letters, not all of them Lithuanian.
ANOTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{4}[^\x00-\xbf%s]" % "ąčęėįšųūžĄČĘĖĮŠŲŪŽ".encode(BALTIC))


@dataclass(frozen=True, slots=True)
class DelimitedSheet:
    data: bytes
    encoding: str
    separator: str
    name: str = ""
    epoch: datetime = EPOCH

    def rows(self) -> Iterator[Row]:
        lines = _Lines(self.data, self.encoding)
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

    def __init__(self, data: bytes, encoding: str) -> None:
        self.text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        self.ended = False

    def __iter__(self) -> Iterator[str]:
        first = True
        while line := self.text.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise not_a_table()
            yield "\n" if first and SEPARATOR_LINE.fullmatch(line) else line
            first = False
        # The CSV reader asks for more only to finish a row, so a row that comes after this was left open.
        self.ended = True


def ways_to_read(data: bytes) -> list[DelimitedSheet]:
    """The file under each separator that it may have; its header will tell which is right."""
    encoding = encoding_of(data)
    start = data[:4096].decode(encoding, "ignore")
    if len(CONTROL_LETTERS.findall(start)) > 1 + len(start) // 50:
        raise not_a_table()
    first_line = next(iter(start.splitlines()), "")
    if declared := SEPARATOR_LINE.fullmatch(first_line):
        return [DelimitedSheet(data, encoding, declared[1])]
    return [DelimitedSheet(data, encoding, separator) for separator in (NO_SEPARATOR, *SEPARATORS)]


def encoding_of(data: bytes) -> str:
    declared = next((encoding for mark, encoding in BYTE_ORDER_MARKS if data.startswith(mark)), None)
    encoding = declared or _utf16_without_a_mark(data[:512]) or "utf-8"
    if _decodes(data, encoding):
        return encoding
    if encoding == "utf-8" and b"\0" in data[:4096]:
        raise not_a_table()
    mixed_or_foreign = len(LITHUANIAN_IN_UTF8.findall(data[:CHUNK])) > 1 or ANOTHER_SCRIPT.search(data)
    if encoding == "utf-8" and not mixed_or_foreign and _decodes(data, BALTIC):
        return BALTIC
    message = gettext_noop(
        "The letters in this file cannot be read: it is not wholly in UTF-8, UTF-16 or Windows-1257. "
        "Save it as XLSX or as “CSV UTF-8”."
    )
    raise Unreadable("unknown_encoding", message)


def _utf16_without_a_mark(start: bytes) -> str | None:
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(high_bytes) * 0.6:
            return encoding
    return None


def _decodes(data: bytes, encoding: str) -> bool:
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for start in range(0, len(data), CHUNK):
            decoder.decode(data[start : start + CHUNK])
        decoder.decode(b"", final=True)
    except UnicodeError:
        return False
    return True


def _open_quote(row: int) -> Unreadable:
    message = gettext_noop("A quotation mark opens in this row and is not closed in it.")
    return Unreadable("open_quote", message, row=row)
