"""What one request waits for must not hold up the others."""

import asyncio
import resource
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager

import psycopg
import pytest
import requests
from django.http import HttpResponse

from avinas_club.server.front import CROWD, PATIENCE, Front
from tests.services import Server, Site, wait_for

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def server(tmp_path_factory, postgres):
    site = Site(
        tmp_path_factory.mktemp("front"),
        DATABASE_URL=postgres.new_database(migrated=True),
        AVINAS_THROTTLE="off",
    )
    with Server(site) as server:
        server.headers = {"Authorization": f"Bearer {site.found_club()}"}
        yield server


def add_player(server):
    url = f"{server.url}/api/v1/clubs/club/players/"
    return requests.post(url, json={"name": "Ona"}, headers=server.headers, timeout=30).status_code


@contextmanager
def stalled_senders(server, count, sent):
    head = "POST /api/v1/score/ HTTP/1.1\r\nHost: hall\r\nContent-Type: application/json\r\n"
    with ExitStack() as stack:
        lines = [
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
            for _ in range(count)
        ]
        for line in lines:
            line.sendall(f"{head}Content-Length: {sent + 50}\r\n\r\n{' ' * sent}".encode())
        yield lines


def upload(server):
    body, headers = '{"hands": []}' + " " * 200_000, {"Content-Type": "application/json"}
    return requests.post(f"{server.url}/api/v1/score/", body, headers=headers, timeout=30).status_code


@pytest.mark.parametrize("sent", [1, 100_000], ids=["hands", "uploads"])
def test_phones_that_lose_the_wifi_while_sending_hold_nobody_up(server, sent):
    with stalled_senders(server, 300, sent):
        assert (add_player(server), upload(server)) == (201, 200)


def test_any_number_of_stalled_senders_are_dropped_even_under_a_low_limit_on_open_files(tmp_path):
    site = (
        Site(tmp_path)
        .migrated()
        .tuned(
            "import resource; from avinas_club.server import front; front.SILENCE = 2\n"
            "resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))"
        )
    )
    with Server(site) as server, stalled_senders(server, 400, 1) as lines:
        assert all(member.rlimit(resource.RLIMIT_NOFILE)[0] > 400 for member in server.family())
        assert {line.makefile("rb").read()[:12] for line in lines} == {b"HTTP/1.1 408"}


def test_uploads_have_only_so_much_room_and_a_hand_needs_none(monkeypatch):
    monkeypatch.setattr("avinas_club.server.front.ROOM", 300_000)
    front = Front()

    async def post(size, *, stall=None):
        headers = [(b"host", b"hall"), (b"content-type", b"application/json")]
        scope = {"method": "POST", "path": "/api/v1/score/", "headers": headers}
        sent, received = asyncio.Queue(), stall or asyncio.Queue()
        received.put_nowait(
            {"type": "http.request", "body": b'{"hands": []}'.ljust(size), "more_body": bool(stall)}
        )
        await front(scope, received.get, sent.put)
        return sent.get_nowait()["status"]

    async def night():
        stalled = asyncio.create_task(post(300_000, stall=(line := asyncio.Queue())))
        await asyncio.sleep(0)
        statuses = [await post(200_000), await post(200)]
        line.put_nowait({"type": "http.disconnect"})
        return [*statuses, await stalled, await post(200_000)]

    with ThreadPoolExecutor(1) as own_loop:
        assert own_loop.submit(asyncio.run, night()).result() == [503, 200, 408, 200]


def test_a_read_does_not_begin_while_a_write_is_under_way(monkeypatch):
    monkeypatch.setattr("common.right_of_way.LASTS", 600)
    front, ended, read = Front(), [], threading.Event()

    def respond(request):
        if request.method == "POST":
            read.wait(1)
        ended.append(request.method)
        read.set()
        return HttpResponse()

    async def nothing(*sent):
        return {"type": "http.request"}

    async def both():
        await asyncio.gather(*(front({"method": m, "path": "/"}, nothing, nothing) for m in ("POST", "GET")))

    monkeypatch.setattr(front, "respond", respond)
    with ThreadPoolExecutor(1) as own_loop:
        own_loop.submit(asyncio.run, both()).result()
    assert ended == ["POST", "GET"]


@contextmanager
def stuck_readers(server, count):
    """They wait for a table that is locked until the block ends. Gives their answers to come, and `read`."""

    def read():
        return requests.get(f"{server.url}/api/v1/clubs/club/seasons/", headers=server.headers, timeout=30)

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


def test_readers_who_would_queue_for_long_are_turned_away(server):
    with stuck_readers(server, CROWD + 4) as (reads, read):
        time.sleep(PATIENCE)
        refused = wait_for(lambda: wait([read()], 0.2).done).pop().result()
        assert add_player(server) == 201
        assert requests.get(f"{server.url}/healthz", timeout=30).status_code == 200
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
    assert refused.json()["errors"][0]["code"] == "overloaded"
    assert 200 in {each.result().status_code for each in reads}
