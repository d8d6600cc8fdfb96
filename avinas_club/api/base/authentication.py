"""Bearer tokens and keys, and signed-in browsers. Both leave a Caller in `request.auth`."""

from typing import Any

from django.utils.translation import gettext
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from common.refusals import Unidentified
from games.callers import ANYONE, Caller, bearer_caller, user_caller, viewing_cookie, with_viewing_key


def caller_in_header(header: str) -> Caller:
    scheme, _, secret = header.strip().partition(" ")
    if scheme.lower() != "bearer":
        message = gettext("Send the token or key as “Authorization: Bearer …”.")
        raise Unidentified("authentication_failed", message)
    return bearer_caller(secret.strip())


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Caller] | None:
        if not (header := request.META.get("HTTP_AUTHORIZATION")):
            return None
        caller = caller_in_header(header)
        return caller.user, caller


class BrowserAuthentication(SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Caller] | None:
        try:
            signed_in = super().authenticate(request)
        except PermissionDenied:
            message = gettext("A signed-in browser must send its CSRF token in the X-CSRFToken header.")
            raise PermissionDenied(message, "csrf_failed") from None
        caller = user_caller(signed_in[0]) if signed_in else ANYONE
        if slug := (request.parser_context or {}).get("kwargs", {}).get("club"):
            caller = with_viewing_key(caller, request.COOKIES.get(viewing_cookie(slug)))
        return None if caller is ANYONE else (caller.user, caller)
