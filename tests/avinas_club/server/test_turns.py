"""What one request waits for must not hold up the others."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager

import psycopg
import pytest
import requests

from avinas_club.server.door import ROOM
from avinas_club.server.turns import CROWD, PATIENCE
from tests.services import Server, Site, wait_for

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def server(tmp_path_factory, postgres):
    site = Site(tmp_path_factory.mktemp("turns"), DATABASE_URL=postgres.new_database(), AVINAS_THROTTLE="off")
    with Server(site) as server:
        server.headers = {"Authorization": f"Bearer {site.found_club()}"}
        yield server


def add_player(server):
    url = f"{server.url}/api/v1/clubs/club/players/"
    return requests.post(url, json={"name": "Ona"}, headers=server.headers, timeout=30).status_code


@contextmanager
def stalled_senders(server, count, sent):
    head = "POST /api/v1/score/ HTTP/1.1\r\nHost: hall\r\nContent-Type: application/json\r\n"
    with ExitStack() as lines:
        for _ in range(count):
            line = lines.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
            line.sendall(f"{head}Content-Length: {sent + 50}\r\n\r\n{' ' * sent}".encode())
            assert requests.get(f"{server.url}/readyz", timeout=30).status_code == 200
        yield


def upload(server):
    body, headers = '{"hands": []}' + " " * 200_000, {"Content-Type": "application/json"}
    return requests.post(f"{server.url}/api/v1/score/", body, headers=headers, timeout=30).status_code


@pytest.mark.parametrize("sent", [1, 100_000], ids=["hands", "uploads"])
def test_phones_that_lose_the_wifi_while_sending_hold_nobody_up(server, sent):
    with stalled_senders(server, 20, sent):
        assert (add_player(server), upload(server)) == (201, 200)


def test_uploads_have_only_so_much_room_and_a_hand_needs_none(server):
    with stalled_senders(server, 8, ROOM // 8):
        wait_for(lambda: upload(server) == 503)
        assert add_player(server) == 201
    wait_for(lambda: upload(server) == 200)


@contextmanager
def stuck_readers(server, count, **headers):
    """They wait for a table that is locked until the block ends. Gives their answers to come, and `read`."""

    def read():
        return requests.get(
            f"{server.url}/api/v1/clubs/club/seasons/", headers=server.headers | headers, timeout=30
        )

    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'games_season'::regclass"
    with ThreadPoolExecutor(200) as viewers, psycopg.connect(server.site.env["DATABASE_URL"]) as database:
        database.execute("LOCK games_season")
        reads = [viewers.submit(read) for _ in range(count)]
        wait_for(lambda: database.execute(waiting).fetchone()[0])
        yield reads, lambda: viewers.submit(read)


def test_a_write_does_not_queue_behind_reads(server):
    with stuck_readers(server, 12) as (reads, _):
        assert add_player(server) == 201
        assert not any(read.done() for read in reads)
    assert [read.result().status_code for read in reads] == [200] * 12


@pytest.mark.parametrize("headers", [{"If-None-Match": '"old"'}, {}], ids=["polls", "reads"])
def test_readers_who_would_take_every_thread_are_turned_away(server, headers):
    with stuck_readers(server, CROWD + 4, **headers) as (reads, read):
        time.sleep(PATIENCE)
        refused = wait_for(lambda: wait([read()], 0.2).done).pop().result()
        assert add_player(server) == 201
        assert requests.get(f"{server.url}/healthz", timeout=30).status_code == 200
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
    assert refused.json()["errors"][0]["code"] == "overloaded"
    assert 200 in {each.result().status_code for each in reads}
