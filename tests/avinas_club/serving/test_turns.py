"""What one request waits for must not hold up the others."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
import requests

from avinas_club.serving.turns import READS_AT_ONCE
from tests.services import Server, Site, wait_for

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def server(tmp_path_factory, postgres):
    site = Site(tmp_path_factory.mktemp("turns"), DATABASE_URL=postgres.new_database())
    with Server(site) as server:
        server.headers = {"Authorization": f"Bearer {site.found_club()}"}
        yield server


def add_player(server):
    url = f"{server.url}/api/v1/clubs/club/players/"
    return requests.post(url, json={"name": "Ona"}, headers=server.headers, timeout=30).status_code


@pytest.mark.parametrize("sent", [1, 100_000], ids=["hands", "uploads"])
def test_phones_that_lose_the_wifi_while_sending_hold_nobody_up(server, sent):
    head = "POST /api/v1/score/ HTTP/1.1\r\nHost: hall\r\nContent-Type: application/json\r\n"
    with ExitStack() as lines:
        for _ in range(20):
            line = lines.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
            line.sendall(f"{head}Content-Length: {sent + 50}\r\n\r\n{' ' * sent}".encode())
            assert requests.get(f"{server.url}/readyz", timeout=30).status_code == 200
        assert add_player(server) == 201


def test_a_write_does_not_queue_behind_reads(server):
    def read():
        url = f"{server.url}/api/v1/clubs/club/seasons/"
        return requests.get(url, headers=server.headers, timeout=30).status_code

    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'games_season'::regclass"
    with ThreadPoolExecutor(12) as viewers, psycopg.connect(server.site.env["DATABASE_URL"]) as database:
        database.execute("LOCK games_season")
        reads = [viewers.submit(read) for _ in range(12)]
        wait_for(lambda: database.execute(waiting).fetchone()[0] >= READS_AT_ONCE)
        assert add_player(server) == 201
        assert not any(read.done() for read in reads)
    assert [read.result() for read in reads] == [200] * 12
