"""What the project's commands share."""

from typing import Any

from django.core.management import BaseCommand, CommandError

from players.models import Club
from players.refusals import Refusal


class AvinasCommand(BaseCommand):
    """Shows a refusal as one line, without a traceback."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(
                f"{refusal.attr}: {refusal.detail}" if refusal.attr else refusal.detail
            ) from None


def club_named(slug: str) -> Club:
    if club := Club.objects.filter(slug=slug).first():
        return club
    raise CommandError(f"There is no club “{slug}”. `avinas create_club` makes one.")
