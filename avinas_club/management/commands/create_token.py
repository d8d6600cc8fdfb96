from typing import Any

from django.core.management import CommandParser

from avinas_club.management.base import AvinasCommand, club_named
from players.models import Role
from players.operations.tokens import issue_club_token


class Command(AvinasCommand):
    help = "Prints a new API token for a role in a club. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--club", required=True, metavar="SLUG")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--name", default="", help="what history calls its holder")

    def handle(self, *args: Any, club: str, role: str, name: str, **options: Any) -> None:
        self.stdout.write(issue_club_token(club_named(club), Role(role), name)[1])
