"""Pages that refresh themselves. A hall of phones polls them, so an unchanged page is never rendered."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.messages import get_messages
from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpResponse, HttpResponseNotModified
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import get_language

from avinas_club.web.club_pages import ClubRequest

Context = Mapping[str, Any]
# Everyone who is not signed in sees the same page, so a change is rendered once in each process.
_rendered = LocMemCache("live-pages", {"TIMEOUT": 60, "OPTIONS": {"MAX_ENTRIES": 100}})


@cache
def _release() -> str:
    """So that a page which a browser has kept does not outlive an upgrade."""
    digest = hashlib.blake2b(str(settings.STATIC_URL).encode(), digest_size=8)
    for path in sorted(Path(__file__).parents[1].rglob("*")):
        if path.suffix in (".py", ".html", ".mo"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _tag(request: ClubRequest, stamp: object) -> str:
    club, caller = request.club, request.caller
    reader = caller.user and (caller.actor, caller.roles.get(club.id), request.META.get("CSRF_COOKIE"))
    page = (request.get_full_path(), get_language(), timezone.localdate(), _release())
    state = repr((page, club.id, club.version, reader, stamp))
    return f'W/"{hashlib.blake2b(state.encode(), digest_size=12).hexdigest()}"'


def live_page(
    request: ClubRequest, template: str, stamp: object, context: Callable[[], Context]
) -> HttpResponse:
    """Calls `context` and renders only if the browser's copy is out of date.

    The `repr` of `stamp` must change whenever the page would. The address, the reader, the language,
    the club's version and its date are allowed for here.
    """
    tag = _tag(request, stamp)

    def render(**more: Any) -> str:
        return render_to_string(template, {**context(), "live_tag": tag, **more}, request)

    # A message is shown once, on a page that a person opened: a poll must not use it up.
    if "X-Live" not in request.headers and get_messages(request):
        return HttpResponse(render(), headers={"Cache-Control": "no-store"})
    headers = {"ETag": tag, "Cache-Control": "private, no-cache"}
    if tag.removeprefix("W/") in request.headers.get("If-None-Match", ""):
        return HttpResponseNotModified(headers=headers)
    shared = request.caller.user is None
    html = _rendered.get(tag) if shared else None
    if html is None:
        html = render(messages=())
        if shared and not request.META.get("CSRF_COOKIE_NEEDS_UPDATE"):
            _rendered.set(tag, html)
    return HttpResponse(html, headers=headers)
