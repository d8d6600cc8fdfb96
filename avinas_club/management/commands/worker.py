from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from avinas_club.management.base import AvinasCommand
from avinas_club.server.background import start_sweeping
from avinas_club.server.database import limit_waiting
from avinas_club.server.workers import supervise
from common.queueing import QUEUES, start_lanes


class Command(AvinasCommand):
    help = "Runs a Celery process for each queue, and the periodic sweep."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--queue", action="append", choices=QUEUES, help="serve only this queue; may be repeated"
        )
        parser.add_argument(
            "--heartbeat", type=Path, metavar="FILE", help="touch it every second while all processes live"
        )

    def handle(self, *args: Any, queue: list[str] | None, heartbeat: Path | None, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL. Without it, `avinas serve` does this work itself.")
        limit_waiting()
        start_lanes()
        start_sweeping()
        supervise(queue or QUEUES, heartbeat)
