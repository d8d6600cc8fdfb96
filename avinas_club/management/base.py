"""What the project's commands share."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from common.refusals import Refusal
from players.models import Club, Link
from players.operations.links import link_path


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

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def club_named(slug: str) -> Club:
    if club := Club.objects.filter(slug=slug).first():
        return club
    raise CommandError(f"There is no club “{slug}”. `avinas create_club` makes one.")


def link_address(link: Link) -> str:
    """A command cannot know the server's address, so without the setting it gives that of a plain `serve`."""
    return (settings.PUBLIC_URL or "http://127.0.0.1:8000") + link_path(link)
