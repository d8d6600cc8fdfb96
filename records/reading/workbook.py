"""XLSX, streamed.

openpyxl cannot take its place, even behind a check of the unpacked size. Streaming, it knows no merged cells, and
a file of 8 kB that unpacks to 4 MB took it 307 MB; not streaming, it takes 83 MB for each 20,000 matches.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from xml.parsers import expat

from records.reading.problems import Unreadable, not_a_table
from records.reading.sheets import EPOCH, MAX_COLUMNS, Row
from scoring.errors import gettext_noop

EPOCH_1904 = datetime(1904, 1, 1)  # noqa: DTZ001
CHUNK = 1 << 16
MAX_PARTS = 5_000
MAX_SHEETS = 200
# Real workbooks unpack to 5 to 30 times their size.
MAX_EXPANSION = 100
ALWAYS_ALLOWED = 4 << 20
MAX_TOKEN = 1 << 20
MAX_DEPTH = 40
MAX_XML_NAMES = 2_000
MAX_TEXT = 2_000
ESCAPED_LETTER = re.compile(r"_x([0-9A-Fa-f]{4})_")
VALUE_END = re.compile(rb"[^>]</(?:\w+:)?[vt]>")
MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")
MAX_MERGED = 200_000
# These bind only an upload.
MAX_UNPACKED_BYTES, MAX_SHARED_TEXTS, MAX_SHARED_LETTERS = 300 << 20, 1_000_000, 30 << 20
DAMAGE = (zipfile.BadZipFile, zlib.error, expat.ExpatError, LookupError, ValueError, EOFError, RuntimeError)


class _Part:
    """One XML file of a workbook. Subclasses gather what they need from its elements."""

    def __init__(self) -> None:
        self.depth = 0
        self.text: str | None = None

    def read(self, archive: zipfile.ZipFile, path: str) -> Iterator[None]:
        """Pauses after each chunk, so that the caller can take what has been gathered."""
        names: dict[str, str] = {}
        parser = expat.ParserCreate(intern=names)
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._letters
        parser.StartDoctypeDeclHandler = self._doctype
        fed = 0
        for chunk in _chunks(archive, path):
            try:
                parser.Parse(chunk, not chunk)
            except Unreadable:
                raise
            except DAMAGE:
                raise _damaged() from None
            fed += len(chunk)
            if fed - parser.CurrentByteIndex > MAX_TOKEN or len(names) > MAX_XML_NAMES:
                raise _too_large()
            yield

    def read_all(self, archive: zipfile.ZipFile, path: str) -> None:
        for _ in self.read(archive, path):
            pass

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def end(self, tag: str) -> None:
        """Most parts need only the attributes."""

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _too_large()
        self.start(tag.rpartition(":")[2], attributes)

    def _end(self, tag: str) -> None:
        self.depth -= 1
        self.end(tag.rpartition(":")[2])

    def _letters(self, letters: str) -> None:
        if self.text is not None and len(self.text) < MAX_TEXT:
            self.text += letters[:MAX_TEXT]

    def _doctype(self, *declaration: object) -> None:
        # A document type can define entities that expand without end, and no workbook has one.
        raise _damaged()


class _Elements(_Part):
    """The attributes of the elements with the given names."""

    def __init__(self, archive: zipfile.ZipFile, path: str, *tags: str) -> None:
        super().__init__()
        self.found: dict[str, list[dict[str, str]]] = {tag: [] for tag in tags}
        if path in archive.NameToInfo and archive.getinfo(path).file_size > ALWAYS_ALLOWED:
            raise _too_large()
        self.read_all(archive, path)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in self.found:
            self.found[tag].append({name.rpartition(":")[2]: value for name, value in attributes.items()})


class _Texts(_Part):
    """Joins the runs of a text, leaving out pronunciation guides."""

    def __init__(self) -> None:
        super().__init__()
        self.value = ""
        self.in_guide = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("v", "t") and not self.in_guide:
            self.text = self.value
        elif tag == "rPh":
            self.in_guide = True

    def end(self, tag: str) -> None:
        if self.text is not None:
            self.value, self.text = self.text, None
        elif tag == "rPh":
            self.in_guide = False

    def take(self) -> str:
        value, self.value = self.value, ""
        return ESCAPED_LETTER.sub(_unescape, value) if "_x" in value else value


class _SharedTexts(_Texts):
    def __init__(self, limited: bool) -> None:
        super().__init__()
        self.limited = limited
        self.texts: list[str] = []
        self.letters = 0

    def end(self, tag: str) -> None:
        if tag != "si":
            return super().end(tag)
        self.texts.append(self.take())
        self.letters += len(self.texts[-1])
        if self.limited and (len(self.texts) > MAX_SHARED_TEXTS or self.letters > MAX_SHARED_LETTERS):
            raise _too_large()
        return None


class _Cells(_Texts):
    def __init__(self, shared: list[str]) -> None:
        super().__init__()
        self.shared = shared
        self.rows: list[Row] = []
        self.cells: list[str] = []
        self.number = self.column = 0
        self.type = self.if_empty = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "c":
            place = attributes.get("r")
            self.column = _column_of(place) if place else self.column + 1
            self.type, self.if_empty = attributes.get("t", ""), ""
        elif tag == "f":
            # A formula that was never computed must not pass for an empty cell. One that gave "" is typed "str".
            self.if_empty = "" if self.type == "str" else "#N/A"
        elif tag == "row":
            self.number = int(attributes.get("r", self.number + 1))
            self.cells, self.column = [], 0
        else:
            super().start(tag, attributes)

    def end(self, tag: str) -> None:
        if tag == "c":
            value = self.take()
            if (value or self.if_empty) and 0 < self.column <= MAX_COLUMNS:
                self.cells += [""] * (self.column - len(self.cells))
                self.cells[self.column - 1] = self._shown(value) if value else self.if_empty
        elif tag == "row":
            if any(cell.strip() for cell in self.cells):
                self.rows.append((self.number, self.cells))
        else:
            super().end(tag)

    def _shown(self, value: str) -> str:
        if self.type == "s":
            return self.shared[int(value)]
        if self.type == "b":
            return "TRUE" if value == "1" else "FALSE"
        return value


@dataclass(frozen=True, slots=True)
class WorkbookSheet:
    archive: zipfile.ZipFile
    path: str
    shared: list[str]
    name: str
    epoch: datetime

    def rows(self) -> Iterator[Row]:
        cells = _Cells(self.shared)
        for _ in cells.read(self.archive, self.path):
            rows, cells.rows = cells.rows, []
            yield from rows

    def count(self) -> int:
        count, rest, rest_holds = 0, b"", False
        for chunk in _chunks(self.archive, self.path):
            *rows, rest = (rest[-20:] + chunk).split(b"row>")
            for row in rows:
                count += bool(rest_holds or VALUE_END.search(row))
                rest_holds = False
            rest_holds = rest_holds or bool(VALUE_END.search(rest))
        return count

    def merged_down(self, place: int) -> dict[int, int]:
        """The last row of each merged cell in a column (from 0), by its first row."""
        spans: dict[int, int] = {}
        chunk = b""
        for more in _chunks(self.archive, self.path):
            chunk = chunk[-50:] + more
            for letters, first, last in MERGED.findall(chunk):
                if _column_of(letters.decode()) == place + 1 and len(spans) < MAX_MERGED:
                    spans[int(first)] = int(last)
        return spans


def visible_sheets(data: bytes, limited: bool) -> list[WorkbookSheet]:
    archive = _open(data, limited)
    if "_rels/.rels" not in archive.NameToInfo:
        raise not_a_table()
    book_path = next((path for kind, path in _links(archive, "").values() if kind == "officeDocument"), "")
    if not posixpath.basename(book_path).startswith("workbook") or not book_path.endswith(".xml"):
        raise not_a_table()
    book = _Elements(archive, book_path, "sheet", "workbookPr").found
    links = _links(archive, book_path)
    shared = _SharedTexts(limited)
    if path := next((path for kind, path in links.values() if kind == "sharedStrings"), None):
        shared.read_all(archive, path)
    from_1904 = any(options.get("date1904") in ("1", "true") for options in book["workbookPr"])
    epoch, sheets = EPOCH_1904 if from_1904 else EPOCH, {}
    for sheet in book["sheet"][:MAX_SHEETS]:
        kind, path = links.get(sheet.get("id", ""), ("", ""))
        if kind == "worksheet" and sheet.get("state", "visible") == "visible":
            name = sheet.get("name", "")[:100]
            sheets[path] = WorkbookSheet(archive, path, shared.texts, name, epoch)
    return list(sheets.values())


def _open(data: bytes, limited: bool) -> zipfile.ZipFile:
    if data.count(b"PK\x01\x02") > MAX_PARTS:
        raise _too_large()
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except DAMAGE:
        raise _damaged() from None
    # zipfile never yields more than a part's stated size, so the statement can be trusted as a bound.
    unpacked = sum(part.file_size for part in archive.infolist())
    if unpacked > max(ALWAYS_ALLOWED, len(data) * MAX_EXPANSION):
        raise _too_large()
    if limited and unpacked > MAX_UNPACKED_BYTES:
        raise _too_large()
    if {part.compress_type for part in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise _damaged()
    return archive


def _links(archive: zipfile.ZipFile, path: str) -> dict[str, tuple[str, str]]:
    """The kind and path of each part that this one refers to."""
    folder, name = posixpath.split(path)
    listed = _Elements(archive, posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
    return {
        link.get("Id", ""): (
            posixpath.basename(link.get("Type", "")),
            posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in listed.found["Relationship"]
    }


def _chunks(archive: zipfile.ZipFile, path: str) -> Iterator[bytes]:
    """Ends with an empty one."""
    try:
        with archive.open(path) as part:
            while chunk := part.read(CHUNK):
                yield chunk
    except DAMAGE:
        raise _damaged() from None
    yield b""


def _column_of(place: str) -> int:
    column = 0
    for letter in place.rstrip("0123456789")[:4]:
        column = column * 26 + ord(letter) - 64
    return column


def _unescape(escape: re.Match[str]) -> str:
    code = int(escape[1], 16)
    return escape[0] if 0xD800 <= code <= 0xDFFF else chr(code)


def _damaged() -> Unreadable:
    message = gettext_noop("This workbook is damaged. Open it in your spreadsheet program and save it again.")
    return Unreadable("damaged_workbook", message)


def _too_large() -> Unreadable:
    message = gettext_noop(
        "This workbook unpacks to far more than a table of results needs. Save just the results as CSV."
    )
    return Unreadable("workbook_too_large", message)
