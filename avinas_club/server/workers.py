"""One Celery process for each queue, so that slow ratings or an import never hold back the standings."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

import django
from celery import signals

# On a host shared with the server, a hand goes before any table.
NICENESS = 10

log = logging.getLogger(__name__)


def supervise(queues: Sequence[str], heartbeat: Path | None = None) -> None:
    """Runs until stopped, starting again any process that dies."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    processes = {queue: _start(queue) for queue in queues}
    try:
        while True:
            time.sleep(1)
            if heartbeat and all(process.is_alive() for process in processes.values()):
                with suppress(OSError):
                    heartbeat.touch()
            for queue, process in processes.items():
                if not process.is_alive():
                    log.warning("The %s worker ended with %s; starting it again", queue, process.exitcode)
                    processes[queue] = _start(queue)
    except KeyboardInterrupt:
        pass
    finally:
        for process in processes.values():
            process.terminate()
        for process in processes.values():
            # Whatever it leaves unfinished is still due, and the next sweep finds it.
            process.join(3)
            process.kill()


def _start(queue: str) -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(target=_work, args=[queue], name=queue)
    process.start()
    return process


def _work(queue: str) -> None:
    end_with_parent()
    # Django's checks would load every page and route into a process that serves none.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    if hasattr(os, "nice"):
        # Only once it is up: on a busy host, starting at low priority takes a minute.
        signals.worker_ready.connect(lambda **_: os.nice(NICENESS), weak=False)
    django.setup()
    from avinas_club.celery import app
    from avinas_club.server.database import limit_waiting

    limit_waiting()
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(
        ["--quiet", "worker", "--pool=solo", f"--queues={queue}", f"--hostname={queue}@%h", *alone]
    )


def end_with_parent() -> None:
    """A child that outlived a killed parent would hold its port or its queue, with nobody to stop it."""

    def follow(parent: BaseProcess) -> None:
        parent.join()
        os._exit(0)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=follow, args=[parent], name="parent", daemon=True).start()
