"""Addresses: of a club's pages, of the page to return to, and to hand to someone else."""

from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import segno
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.safestring import SafeString, mark_safe

from common.addresses import public_url
from players.models import Club

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0", "::")


# A live list links to the same hundreds of rows at each change, and `reverse` is slow.
@lru_cache(maxsize=4096)
def _reversed(name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


def club_url(club: Club, name: str, /, *arguments: object, **query: Any) -> str:
    """The address of a club's page. A parameter that is None is left out."""
    path, asked = _reversed(name, club.slug, *arguments), {k: v for k, v in query.items() if v is not None}
    return f"{path}?{urlencode(asked)}" if asked else path


def way_back(request: HttpRequest, parameter: str = "back") -> str:
    """The page that sent us here, if it said so and is one of ours."""
    address = request.POST.get(parameter) or request.GET.get(parameter, "")
    is_ours = address.startswith("/") and address.isprintable()
    return address if is_ours and url_has_allowed_host_and_scheme(address, None) else ""


def go_back(request: HttpRequest) -> HttpResponseRedirect:
    """A button that is only a first step, such as Unlock, sends `stay` to keep the page and its way back."""
    back = way_back(request)
    if back and request.POST.get("stay"):
        back = f"{request.path}?{urlencode({'back': back})}"
    return HttpResponseRedirect(back or request.path)


class Address(NamedTuple):
    """An address to hand to someone else."""

    url: str

    @classmethod
    def of(cls, request: HttpRequest, path: str) -> "Address":
        return cls(public_url(request, path))

    @property
    def local(self) -> bool:
        """No phone can open it."""
        return urlsplit(self.url).hostname in THIS_COMPUTER

    @property
    def qr(self) -> SafeString:
        # Level M survives a crease or a coffee ring. White is drawn in, for dark screens.
        code = segno.make_qr(self.url, error="m")
        return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", lineclass=None))
