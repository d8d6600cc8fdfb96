"""The Celery task that publishes tables."""

import threading
from uuid import UUID

from celery import shared_task

from common.queueing import enqueue
from games.models import Match
from leagues.publishing import due, publish, rest_left
from leagues.topics import RATINGS, STANDINGS, TOPICS

# After an upgrade everything is due; this keeps the queues short enough for a live club to be served.
SWEEP_SIZE = 200
# With more matches, a club's all-time table goes to the ratings' queue, so that no table of tonight waits for it.
LARGE_CLUB = 3000


@shared_task(name="leagues.refresh")
def refresh(topic: str, scope: str, lane: str = "") -> None:
    id = UUID(scope)
    if not lane and Match.objects.filter(club=id).order_by()[LARGE_CLUB:].exists():
        if topic == STANDINGS:
            enqueue(RATINGS, refresh.name, topic, scope, RATINGS)
            return
        # It is the quicker of the two, and more people wait for it.
        refresh(STANDINGS, scope, RATINGS)
    if publish(topic, id) and (rest := rest_left(topic, id)):
        # Tasks do nothing during the rest, so one must follow it.
        timer = threading.Timer(rest.total_seconds(), queue_refresh, [topic, id])
        timer.daemon = True
        timer.start()


def queue_refresh(topic: str, scope: UUID) -> None:
    enqueue(topic, refresh.name, topic, str(scope))


def sweep_tables() -> None:
    """Queues whatever is due, which repairs a lost message, a dead worker or an upgrade."""
    for topic in TOPICS:
        for scope in due().filter(topic=topic).values_list("scope", flat=True)[:SWEEP_SIZE]:
            queue_refresh(topic, scope)
