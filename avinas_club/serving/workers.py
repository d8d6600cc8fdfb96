"""One Celery process for each queue, so that slow ratings or an import never hold back the standings."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Sequence
from multiprocessing.process import BaseProcess

import django

log = logging.getLogger(__name__)


def supervise(queues: Sequence[str]) -> None:
    """Runs until stopped, starting again any process that dies."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    processes = {queue: _start(queue) for queue in queues}
    try:
        while True:
            time.sleep(1)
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
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()
    from avinas_club.celery import app

    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(
        ["--quiet", "worker", "--pool=solo", f"--queues={queue}", f"--hostname={queue}@%h", *alone]
    )


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
