"""Answers that a client keeps, and asks about again by their tag."""

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.utils.cache import get_conditional_response


def tagged(tag: str) -> dict[str, str]:
    return {"ETag": tag, "Cache-Control": "private, no-cache"}


def unchanged(request: HttpRequest, tag: str) -> HttpResponse | None:
    """304 if the client has this tag."""
    answer = get_conditional_response(request, tag)
    return HttpResponseNotModified(headers=tagged(tag)) if answer and answer.status_code == 304 else None
