from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.core.management.color import supports_color

from avinas_club.demo.club import ensure_demo
from avinas_club.management.base import AvinasCommand
from avinas_club.server.database import disconnect, migrate
from avinas_club.server.lan import hall_lines, open_to_the_hall, other_addresses
from avinas_club.server.listening import EVERYWHERE, free_address, url_of, web_server
from common.addresses import own_addresses
from players.operations.accounts import server_is_fresh
from players.operations.links import link_path, owner_link


class Command(AvinasCommand):
    help = "Migrates, then serves the pages and the API."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", help="127.0.0.1; with --lan, every address of this computer")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="web processes; one for each core")
        parser.add_argument("--demo", action="store_true", help="add a made-up club to look around")
        parser.add_argument("--lan", action="store_true", help="serve the phones on this computer's wifi")

    def handle(
        self, *args: Any, host: str | None, port: int, workers: int, demo: bool, lan: bool, **options: Any
    ) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        host = host or (EVERYWHERE if lan else "127.0.0.1")
        address = free_address(host, port)
        for_the_hall = self.open_to_the_hall(host, port) if lan else []
        migrate()
        url = settings.PUBLIC_URL or url_of(host, port)
        lines = [
            f"Avinas Club is at {url}/",
            f"  API manual   {url}/api/v1/docs/",
            f"  Data folder  {settings.DATA_DIR}",
        ]
        if demo:
            lines += ensure_demo(url)
        if settings.HTTPS and not settings.TRUSTED_PROXIES:
            lines.append(
                "AVINAS_TRUSTED_PROXIES is not set, so all visitors share the limits of one address."
            )
        if server_is_fresh():
            lines += [
                "Open this link to create your account and your club. It works once.",
                "Atverkite šią nuorodą ir susikurkite paskyrą bei klubą. Ji veikia vieną kartą.",
                f"  {url}{link_path(owner_link())}",
            ]
        self.say("\n".join(lines + for_the_hall))
        disconnect()
        web_server(address, port, workers).serve()

    def open_to_the_hall(self, host: str, port: int) -> list[str]:
        if host in (EVERYWHERE, "::") and not (settings.PUBLIC_URL or settings.HTTPS or own_addresses()):
            raise CommandError("This computer is on no network. Join the hall's wifi, then try again.")
        open_to_the_hall(host, port, self.say)
        return hall_lines(settings.PUBLIC_URL, other_addresses(), coloured=supports_color())
