from typing import Any

from django.core.management import CommandParser

from avinas_club.management.base import AvinasCommand
from players.operations.clubs import create_club


class Command(AvinasCommand):
    help = "Creates a private club with the standard rules."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the club's name in addresses, such as jurbarkas")
        parser.add_argument("--name", required=True)

    def handle(self, *args: Any, slug: str, name: str, **options: Any) -> None:
        self.stdout.write(f"Created the club “{create_club(slug, name).name}”.")
        self.stdout.write(f"For a link that makes someone its organiser: avinas invite --club {slug}")
