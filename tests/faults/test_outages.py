"""A database that is away or full: 503 with Retry-After on the API and the pages, then recovery unaided."""

import json
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
import requests
from django.db import OperationalError, connection
from django.test import Client

from common.outages import outage_behind
from tests.cast import CAT_FOR_B, PASSWORD, sevens
from tests.faults.chaos.stages import frozen, killed
from tests.services import Postgres, Redis, Server, Site, Worker, wait_for

REFUSE = """
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
CREATE TRIGGER no_room BEFORE INSERT ON {table} EXECUTE FUNCTION refuse()
"""


@contextmanager
def no_room_in(table):
    """The database's own error for a full disk. `make chaos` fills a real one."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("CREATE TABLE filler (bytes)")
            grow = "INSERT INTO filler VALUES (zeroblob(50000000))"
            cursor.execute(f"CREATE TRIGGER no_room BEFORE INSERT ON {table} BEGIN {grow}; END")
            cursor.execute("PRAGMA max_page_count = 1")
            undo = ["PRAGMA max_page_count = 1000000000", "DROP TRIGGER no_room", "DROP TABLE filler"]
        else:
            cursor.execute(REFUSE.format(table=table))
            undo = ["DROP FUNCTION refuse CASCADE"]
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            for statement in undo:
                cursor.execute(statement)


@pytest.mark.django_db(transaction=True)
def test_a_hand_refused_by_a_full_disk_leaves_nothing_and_goes_in_later(cast):
    path, api = f"matches/{cast.match()['id']}/", cast.api("scorer", Accept_Language="lt")
    api.client.raise_request_exception = False
    with no_room_in("games_historyentry"):
        refused = api.request("POST", f"{path}hands/", sevens())
        assert api.get(path)["hands"] == []
    [error] = refused.json()["errors"]
    assert (refused.status_code, refused["Retry-After"], error["code"]) == (503, "2", "disk_full")
    assert (refused.json()["type"], "diskas pilnas" in error["detail"]) == ("server_error", True)
    assert len(api.post(f"{path}hands/", sevens())["hands"]) == 1


@pytest.mark.django_db(transaction=True)
def test_a_page_names_the_full_disk(cast):
    browser, form = (
        Client(raise_request_exception=False),
        {"username": cast.user().username, "password": PASSWORD},
    )
    with no_room_in("django_session"):
        page = browser.post("/sign-in/", form)
    assert (page.status_code, page["Retry-After"], "disk is full" in page.text) == (503, "2", True)
    assert browser.post("/sign-in/", form).status_code == 302


def test_a_fault_of_ours_is_not_called_an_outage():
    with pytest.raises(sqlite3.OperationalError) as mistake:
        sqlite3.connect(":memory:").execute("SELECT * FROM missing")
    for error in (
        mistake.value,
        psycopg.errors.ProgramLimitExceeded(),
        FileNotFoundError(),
        OperationalError(),
    ):
        assert outage_behind(error) is None


class Running:
    def __init__(self, postgres, server, worker, token):
        self.postgres, self.server, self.worker = postgres, server, worker
        self.headers = {"Authorization": f"Bearer {token}"}

    def call(self, path, body=None):
        url = self.server.url + (path if path.startswith("/") else f"/api/v1/{path}")
        return requests.request("POST" if body else "GET", url, json=body, headers=self.headers, timeout=30)

    def new_match(self, **more):
        a, b = (self.call("clubs/club/players/", {"name": name}).json()["id"] for name in ("Ona", "Jonas"))
        return self.call("clubs/club/matches/", {"sides": {"a": [a], "b": [b]}, **more}).json()["id"]

    def many_at_once(self):
        with ThreadPoolExecutor(8) as threads:
            return {answer.status_code for answer in threads.map(self.call, ["clubs/club/players/"] * 24)}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    if not (Postgres.installed() and Redis.installed()):
        pytest.skip("PostgreSQL or Redis is not installed")
    with Postgres() as postgres, Redis() as redis:
        url = postgres.new_database().replace("avinas@", "avinas:hush@")
        site = Site(tmp_path_factory.mktemp("site"), DATABASE_URL=url, REDIS_URL=redis.url)
        with Server(site) as server, Worker(site, "--queue", "standings") as worker:
            yield Running(postgres, server, worker, site.found_club())


@pytest.mark.once
@pytest.mark.parametrize("fault", ["killed", "frozen"])
def test_with_postgres_away_everything_is_503_until_it_is_back(running, fault):
    match, postgres = running.new_match(), running.postgres
    with (killed if fault == "killed" else frozen)(postgres)():
        hand = running.call(f"matches/{match}/hands/", sevens())
        others = [running.call(path) for path in (f"matches/{match}/", "/c/club/", "/", "/readyz")]
        assert running.call("/healthz").ok
    assert {(answer.status_code, answer.headers["Retry-After"]) for answer in [hand, *others]} == {(503, "2")}
    assert hand.json()["errors"][0]["code"] == "database_unavailable"
    assert "cannot use its database" in others[1].text
    assert ('href="">Try again' in others[1].text, others[1].headers["Refresh"]) == (True, "10")
    wait_for(lambda: running.call("/readyz").ok)
    assert running.many_at_once() == {200}
    running.new_match(hands=CAT_FOR_B)
    wait_for(lambda: not running.call("clubs/club/standings/").json()["stale"], what="the worker")
    logged = [json.loads(line) for line in running.server.output.splitlines() if line.startswith("{")]
    assert any(line["message"].startswith("The database is away") for line in logged)
    assert ("hush" in running.server.output, "Traceback" in running.server.output) == (False, False)


@pytest.mark.once
def test_connections_left_stale_by_a_restart_fail_no_request(running):
    assert running.many_at_once() == {200}
    with killed(running.postgres, how=Postgres.stop)():
        pass
    assert running.many_at_once() == {200}


@pytest.mark.once
def test_a_lock_that_is_never_let_go_is_a_503_for_its_match_alone(running):
    match = running.new_match()
    with psycopg.connect(running.server.site.env["DATABASE_URL"]) as frozen_process:
        frozen_process.execute("SELECT 1 FROM games_match WHERE id = %s FOR UPDATE", [match])
        assert running.call(f"matches/{match}/hands/", sevens()).status_code == 503
        assert running.many_at_once() == {200}
    assert running.call(f"matches/{match}/hands/", sevens()).status_code == 201


FREEZES_BEFORE_COMMIT = """
import sys
from django.db import connection
from avinas_club.server.database import limit_waiting
from leagues.publishing import due, publish
limit_waiting()
connection.commit = lambda: (print("holding", flush=True), sys.stdin.read())
publish("standings", due().filter(topic="standings")[0].scope)
"""


@pytest.mark.once
def test_a_worker_frozen_while_publishing_does_not_stop_a_match_from_ending(running):
    site, pipes = running.server.site, {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with frozen(running.worker)():
        match = running.new_match(hands=CAT_FOR_B[:1])
        running.new_match(hands=CAT_FOR_B)
        command = [*site.avinas, "shell", "-v0", "-c", FREEZES_BEFORE_COMMIT]
        with subprocess.Popen(command, env=site.env, **pipes) as worker:
            assert worker.stdout.readline() == b"holding\n"
            assert running.call(f"matches/{match}/hands/", CAT_FOR_B[1]).json()["outcome"]
