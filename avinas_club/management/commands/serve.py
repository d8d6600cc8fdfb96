import socket
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from avinas_club.demo.club import ensure_demo
from avinas_club.management.base import AvinasCommand
from avinas_club.serving.database import disconnect, migrate
from avinas_club.serving.first_run import first_run_lines

THREADS = 4


class Command(AvinasCommand):
    help = "Migrates, then serves the pages and the API."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="web processes; one for each core")
        parser.add_argument("--demo", action="store_true", help="add a made-up club to look around")

    def handle(self, *args: Any, host: str, port: int, workers: int, demo: bool, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        address = _free_address(host, port)
        migrate()
        url = settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
        lines = [f"Avinas Club is at {url}/", f"  API manual   {url}/api/v1/docs/"]
        if demo:
            lines += ensure_demo(url)
        lines += first_run_lines(url)
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
        disconnect()
        Granian(
            "avinas_club.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            workers=workers,
            blocking_threads=THREADS,
            # This counts open connections, and every phone in a hall keeps one.
            backpressure=4096,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=5,
            log_level=LogLevels.error,
        ).serve()


def _free_address(host: str, port: int) -> str:
    """Granian would share a busy port with the server already there, so look first."""
    try:
        family, _, _, _, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot serve on {host}:{port}; try another --port or --host. {error}") from None
    return str(place[0])
