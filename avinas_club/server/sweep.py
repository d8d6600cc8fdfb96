"""The periodic sweep: whatever the database says is due gets queued again."""

import logging
import threading
import time

from django.db import connections

from avinas_club.server.expiry import sweep_expired
from leagues.tasks import sweep_tables
from records.tasks import sweep_imports

SWEEP_SECONDS = 3
SWEEPS = [
    sweep_expired,
    sweep_tables,
    sweep_imports,
]

log = logging.getLogger(__name__)


def start_sweeping() -> None:
    threading.Thread(target=_sweep_for_ever, name="sweep", daemon=True).start()


def _sweep_for_ever() -> None:
    while True:
        for sweep in SWEEPS:
            try:
                sweep()
            except Exception as error:
                log.warning("The sweep failed, and will try again: %s", error)
            finally:
                connections.close_all()
        time.sleep(SWEEP_SECONDS)
