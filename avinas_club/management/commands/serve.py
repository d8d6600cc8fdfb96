import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.core.management.color import supports_color
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from avinas_club.demo.club import ensure_demo
from avinas_club.management.base import AvinasCommand
from avinas_club.server.database import disconnect, migrate
from avinas_club.server.lan import best_address, hall_lines, use_for_links, watch_address
from common.addresses import HALL_ADDRESS, own_addresses
from players.operations.accounts import server_is_fresh
from players.operations.links import link_path, owner_link

EVERYWHERE = "0.0.0.0"
# For each web process. Every phone in a hall keeps one or two open.
CONNECTIONS = 16384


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
        address = _free_address(host, port)
        for_the_hall = self.open_to_the_hall(host, port) if lan else []
        migrate()
        url = settings.PUBLIC_URL or _url(host, port)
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
        _allow_many_files()
        _serve(address, port, workers)

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()

    def open_to_the_hall(self, host: str, port: int) -> list[str]:
        if settings.HTTPS:
            raise CommandError(
                "--lan serves plain HTTP, so unset AVINAS_PUBLIC_URL, which begins with https."
            )
        others = []
        if not settings.PUBLIC_URL:
            addresses = own_addresses()
            if host in (EVERYWHERE, "::"):
                if not addresses:
                    raise CommandError(
                        "This computer is on no network. Join the hall's wifi, then try again."
                    )
                host = best_address(addresses)
                others = [address for address in addresses if address != host]
            if host in addresses:
                os.environ[HALL_ADDRESS] = host
                threading.Thread(target=watch_address, args=[host, self.say], daemon=True).start()
            use_for_links(_url(host, port))
        return hall_lines(settings.PUBLIC_URL, others, coloured=supports_color())


def _serve(address: str, port: int, workers: int) -> None:
    server = Granian(
        "avinas_club.asgi:application",
        address=address,
        port=port,
        interface=Interfaces.ASGINL,
        workers=workers,
        backpressure=CONNECTIONS,
        websockets=False,
        respawn_failed_workers=True,
        # Time for a hand under way to be answered. An open page would be waited for without end.
        workers_kill_timeout=1,
        log_level=LogLevels.error,
        # Its lines then go the way of ours.
        log_dictconfig={"loggers": {"_granian": {"handlers": [], "propagate": True}}},
    )
    if sys.platform != "win32":
        # Granian would reload when the terminal is closed, and live on unseen. Under `nohup` it is meant to.
        ignored = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        hang_up = signal.SIG_IGN if ignored else server.signal_handler_interrupt
        server.on_startup(lambda: signal.signal(signal.SIGHUP, hang_up))
    server.serve()


def _allow_many_files() -> None:
    """Each connection is an open file. macOS starts a program with 256, and may allow no more than 10,240."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in sorted(
            limit for limit in (10240, 2 * CONNECTIONS, hard) if soft < limit <= 2 * CONNECTIONS
        ):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}{'' if port == 80 else f':{port}'}"


def _free_address(host: str, port: int) -> str:
    """Granian would share a busy port with the server already there, so look first."""
    try:
        family, _, _, _, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot serve on {host}:{port}; try another --port or --host. {error}") from None
    return str(place[0])
