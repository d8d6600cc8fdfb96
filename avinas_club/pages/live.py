"""Pages that refresh themselves. A hall of phones asks for them, so an unchanged page is never rendered."""

import gzip
import hashlib
import time
from collections.abc import Callable, Mapping
from functools import cache, wraps
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.messages import get_messages
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import get_language

from avinas_club.pages.club_pages import ClubRequest, View, club_page
from avinas_club.pages.copies import Copy, shared_page
from common.etags import tagged, unchanged
from players.changes import last_change

Context = Mapping[str, Any]


@cache
def _release() -> str:
    """So that a page which a browser has kept does not outlive an upgrade."""
    digest = hashlib.blake2b(str(settings.STATIC_URL).encode(), digest_size=8)
    for path in sorted(Path(__file__).parents[1].rglob("*")):
        if path.suffix in (".py", ".html", ".mo"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _address(request: ClubRequest) -> tuple[object, ...]:
    club = request.club
    return (
        request.get_full_path(),
        get_language(),
        club.tonight,
        club.id,
        club.version,
        request.caller.abilities(club),
    )


def _tag(request: ClubRequest, stamp: object) -> str:
    caller = request.caller
    reader = caller.user and (
        caller.actor,
        request.META.get("CSRF_COOKIE"),
    )
    state = repr((_address(request), _release(), reader, stamp))
    return f'W/"{hashlib.blake2b(state.encode(), digest_size=12).hexdigest()}"'


def live_page(
    request: ClubRequest, template: str, stamp: object, context: Callable[[], Context]
) -> HttpResponse:
    """Calls `context` and renders only if the browser's copy is out of date.

    The `repr` of `stamp` must change whenever the page would. The address, the reader and their
    abilities, the language, the club's version and its date are allowed for here.
    """
    tag = _tag(request, stamp)

    def render(**more: Any) -> str:
        return render_to_string(template, {**context(), "live_tag": tag, **more}, request)

    # A message is shown once, on a page that a person opened: a poll must not use it up.
    if "HTTP_X_LIVE" not in request.META and get_messages(request):
        return HttpResponse(render(), headers={"Cache-Control": "no-store"})

    def for_everyone() -> bytes:
        # Django's word for leaving the token out, which must not be one visitor's.
        html = render(messages=(), csrf_token="NOTPROVIDED", live_made=time.time_ns() // 10**6)
        return gzip.compress(html.encode(), 6)

    if kept := unchanged(request, tag):
        return kept
    if request.caller.user:
        return HttpResponse(render(messages=()), headers=tagged(tag))
    return _from_copy(request, shared_page(_address(request)).latest(tag, for_everyone), tag)


def live_club_page(template: str, *, minor: bool = True) -> Callable[[Callable[..., Context]], View]:
    """Makes a public page of a function that gives its context. It follows each change, `minor` ones or not."""

    def decorate(context: Callable[..., Context]) -> View:
        @club_page()
        @wraps(context)
        def page(request: ClubRequest, **arguments: Any) -> HttpResponse:
            stamp = last_change(request.club.id, minor=minor)
            return live_page(request, template, stamp, lambda: context(request, **arguments))

        return page

    return decorate


def _from_copy(request: ClubRequest, copy: Copy, tag: str) -> HttpResponse:
    response = unchanged(request, copy.tag) or _whole(request, copy)
    response["Vary"] = "Accept-Encoding"
    # No later change may come to tell the page to ask again.
    response["X-Live-Behind"] = int(copy.tag != tag)
    return response


def _whole(request: ClubRequest, copy: Copy) -> HttpResponse:
    if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
        return HttpResponse(copy.gzipped, headers=tagged(copy.tag) | {"Content-Encoding": "gzip"})
    return HttpResponse(gzip.decompress(copy.gzipped), headers=tagged(copy.tag))
