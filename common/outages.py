"""Telling a database that is away, or a full disk, from a fault of ours."""

import errno
import logging
import sqlite3
from time import monotonic

import psycopg
from django.utils.translation import gettext, gettext_noop

from common.refusals import Refusal

AWAY, FULL = "database_unavailable", "disk_full"
ADVICE = {
    AWAY: gettext_noop(
        "The server cannot use its database just now. What was saved before is safe. Try again in a moment."
    ),
    FULL: gettext_noop(
        "The server’s disk is full. What was saved before is safe. Try again once some space has been freed."
    ),
}
SQLITE_AWAY = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR),
    *(sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_READONLY),
)
# Lost connections, a read-only or timed-out transaction, deadlocks, shortages, lock timeouts, shutdowns, I/O.
POSTGRES_AWAY = ("08", "25006", "25P03", "40", "53", "55P03", "57", "58")

log = logging.getLogger(__name__)


class Outage(Refusal):
    status = 503
    wait = 2
    # When this process last found PostgreSQL out of reach.
    last_unreachable = 0.0

    def __init__(self, code: str) -> None:
        super().__init__(code, gettext(ADVICE[code]))


def outage_behind(error: BaseException | None) -> Outage | None:
    """Django wraps a driver's error, and sessions wrap it again."""
    while error:
        if code := _code_of(error):
            log.warning("%s: %s", "The disk is full" if code == FULL else "The database is away", error)
            return Outage(code)
        error = error.__cause__ or error.__context__
    return None


def _code_of(error: BaseException) -> str | None:
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    if isinstance(error, sqlite3.Error):
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        return FULL if code == sqlite3.SQLITE_FULL else AWAY if code in SQLITE_AWAY else None
    if isinstance(error, psycopg.Error) and (state := error.sqlstate):
        return FULL if state == "53100" else AWAY if state.startswith(POSTGRES_AWAY) else None
    if isinstance(error, psycopg.OperationalError):
        Outage.last_unreachable = monotonic()
        return AWAY
    return None
