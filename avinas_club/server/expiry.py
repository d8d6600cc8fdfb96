"""Deleting sessions, links and counts that have expired. They stop working before that, on time."""

from time import monotonic

from django.contrib.sessions.models import Session
from django.utils import timezone

from players.models import Guesses, Link

EVERY_SECONDS = 3600
_due = 0.0


def sweep_expired() -> None:
    global _due
    if monotonic() >= _due:
        now = timezone.now()
        Session.objects.filter(expire_date__lt=now).delete()
        Link.objects.filter(expires_at__lt=now).delete()
        Guesses.objects.filter(expires_at__lt=now).delete()
        _due = monotonic() + EVERY_SECONDS
