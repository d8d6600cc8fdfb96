"""What the benchmarks share: a throw-away installation, a client, and CPU clocks.

Import models only inside `with installation()`, which is what sets Django up.
"""

import http.client
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import django
import psutil
from django.core.management import call_command

from tests.services import ROOT, Postgres, Service, Site

STOCK_HAND = {"match": 1, "kind": "sevens", "declarer": "a2", "sevens": 2, "won": True}
STOCK_TOKEN = "Token stock"
TURNS = 10


class Installation(NamedTuple):
    """Pass `site` to `Server` and `Worker` to run them on the same database."""

    site: Site
    postgres: Postgres


@contextmanager
def installation(**variables: str) -> Iterator[Installation]:
    """Sets this process up as Django on a new, migrated PostgreSQL that fsyncs."""
    with tempfile.TemporaryDirectory() as folder, Postgres(durable=True) as postgres:
        defaults = {
            "DATABASE_URL": postgres.new_database(),
            "DJANGO_SETTINGS_MODULE": "benchmarks.settings",
            "AVINAS_THROTTLE": "off",
            "PYTHONPATH": str(ROOT),
        }
        site = Site(Path(folder), None, **defaults | variables)
        os.environ.clear()
        os.environ.update(site.env)
        django.setup()
        call_command("migrate", run_syncdb=True, verbosity=0)
        _prepare_stock()
        try:
            yield Installation(site, postgres)
        finally:
            from avinas_club.server.database import disconnect

            disconnect()


def _prepare_stock() -> None:
    from rest_framework.authtoken.models import Token

    from benchmarks.stock.models import StockMatch
    from players.models import User

    StockMatch._default_manager.create(pk=STOCK_HAND["match"])
    Token.objects.create(key=STOCK_TOKEN.split()[1], user=User.objects.create_user("stock"))


def stock_create_cpu(count: int = 200) -> float:
    """Seconds of this process's CPU for one stock DRF create through Django's test client."""
    from django.test import Client

    client = Client(headers={"Authorization": STOCK_TOKEN})

    def create() -> float:
        started = time.process_time()
        response = client.post("/api/stock/hands/", STOCK_HAND, "application/json")
        assert response.status_code == 201
        return time.process_time() - started

    return statistics.median(create() for _ in range(count))


def cpu_of(service: Service) -> float:
    """Seconds of CPU that a service's processes have used so far."""
    used = 0.0
    for member in service.family():
        # One that has just ended is counted among its parent's children.
        with suppress(psutil.NoSuchProcess):
            used += sum(member.cpu_times()[:4])
    return used


class Reply(NamedTuple):
    etag: str
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Line:
    """One kept-alive connection to a server on loopback. Any other status than the expected one is an error."""

    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def ask(self, path: str, body: object = None, status: int = 200, **headers: str) -> Reply:
        """POSTs if there is a body. A path without a leading slash is under /api/v1/."""
        names = {name.replace("_", "-"): value for name, value in headers.items()}
        self.connection.request(
            "GET" if body is None else "POST",
            path if path.startswith("/") else f"/api/v1/{path}",
            None if body is None else json.dumps(body, default=str),
            {"Content-Type": "application/json", **names},
        )
        response = self.connection.getresponse()
        reply = Reply(response.headers.get("ETag", ""), response.read())
        if response.status != status:
            raise RuntimeError(f"{path}: {response.status} {reply.body[:300]!r}")
        return reply

    def stock_create(self) -> None:
        self.ask("/api/stock/hands/", STOCK_HAND, 201, Authorization=STOCK_TOKEN)


Work = tuple[int, Callable[[], object]]


def cpu_per_request(
    services: Mapping[str, Service], works: Mapping[str, Work], rounds: int
) -> dict[str, dict[str, list[float]]]:
    """For each work (a count that `TURNS` divides, and a request), each service's CPU a request, by round.

    The works take turns many times a round, so that a drift in the machine's speed falls on all alike. One
    round warms up.
    """
    samples = {work: {name: [0.0] * (rounds + 1) for name in services} for work in works}
    for round, _, (work, (count, request)) in product(range(rounds + 1), range(TURNS), works.items()):
        before = {name: cpu_of(service) for name, service in services.items()}
        for _ in range(count // TURNS):
            request()
        for name, service in services.items():
            samples[work][name][round] += (cpu_of(service) - before[name]) / count
    return {work: {name: used[1:] for name, used in by.items()} for work, by in samples.items()}


def ratios(figures: Iterable[float], yardsticks: Iterable[float]) -> str:
    """Each round against its own yardstick: the median, and the least and greatest."""
    each = [figure / yardstick for figure, yardstick in zip(figures, yardsticks, strict=True)]
    return f"{statistics.median(each):.2f}× ({min(each):.2f} to {max(each):.2f})"
