"""Every form acts once, however often it is sent, and outlives a sign-in.

Django masks the CSRF token afresh for each page, so the token and what was typed identify one press of a
button. No form has to ask for this. Receipts are kept as sessions: all processes share them, and they expire.
"""

import hashlib
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render, resolve_url
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from avinas_club.pages.addresses import way_back
from avinas_club.pages.club_pages import error_page
from players.guessing import remember_browser
from players.models import User

TOKEN = "csrfmiddlewaretoken"
MASKED_LENGTH = 64
RECEIPT_LIFE = timedelta(minutes=15)
PATIENCE = 20  # seconds that a second press waits for the first
UNSENT = "unsent_form"
MOST_KEPT = 500_000  # bytes of a form that waits for a sign-in
PASSWORDS = {"password", "again"}


def _is_press(request: HttpRequest) -> bool:
    is_page = request.method == "POST" and not request.path_info.startswith("/api/")
    return is_page and len(request.POST.get(TOKEN, "")) == MASKED_LENGTH


def press_id(request: HttpRequest) -> UUID:
    """The same for a double click, but not for a form that was gone back to and changed."""
    if not _is_press(request):
        return uuid4()
    content: list[object] = [request.path, sorted(request.POST.lists())]
    for file in request.FILES.values():
        content.append(hashlib.sha256(b"".join(file.chunks())).digest())  # type: ignore[union-attr]
        file.seek(0)  # type: ignore[union-attr]
    return UUID(bytes=salted_hmac("avinas.press", ascii(content), algorithm="sha256").digest()[:16])


class OnceMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not _is_press(request):
            return self.get_response(request)
        key, deadline = f"press-{press_id(request).hex}", time.monotonic() + PATIENCE
        # No transaction spans the view: on SQLite it would hold up every table's hands.
        while time.monotonic() < deadline:
            expiry = {"expire_date": timezone.now() + RECEIPT_LIFE}
            receipt, is_first = Session.objects.get_or_create(pk=key, defaults=expiry)
            if is_first:
                return self.act(request, key)
            if receipt.session_data:
                return _repeat(request, receipt.get_decoded())
            time.sleep(0.05)
        advice = gettext("It may have been done all the same. Go back, reload the page and look.")
        return error_page(request, gettext("This is taking a long time"), advice, 409)

    def act(self, request: HttpRequest, key: str) -> HttpResponseBase:
        receipt, browser = Session.objects.filter(pk=key), request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
        user_before, earlier = request.user.pk, len(_said(request))
        response = self.get_response(request)
        must_sign_in = response.get("Location", "").startswith(resolve_url(settings.LOGIN_URL))
        if must_sign_in and (form := _unsent(request)):
            request.session[UNSENT] = form
            request.session.set_expiry(timedelta(hours=1))
        said = _said(request)[earlier:]
        refused = response.status_code not in (200, 302) or any(level == messages.ERROR for level, _ in said)
        if must_sign_in or refused:
            receipt.delete()
            return response
        outcome: dict[str, Any] = {"to": response.get("Location"), "said": said}
        if isinstance(user := request.user, User) and user.pk != user_before:
            outcome |= {"user": str(user.pk), "proof": _proof(user, browser)}
        elif user_before and request.user.is_authenticated:
            # Whoever goes back to an old page after doing something else means to press it anew.
            if (last := request.session.get("press")) != key:
                Session.objects.filter(pk=last).delete()
            request.session["press"] = key
        receipt.update(session_data=SessionStore().encode(outcome))
        return response


def _said(request: HttpRequest) -> list[list[Any]]:
    storage: Any = messages.get_messages(request)
    said = [[message.level, str(message.message)] for message in storage]
    storage.used = False
    return said


def _proof(user: User, browser: str) -> str:
    return salted_hmac("avinas.press", user.get_session_auth_hash() + browser, algorithm="sha256").hexdigest()


def _repeat(request: HttpRequest, outcome: dict[str, Any]) -> HttpResponse:
    """The browser has dropped the first answer, and with it the messages and any sign-in that it carried."""
    response = HttpResponseRedirect(outcome.get("to") or request.get_full_path())
    if not outcome.get("to"):
        # A page that answered the form may have held a secret, so it was not kept.
        messages.info(request, gettext("This was sent twice, and done once."))
    for level, text in outcome.get("said", ()):
        if [level, text] not in _said(request):
            messages.add_message(request, level, text)
    user = "user" in outcome and User.objects.filter(pk=outcome["user"], is_active=True).first()
    if user and outcome["proof"] == _proof(user, request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")):
        login(request, user)
        remember_browser(response, user)
    return response


def _unsent(request: HttpRequest) -> dict[str, Any] | None:
    fields = [(name, value) for name, values in request.POST.lists() for value in values if name != TOKEN]
    if request.FILES or request.POST.keys() & PASSWORDS or len(repr(fields)) > MOST_KEPT:
        return None
    return {"to": request.get_full_path(), "fields": fields, "back": way_back(request)}


@never_cache
def resume(request: HttpRequest) -> HttpResponse:
    """It asks before it sends, since whoever signed in may not be whoever typed."""
    form = request.session.pop(UNSENT, None)
    return render(request, "forms/unsent.html", form) if form else redirect("front")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in on another tab replaces the token. A form from one of our own pages can be sent again."""
    ours = [*settings.CSRF_TRUSTED_ORIGINS, f"{request.scheme}://{request.get_host()}"]
    has_cookies = settings.CSRF_COOKIE_NAME in request.COOKIES
    form = _unsent(request) if has_cookies and request.headers.get("Origin") in ours else None
    return render(request, "forms/unsent.html" if form else "403_csrf.html", form, status=403)
