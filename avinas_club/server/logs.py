"""Log lines, as JSON or as text, with no secret in them. Everything that is logged passes through `redact`."""

import json
import logging
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest
from django.http.response import HttpResponseBase

# Each keeps its first group, which says what stood there.
SECRETS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # Every kind of key, token and one-time link.
        r"(av[cklmstv](?:_|%5F))[\w%-]+",
        # One of them, mistyped.
        r"((?<![\w/])/(?:t|m|v|link|tie|sign-up)/)(?!av[cklmstv]_)[^\s/]+",
        # A table's code.
        r"()(?<![\w-])[2-9A-HJ-NP-Z]{3}-[2-9A-HJ-NP-Z]{3}-[2-9A-HJ-NP-Z]{3}(?![\w-])",
        r"(://[^\s/:@]*:)\S+(?=@)",
        r"(Bearer )(?!av[cklmstv]_)\S+",
        r"((?:password|sessionid|csrftoken|csrfmiddlewaretoken|[?&]code|[?&]key)=)(?:'[^']*'|[^\s&;]+)",
        # PostgreSQL quotes the row that it refuses.
        r"(Failing row contains |\(session_key\)=).*",
    )
]
REPEAT_AFTER = 10

requests_log = logging.getLogger("avinas_club.requests")


def redact(text: str) -> str:
    text = text.replace(settings.SECRET_KEY, "…")
    for secret in SECRETS:
        text = secret.sub(r"\1…", text)
    return text


class Formatter(logging.Formatter):
    """A formatter rather than a filter, so that tracebacks are covered too."""

    def __init__(self, layout: str) -> None:
        super().__init__()
        self.layout = layout

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": redact(record.getMessage()),
        }
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            line |= {"method": request.method, "path": redact(request.path)}
        for name, attribute in (("status", "status_code"), ("ms", "ms")):
            if hasattr(record, attribute):
                line[name] = getattr(record, attribute)
        if record.exc_info and record.exc_info[0]:
            line["exception"] = redact(self.formatException(record.exc_info))
        if self.layout == "json":
            return json.dumps(line)
        # A path may hold a line break, or a terminal's control codes.
        message = "".join(letter if letter.isprintable() else " " for letter in str(line["message"]))
        return f"{line['time']} {line['level']} {message}\n{line.get('exception', '')}".rstrip()


class Unrepeated(logging.Filter):
    """An outage fails every request and task alike, and its warnings must not fill the disk."""

    def __init__(self) -> None:
        super().__init__()
        self.said: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name == "django.request" and getattr(record, "status_code", None) == 503:
            # `outages` has named the cause.
            return False
        if record.levelno != logging.WARNING:
            return True
        place, now = (record.pathname, record.lineno), time.monotonic()
        if now < self.said.get(place, -REPEAT_AFTER) + REPEAT_AFTER:
            return False
        self.said[place] = now
        return True


class RequestLogMiddleware:
    """One line a request at the level `info`. At any other it takes itself out."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        if not requests_log.isEnabledFor(logging.INFO):
            raise MiddlewareNotUsed
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = self.get_response(request)
        ms = round(1000 * (time.perf_counter() - started), 1)
        facts = {"request": request, "status_code": response.status_code, "ms": ms}
        requests_log.info("%s %s %d", request.method, request.path, response.status_code, extra=facts)
        return response
