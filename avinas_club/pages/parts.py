"""Small things that pages of every section use: forms, paging, search and addresses."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

import segno
from django import forms
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe

from avinas_club.pages.club_pages import show_on_form
from common.addresses import public_url
from common.limits import MAX_NAME
from common.refusals import Conflict, Invalid
from players.models import User

PAGE_SIZE = 100
THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0", "::")


class UserRequest(HttpRequest):
    """Behind `login_required`."""

    user: User


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    try:
        yield
    except (Invalid, Conflict) as refusal:
        show_on_form(form, refusal)


def form_page(request: HttpRequest, template: str, form: forms.BaseForm, **context: Any) -> HttpResponse:
    """A form that was sent and is shown again was refused."""
    return render(request, template, {"form": form, **context}, status=400 if form.is_bound else 200)


def once_field() -> forms.UUIDField:
    """The ids of what a form creates come from this, so that a second tap creates nothing more."""
    return forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)


def searched(request: HttpRequest) -> str:
    return request.GET.get("search", "").replace("\0", "")[:MAX_NAME].strip()


def paged(request: HttpRequest, rows: Any) -> Page[Any]:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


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
