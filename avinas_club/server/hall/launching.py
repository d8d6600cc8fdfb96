"""The launcher's side: being the only one, opening the browser, and watching over the evening."""

import sqlite3
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import translation

from avinas_club.server.hall.notes import Note

# In seconds.
GLANCE, LOOK_EVERY, LAST_ANSWER = 0.25, 10, 1


def in_both_languages(message: str, **values: object) -> str:
    lines = []
    for language in ("lt", "en"):
        with translation.override(language):
            lines.append(translation.gettext(message) % values)
    return "\n".join(lines)


def take_the_hall() -> sqlite3.Connection | None:
    """A lock that dies with its holder; or None, once another holder's page answers."""
    lock = sqlite3.connect(settings.DATA_DIR / "hall.lock", timeout=GLANCE)
    while True:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            if _answers(Note.LINK.read()):
                lock.close()
                return None
        else:
            Note.LINK.clear()
            Note.STOP.clear()
            return lock


def _answers(link: str) -> bool:
    if not link:
        return False
    try:
        with closing(HTTPConnection(urlsplit(link).netloc, timeout=5)) as line:
            line.request("GET", "/healthz")
            return line.getresponse().status == 200
    except (OSError, HTTPException):
        return False


def open_when_ready(link: str) -> None:
    while not _answers(link):
        time.sleep(GLANCE)
    webbrowser.open(link)


def stop_when_asked(stop: Callable[[], None]) -> None:
    while not Note.STOP.path.exists():
        time.sleep(GLANCE)
    # On Windows a process is ended at once, and the page that says so is still on its way.
    time.sleep(LAST_ANSWER)
    stop()


def repeat(work: Callable[[], None], until: threading.Event) -> None:
    while not until.wait(LOOK_EVERY):
        work()
