"""Starting Granian so that it can always be stopped."""

import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from django.core.management import CommandError
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

EVERYWHERE = "0.0.0.0"
# For each web process. Every phone in a hall keeps one or two open.
CONNECTIONS = 16384


class WakefulEvent(threading.Event):
    """Windows cannot interrupt a wait, and Python acts on Ctrl+C only between two."""

    def wait(self, timeout: float | None = None) -> bool:
        # Without the event's lock, which a signal's handler takes on this same thread.
        while timeout is None and not self.is_set():
            time.sleep(0.1)
        return super().wait(timeout)


def web_server(address: str, port: int, workers: int) -> Any:
    _allow_many_files()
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
    server.main_loop_interrupt = WakefulEvent()
    # Ctrl+C and systemd signal every process, and Granian takes one that ends before it has noticed for a crash.
    server.on_shutdown(lambda: server.interrupt_children.clear() if server.interrupt_signal else None)
    if sys.platform != "win32":
        # Granian would reload when the terminal is closed, and live on unseen. Under `nohup` it is meant to.
        ignored = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        hang_up = signal.SIG_IGN if ignored else server.signal_handler_interrupt
        server.on_startup(lambda: signal.signal(signal.SIGHUP, hang_up))
    return server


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


def url_of(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}{'' if port == 80 else f':{port}'}"


def free_address(host: str, port: int) -> str:
    """Granian would share a busy port with the server already there, so look first."""
    try:
        family, _, _, _, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot serve on {host}:{port}; try another --port or --host. {error}") from None
    return str(place[0])
