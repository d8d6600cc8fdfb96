"""Reading a page's query string. People edit and mangle addresses, so none of it can fail the page."""

from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest

from common.limits import MAX_NAME
from players.names import search_key


def choice(request: HttpRequest, name: str, offered: Sequence[str]) -> str:
    """The first one offered is the default."""
    asked = request.GET.get(name, "")
    return asked if asked in offered else offered[0]


def whole(request: HttpRequest, name: str, least: int, most: int) -> int | None:
    try:
        return max(least, min(int(request.GET[name]), most))
    except (KeyError, ValueError):
        return None


def identifier(request: HttpRequest, name: str) -> UUID | None:
    """Showing everything in place of the one thing asked for would mislead, so a bad id is not found."""
    try:
        return UUID(request.GET[name]) if request.GET.get(name) else None
    except ValueError:
        raise Http404 from None


def searched(request: HttpRequest) -> str:
    return request.GET.get("search", "").replace("\0", "")[:MAX_NAME].strip()


def found_by(search: str) -> Callable[[str], bool]:
    """Tells whether a name has each word of `search`, accents aside."""
    words = search_key(search).split()
    return lambda name: all(word in search_key(name) for word in words)


def paged(request: HttpRequest, rows: Any, size: int = 100) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))
