from typing import Any

from django.core.management import CommandError, CommandParser

from avinas_club.management.base import AvinasCommand, link_address
from players.models import User
from players.operations.accounts import account_named
from players.operations.links import password_link

MOST_NAMES = 50


class Command(AvinasCommand):
    help = "Prints a one-time link with which someone chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", default="", help="leave it out to see the names")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        if user := account_named(username):
            self.stdout.write(link_address(password_link(user)))
            return
        names = User.objects.order_by("-is_superuser", "username").values_list("username", flat=True)
        if not names.exists():
            raise CommandError(
                "There are no accounts yet. `avinas serve` prints a link that creates the first."
            )
        raise CommandError(f"Give the name of an account, such as: {', '.join(names[:MOST_NAMES])}")
