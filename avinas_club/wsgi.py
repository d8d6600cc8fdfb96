"""What each web process loads."""

import gc
import os
import sys
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from avinas_club.server.door import at_the_door
from avinas_club.server.turns import CONNECTIONS, in_turn

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "avinas_club.settings")
application = at_the_door(in_turn(get_wsgi_application()))


def _start_background_work() -> None:
    from avinas_club.server.database import keep_connections_open, watch_database
    from avinas_club.server.sweep import start_sweeping
    from avinas_club.server.workers import end_with_parent
    from common.queueing import start_lanes

    end_with_parent()
    watch_database()
    keep_connections_open(CONNECTIONS)
    start_lanes()
    if not settings.REDIS_URL:
        start_sweeping()


def _warm_up() -> None:
    """Loads the routes now, and spares requests the collector's pauses over all that start-up has made."""
    import_module(settings.ROOT_URLCONF)
    gc.freeze()


# A hand waits this long after each of its statements for a thread that is rendering or computing to give way.
sys.setswitchinterval(0.001)
_warm_up()
_start_background_work()
