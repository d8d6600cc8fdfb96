"""Reading a club's file one row at a time: as objects, all of it would take ten times its size."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from records.reading.problems import Unreadable
from scoring.errors import gettext_noop

START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*["}]')
SPACE = re.compile(r"[ \t\r\n]*")
# A real file opens a list or an object once in 50 bytes or more; one of nothing else would fill the memory.
BYTES_TO_A_BRACKET = 16
BRACKETS_ALWAYS_ALLOWED = 100_000


def is_club_file(data: bytes) -> bool:
    return START.match(data[:1000]) is not None


def damaged(cause: str) -> Unreadable:
    return Unreadable("damaged_file", gettext_noop("This club file is damaged: %(cause)s"), cause=cause[:200])


def _no_constants(name: str) -> NoReturn:
    raise ValueError(name)


class ClubFile:
    """`values` has all but the lists. `on_row` is given each list's name and rows as they are first passed."""

    def __init__(self, data: bytes, on_row: Callable[[str, Any], None]) -> None:
        if data.count(b"[") + data.count(b"{") > max(
            len(data) // BYTES_TO_A_BRACKET, BRACKETS_ALWAYS_ALLOWED
        ):
            raise damaged("[[[…")
        try:
            self.text = data.decode("utf-8-sig")
        except UnicodeError as error:
            raise damaged(str(error)) from None
        self.decode = json.JSONDecoder(parse_constant=_no_constants).raw_decode
        self.values: dict[str, Any] = {}
        self.lists: dict[str, int] = {}
        self.at = 0
        for _ in self._items("{", "}"):
            name = str(self._value())
            self._expect(":")
            if self._next() == "[":
                self.lists[name] = self.at
                for row in self.rows(name):
                    on_row(name, row)
            else:
                self.values[name] = self._value()
        if self._next():
            raise damaged(str(json.JSONDecodeError("Extra data", self.text, self.at)))

    def rows(self, name: str) -> Iterator[Any]:
        if name in self.lists:
            self.at = self.lists[name]
            for _ in self._items("[", "]"):
                yield self._value()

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
        if space := SPACE.match(self.text, self.at):
            self.at = space.end()
        return self.text[self.at : self.at + 1]

    def _expect(self, sign: str) -> None:
        if self._next() != sign:
            raise damaged(str(json.JSONDecodeError(f"Expecting '{sign}'", self.text, self.at)))
        self.at += 1

    def _value(self) -> Any:
        self._next()
        try:
            value, self.at = self.decode(self.text, self.at)
        except (ValueError, RecursionError) as error:
            raise damaged(str(error)) from None
        return value
