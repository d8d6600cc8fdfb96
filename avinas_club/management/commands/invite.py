from typing import Any

from django.core.management import CommandParser

from avinas_club.management.base import AvinasCommand, club_named, link_address
from players.models import Role
from players.operations.links import invite, owner_link


class Command(AvinasCommand):
    help = "Prints a one-time link that gives a role in a club, or creates an owner of this server."

    def add_arguments(self, parser: CommandParser) -> None:
        where = parser.add_mutually_exclusive_group(required=True)
        where.add_argument("--club", metavar="SLUG")
        where.add_argument("--owner", action="store_true", help="an account that may add clubs")
        parser.add_argument("--role", choices=Role.values, default="organiser", help="in the club")

    def handle(self, *args: Any, club: str, owner: bool, role: str, **options: Any) -> None:
        self.stdout.write(link_address(owner_link() if owner else invite(club_named(club), Role(role))))
