"""Dates as people and spreadsheets write them.

No library fits: dateutil fills in a missing year or day, and settles 01/02 by itself, where the file must be asked.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal, NamedTuple

from common.limits import YEARS
from records.reading.cells import name_key, without_accents
from records.reading.problems import Unreadable, quoted
from records.reading.sheets import EPOCH
from scoring.errors import gettext_noop

DateOrder = Literal["dmy", "mdy"]
DATE_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")
# A smaller number is more likely a year or a score than a day of the 1920s.
FIRST_SERIAL = 10_000

MONTH_NAMES = (
    "january jan sausio sausis saus",
    "february feb vasario vasaris vas",
    "march mar kovo kovas kov",
    "april apr balandzio balandis bal",
    "may geguzes geguze geg",
    "june jun birzelio birzelis birz",
    "july jul liepos liepa liep",
    "august aug rugpjucio rugpjutis rugp",
    "september sep sept rugsejo rugsejis rugs",
    "october oct spalio spalis spal",
    "november nov lapkricio lapkritis lapkr",
    "december dec gruodzio gruodis gruod",
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
# Words that stand beside a date and say nothing that its numbers do not.
FILLERS = frozenset(
    "m men d val st nd rd th of at monday tuesday wednesday thursday friday saturday sunday "  # noqa: SIM905
    "mon tue wed thu fri sat sun "
    "pirmadienis antradienis treciadienis ketvirtadienis penktadienis sestadienis sekmadienis".split()
)
CLOCK = re.compile(
    r"(?:^|(?<=\d)t|[ ,])(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d{1,9}))?)?"
    r" ?(?P<half>[ap]\.?m\.?)? ?(?:val\.?)?(?P<zone>z|utc|[-+]\d\d(?::?\d\d)?)?$",
    re.ASCII,
)
# Lithuanians write 19.30 as often as 19:30.
DOTTED_CLOCK = re.compile(r"(\d{1,2})\.(\d\d)((?: ?val\.?)?)$", re.ASCII)
WHOLE_HOUR = re.compile(r"(?<![^ ])(\d{1,2}) ?val\.?$", re.ASCII)
SERIAL = re.compile(r"\d{5,6}([.,]\d{1,20})?", re.ASCII)
DAY_FRACTION = re.compile(r"0([.,]\d{1,20})?|\d\.\d{1,20}e-\d{1,2}", re.ASCII)
PLAIN = re.compile(r"(\d{4})-(\d\d)-(\d\d)", re.ASCII)


class When(NamedTuple):
    """A cell's day under each order of day and month (None where there is no such day), and its time."""

    dmy: date | None
    mdy: date | None
    clock: time | None = None

    @property
    def only_order(self) -> DateOrder | None:
        """The order that this cell proves, if it proves one."""
        if self.dmy and self.mdy:
            return None
        return "dmy" if self.dmy else "mdy"

    def day(self, order: DateOrder) -> date | None:
        return self.dmy if order == "dmy" else self.mdy


def read_date(text: str, epoch: datetime = EPOCH) -> When:
    with suppress(ValueError, OverflowError):
        when = _read(text, epoch)
        if when.dmy or when.mdy:
            return when
    if not text.strip():
        raise Unreadable("required", gettext_noop("The date is missing."))
    message = gettext_noop("“%(text)s” cannot be read as a date. Write it like 2026-03-14.")
    raise Unreadable("invalid_date", message, text=quoted(text))


def read_time(text: str) -> time | None:
    """The time of day in a column of its own."""
    words = DOTTED_CLOCK.sub(r"\1:\2\3", _words(text)) if not text.startswith("0.") else _words(text)
    if not words:
        return None
    with suppress(ValueError):
        if DAY_FRACTION.fullmatch(words) and (fraction := float(words.replace(",", "."))) < 1:
            return (EPOCH + timedelta(seconds=round(fraction * 86_400))).time()
        if clock := CLOCK.match(words):
            return _clock(clock)
    message = gettext_noop("“%(text)s” cannot be read as a time. Write it like 19:30.")
    raise Unreadable("invalid_time", message, text=quoted(text))


def is_a_month(text: str) -> bool:
    """Such as “Kovas” or “2026 m. kovo mėn.”, which head a month's rows."""
    parts = [part for part in re.findall(r"\w+", _words(text)) if part not in FILLERS]
    rest = [part for part in parts if not re.fullmatch(r"(19|20)\d\d", part)]
    return len(rest) == 1 and rest[0] in MONTHS


def _words(text: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", text[:100]).casefold().split())
    return WHOLE_HOUR.sub(r"\1:00", without_accents(plain))


def _read(text: str, epoch: datetime) -> When:
    if plain := PLAIN.fullmatch(text):
        day = _day(*map(int, plain.groups()))
        return When(day, day)
    words = _words(text)
    if SERIAL.fullmatch(words):
        return _from_serial(float(words.replace(",", ".")), epoch)
    dotted = DOTTED_CLOCK.search(words)
    if dotted and len(re.findall(r"\d+", words)) > 3 and words[dotted.start() - 1] == " ":
        words = DOTTED_CLOCK.sub(r"\1:\2\3", words)
    clock = CLOCK.search(words)
    dmy, mdy = _days(words[: clock.start()] if clock else words)
    return When(dmy, mdy, _clock(clock) if clock else None)


def _from_serial(serial: float, epoch: datetime) -> When:
    moment = epoch + timedelta(seconds=round(serial * 86_400))
    day = _day(moment.year, moment.month, moment.day) if serial >= FIRST_SERIAL else None
    return When(day, day, moment.time() if serial % 1 else None)


def _days(words: str) -> tuple[date | None, date | None]:
    if re.search(r"[^a-z0-9 ,./()\-–]", words):
        return None, None
    parts = [part for part in re.findall(r"[a-z]+|[0-9]+", name_key(words)) if part not in FILLERS]
    if len(parts) == 1 and len(parts[0]) == 8 and parts[0].isdigit():
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        day = _day(int(first), MONTHS.get(second) or int(second), int(third))
        return day, day
    # 26.03.14 has its year first in Lithuania and last in Germany. Spreadsheets shorten the year only
    # after slashes, or in 14-Mar-26.
    if len(third) == 2 and ("/" in words or (second in MONTHS and "-" in words)):
        year = int(third) + (2000 if int(third) < 69 else 1900)
    else:
        year = int(third)
    if first in MONTHS or second in MONTHS:
        month, number = (first, second) if first in MONTHS else (second, first)
        day = _day(year, MONTHS[month], int(number))
        return day, day
    return _day(year, int(second), int(first)), _day(year, int(first), int(second))


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if year in YEARS else None
    except ValueError:
        return None


def _clock(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if clock["half"][0] == "p" else 0)
    microsecond = int((clock["part"] or "").ljust(6, "0")[:6])
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), microsecond, _zone(clock["zone"]))


def _zone(text: str | None) -> timezone | None:
    if not text:
        return None
    if text in ("z", "utc"):
        return UTC
    offset = timedelta(hours=int(text[1:3]), minutes=int(text[3:].lstrip(":") or 0))
    return timezone(-offset if text[0] == "-" else offset)
