"""What a process does beside its requests: above all the sweep, which queues again whatever is due."""

import gc
import logging
import sys
import threading
import time
from importlib import import_module

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connections
from django.utils import timezone

from avinas_club.server.database import limit_waiting
from avinas_club.server.lan import start_following
from avinas_club.server.workers import end_with_parent
from common.queueing import start_lanes
from games.operations.table_plan import sweep_waiting_matches
from leagues.operations.clock import sweep_clocks
from leagues.operations.sign_ups import sweep_contacts
from leagues.tasks import sweep_tables
from players.delivering import forget_old_deliveries
from players.feed import forget_old_changes
from players.models import Guesses, Link
from players.tasks import sweep_deliveries
from records.tasks import sweep_imports

log = logging.getLogger(__name__)


def sweep_expired() -> None:
    """They stop working before this, on time."""
    now = timezone.now()
    Session.objects.filter(expire_date__lt=now).delete()
    Link.objects.filter(expires_at__lt=now).delete()
    Guesses.objects.filter(expires_at__lt=now).delete()


SWEEP_SECONDS = 3
# Each with the seconds between its runs.
SWEEPS = {
    sweep_expired: 3600,
    forget_old_changes: 3600,
    forget_old_deliveries: 3600,
    sweep_deliveries: 0,
    sweep_contacts: 3600,
    sweep_clocks: 0,
    sweep_tables: 0,
    sweep_waiting_matches: 0,
    sweep_imports: 0,
}


def start_sweeping() -> None:
    threading.Thread(target=_sweep_for_ever, name="sweep", daemon=True).start()


def _sweep_for_ever() -> None:
    due = dict.fromkeys(SWEEPS, 0.0)
    while True:
        for sweep in [sweep for sweep in SWEEPS if due[sweep] <= time.monotonic()]:
            try:
                sweep()
                due[sweep] = time.monotonic() + SWEEPS[sweep]
            except Exception as error:
                log.warning("The sweep failed, and will try again: %s", error)
            finally:
                connections.close_all()
        time.sleep(SWEEP_SECONDS)


def start_web_process() -> None:
    # A hand waits this long after each of its statements for a thread that is rendering to give way.
    sys.setswitchinterval(0.001)
    # Loads the routes now, and spares requests the collector's pauses over all that start-up has made.
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    end_with_parent()
    # Opened only when a hall's rush came, connections would cost the most just then.
    limit_waiting(keep_open=8)
    start_lanes()
    start_following()
    if not settings.REDIS_URL:
        start_sweeping()
