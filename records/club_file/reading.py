"""Reading a club's file, plain or gzipped, a row at a time.

ijson would do this, but it can give several lists in one pass only event by event, which is many times slower.
"""

import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any, NoReturn

from records.reading.problems import Unreadable
from scoring.errors import gettext_noop

GZIP = b"\x1f\x8b"
START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*["}]')
SPACE = re.compile(r"[ \t\r\n]*")
DAMAGE = (OSError, EOFError, zlib.error, UnicodeError)
CHUNK = 1 << 20
LONGEST_ROW = 16 << 20
# A real file opens a list or an object once in 40 letters or more; one of nothing else would fill the memory.
MOST_BRACKETS_IN_A_CHUNK = CHUNK // 12


def _unpacked(data: bytes) -> IO[bytes]:
    return gzip.open(io.BytesIO(data)) if data.startswith(GZIP) else io.BytesIO(data)  # type: ignore[return-value]


def is_club_file(data: bytes) -> bool:
    with suppress(*DAMAGE):
        return START.match(_unpacked(data).read(1000)) is not None
    return False


def damaged(cause: str) -> Unreadable:
    return Unreadable("damaged_file", gettext_noop("This club file is damaged: %(cause)s"), cause=cause[:200])


def _no_constants(name: str) -> NoReturn:
    raise ValueError(name)


class ClubFile:
    """`values` has all but the lists. `on_row` is given each list's name and rows as they are first passed."""

    # The part of the file that is in hand, the place in it, and how many letters came before it.
    text: str
    at: int
    passed: int

    def __init__(self, data: bytes, on_row: Callable[[str, Any], None], most: float = float("inf")) -> None:
        self.data, self.most = data, most
        self.decode = json.JSONDecoder(parse_constant=_no_constants).raw_decode
        self.values: dict[str, Any] = {}
        self.lists: dict[str, int] = {}
        self._rewind()
        for _ in self._items("{", "}"):
            name = str(self._value())
            self._expect(":")
            if self._next() == "[":
                self.lists[name] = self.passed + self.at
                for row in self.rows(name):
                    on_row(name, row)
            else:
                self.values[name] = self._value()
            if len(self.lists) + len(self.values) > 100:
                raise damaged(name)
        if self._next():
            raise self._unexpected("Extra data")

    def rows(self, name: str) -> Iterator[Any]:
        if name in self.lists:
            if self.lists[name] < self.passed:
                self._rewind()
            while self.passed + len(self.text) <= self.lists[name]:
                self.at = len(self.text)
                self._read_on()
            self.at = self.lists[name] - self.passed
            for _ in self._items("[", "]"):
                yield self._value()

    def _rewind(self) -> None:
        self.file = io.TextIOWrapper(_unpacked(self.data), "utf-8-sig", newline="")
        self.text, self.at, self.passed = "", 0, 0

    def _read_on(self) -> bool:
        try:
            more = self.file.read(CHUNK)
        except DAMAGE as error:
            raise damaged(str(error)) from None
        if more.count("[") + more.count("{") > MOST_BRACKETS_IN_A_CHUNK or self.passed > self.most:
            raise damaged("[[[…")
        self.text, self.passed, self.at = self.text[self.at :] + more, self.passed + self.at, 0
        return bool(more)

    def _items(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        first = True
        while self._next() != closing:
            if not first:
                self._expect(",")
            first = False
            yield
        self.at += 1

    def _next(self) -> str:
        # Enough is kept in hand that a number is never cut in two.
        while (space := SPACE.match(self.text, self.at)) is not None:
            self.at = space.end()
            if len(self.text) - self.at > 100 or not self._read_on():
                break
        return self.text[self.at : self.at + 1]

    def _expect(self, sign: str) -> None:
        if self._next() != sign:
            raise self._unexpected(f"Expecting '{sign}'")
        self.at += 1

    def _value(self) -> Any:
        self._next()
        while True:
            try:
                value, self.at = self.decode(self.text, self.at)
                return value
            except (ValueError, RecursionError) as error:
                if len(self.text) - self.at > LONGEST_ROW or not self._read_on():
                    raise self._unexpected(getattr(error, "msg", str(error))) from None

    def _unexpected(self, cause: str) -> Unreadable:
        return damaged(f"{cause} ({self.passed + self.at})")
