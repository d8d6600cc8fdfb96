"""Telling a database that is away, or a full disk, from a fault of ours, and answering 503 for it."""

import errno
import logging
import sqlite3
import sys
from collections.abc import Iterator

import psycopg
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext, gettext_noop
from django.views import defaults

from avinas_club.server.limits import refuse

RETRY_AFTER = 2
AWAY = "database_unavailable"
FULL = "disk_full"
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


def outage_behind(error: BaseException | None) -> str | None:
    """AWAY, FULL or None. Django wraps a driver's error, and sessions wrap it again."""
    for cause in _causes(error):
        if outage := _outage(cause):
            log.warning("%s: %s", outage, cause)
            return outage
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _outage(error: BaseException) -> str | None:
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    if isinstance(error, sqlite3.Error):
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        return FULL if code == sqlite3.SQLITE_FULL else AWAY if code in SQLITE_AWAY else None
    if isinstance(error, psycopg.Error):
        if error.sqlstate is None:
            return AWAY if isinstance(error, psycopg.OperationalError) else None
        return (
            FULL if error.sqlstate == "53100" else AWAY if error.sqlstate.startswith(POSTGRES_AWAY) else None
        )
    return None


def _unavailable(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if not (outage := outage_behind(error)):
        return None
    response = refuse(request, 503, outage, lambda: gettext(ADVICE[outage]))
    response["Retry-After"] = RETRY_AFTER
    response["Cache-Control"] = "no-store"
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this for whatever a view or any middleware raises, while it is handling the error."""
    return _unavailable(request, sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django takes a session that cannot be saved for one that was ended."""
    return _unavailable(request, exception) or defaults.bad_request(request, exception)
