import gc
import os
import signal
import uuid
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from django.db import connection
from django.utils import translation
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from common.queueing import start_lanes, stop_lanes
from tests.cast import Cast
from tests.following import server_on_test_database
from tests.services import Postgres, Redis

# The suite makes millions of short-lived objects, and the default looks for cycles after every 700.
gc.set_threshold(50_000)

# Under `nohup` or `&` these are ignored, which the servers under test would inherit. A handler is not inherited.
for name in ("SIGHUP", "SIGINT"):
    if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)

pytest_plugins = ["tests.browser"]

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")

ON_POSTGRES = os.environ.get("TEST_DB") == "postgres"
NO_POSTGRES = "PostgreSQL is not installed (no initdb found)"


def pytest_collection_modifyitems(config, items):
    """Each test runs where it means something: `make test` runs the suite on SQLite, then the races on PostgreSQL."""

    def belongs(item):
        if not ON_POSTGRES:
            return not item.get_closest_marker("postgres")
        uses_database = item.get_closest_marker("django_db") or "django_db_setup" in item.fixturenames
        uses_database = uses_database or {"db", "transactional_db", "live_server"} & set(item.fixturenames)
        return uses_database and not item.get_closest_marker("once")

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = filter(belongs, items)
    if ON_POSTGRES and connection.vendor != "postgresql":
        for item in items:
            item.add_marker(pytest.mark.skip(NO_POSTGRES))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped in CI: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter):
    """`make test` runs pytest three times, and ends by naming what any of them skipped."""
    if path := os.environ.get("SKIPPED"):
        with Path(path).open("a") as file:
            for report in terminalreporter.stats.get("skipped", ()):
                print(
                    f"{report.nodeid.partition('::')[0]}: {report.longrepr[2].removeprefix('Skipped: ')}",
                    file=file,
                )


@pytest.fixture(autouse=True)
def _english():
    """A request leaves its language active in the thread."""
    with translation.override("en"):
        yield


@pytest.fixture(autouse=True)
def _seeded_ids(request, monkeypatch):
    """Ids decide draws and break ties, so each test has the same ones in every run."""
    monkeypatch.setattr(uuid, "os", SimpleNamespace(urandom=Random(request.node.nodeid).randbytes))


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def background(transactional_db):
    """Runs tasks on threads, as the server does without Redis."""
    start_lanes()
    yield
    stop_lanes()


@pytest.fixture(scope="session")
def postgres():
    if not Postgres.installed():
        pytest.skip(NO_POSTGRES)
    with Postgres() as service:
        yield service


@pytest.fixture
def redis():
    if not Redis.installed():
        pytest.skip("Redis is not installed (no redis-server found)")
    with Redis() as service:
        yield service


@pytest.fixture(scope="module")
def served(django_db_setup):
    """`avinas serve` on the suite's own SQLite, for streams, which `live_server` cannot hold. It is quick to check."""
    with server_on_test_database("streams.CHECK = 1") as server:
        yield server
