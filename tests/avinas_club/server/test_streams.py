"""Streams from the real server. The test writes to its database, as any other process might."""

import json
import re
import socket
import sys
from contextlib import ExitStack
from itertools import islice

import pytest
import requests

from common import wakes
from games.keys import key_of
from games.operations.tables import replace_table_key
from players.changes import SYSTEM, take_numbers
from players.models import Change, ChangeCounter
from tests.avinas_club.pages.public.hall import Hall
from tests.cast import CAT_FOR_B, Cast, sevens
from tests.following import Stream, server_on_test_database
from tests.services import ROOT, Program, wait_for

pytestmark = pytest.mark.once


@pytest.fixture
def cast(transactional_db):
    return Cast()


def many_changes(cast, count):
    last = take_numbers(cast.club.id, count)[0]
    numbers = range(last - count + 1, last + 1)
    Change.objects.bulk_create(Change(club=cast.club, number=n, type="season.changed") for n in numbers)
    return last


def test_it_catches_up_and_goes_on_with_each_change_once_and_in_order(cast, served):
    last = many_changes(cast, 2500)
    with (
        Stream(served.port, "after=0", cast.viewer.bearer) as from_the_start,
        Stream(served.port, "after=0", cast.viewer.bearer, Last_Event_ID=last - 1) as resumed,
        Stream(served.port, "type=club.changed", cast.viewer.bearer) as from_now,
    ):
        many_changes(cast, 1), cast.add_players("Zita")
        assert [change["number"] for change in islice(from_the_start, last + 2)] == list(range(1, last + 3))
        assert [change["number"] for change in islice(resumed, 3)] == [last, last + 1, last + 2]
        assert [next(from_now)] == cast.viewer.get(f"{cast.path}changes/?after={last + 1}")["results"]
        assert from_now.answer.getheader("Content-Type") == "text/event-stream"
    with (
        Stream(served.port, f"after={last + 3}", cast.viewer.bearer) as ahead,
        Stream(served.port) as stranger,
    ):
        assert (ahead.refusal(), stranger.refusal()) == ((410, "changes_lost"), (401, "not_authenticated"))


def test_a_tables_key_hears_of_matches_that_come_and_go_but_not_of_the_next_table(cast, served):
    hall = Hall(cast)
    table = hall.tables[0]
    with Stream(served.port, bearer=key_of(table)) as stream:
        mine, other = sorted(hall.draw(), key=lambda match: match.table != table)
        assert next(stream)["type"] == "round.drawn"
        hall.hand(other, sevens()), hall.hand(mine, sevens())
        assert next(stream)["match"] == str(mine.id)
        cast.organiser.patch(f"matches/{mine.id}/", {"table": None})
        assert next(stream)["match"] == str(mine.id)
        hall.hand(mine, sevens())
        friendly = cast.match(table=table.id)
        assert next(change["match"] for change in stream if change["match"]) == friendly["id"]


def test_it_ends_with_its_credential_or_when_the_club_becomes_private(transactional_db, served):
    cast = Cast(public=True)
    link, browser = (
        cast.organiser.post(f"{cast.path}viewing-links/", {"name": "Wall"}),
        cast.browser("viewer"),
    )
    token, session = cast.viewer.bearer, f"sessionid={browser.session.session_key}"
    endings = [
        ({}, lambda: cast.organiser.patch(cast.path, {"public": False})),
        ({"bearer": token}, lambda: cast.viewer.delete("auth/token/", 204)),
        ({"query": f"key={link['key']}"}, lambda: cast.organiser.delete(f"viewing-links/{link['id']}/", 204)),
        ({"Cookie": session}, browser.logout),
        ({"bearer": cast.phone.bearer}, lambda: replace_table_key(SYSTEM, cast.table)),
    ]
    with Stream(served.port, bearer=cast.scorer.bearer) as lasting:
        for credential, end in endings:
            with Stream(served.port, **credential) as stream:
                assert stream.answer.status == 200
                end()
                assert list(stream) == []
        many_changes(cast, 1)
        assert [change["type"] for change in islice(lasting, 3)][-1] == "season.changed"


def test_it_ends_when_a_restore_undoes_what_it_had_yet_to_get(cast, served):
    with Stream(served.port, bearer=cast.viewer.bearer) as stream:
        ChangeCounter.objects.update(last=50, lost_through=50)
        assert list(stream) == []


def test_streams_hold_no_thread_and_are_limited_and_one_that_is_not_read_is_dropped(cast):
    tuning = "streams.MOST_IN_A_PROCESS, streams.MOST_FOR_A_CALLER, front.SILENCE = 60, 50, 1"
    with server_on_test_database(tuning) as server, ExitStack() as held:

        def opened(api):
            return held.enter_context(Stream(server.port, bearer=api.bearer))

        assert {opened(cast.viewer).answer.status for _ in range(50)} == {200}
        assert opened(cast.viewer).refusal() == (429, "too_many_streams")
        assert {opened(cast.scorer).answer.status for _ in range(10)} == {200}
        assert opened(cast.scorer).refusal() == (503, "too_many_streams")
        assert server.family()[1].num_threads() < 30
        held.close()

        many_changes(cast, 50_000)
        with socket.socket() as deaf:
            deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            deaf.connect(("127.0.0.1", server.port))
            head = f"Host: hall\r\nAccept: text/event-stream\r\nAuthorization: Bearer {cast.viewer.bearer}"
            deaf.sendall(f"GET /api/v1/clubs/club/changes/?after=0 HTTP/1.1\r\n{head}\r\n\r\n".encode())
            assert deaf.recv(12) == b"HTTP/1.1 200"
            for _ in range(50):
                wait_for(lambda: opened(cast.viewer).answer.status == 200, what="the place of the deaf one")


def test_a_change_wakes_its_own_process_and_through_redis_every_other(cast, redis, settings, request):
    """The server never asks the database unprompted here."""
    settings.REDIS_URL = redis.url
    request.addfinalizer(wakes._client.cache_clear)
    with (
        server_on_test_database("streams.POLL = 3600", REDIS_URL=redis.url) as server,
        Stream(server.port, bearer=cast.organiser.bearer) as stream,
    ):
        for _ in range(2):
            wait_for(lambda: wakes._client().pubsub_numsub(wakes.CHANNEL)[0][1], what="a subscriber")
            cast.add_players("Ona")
            assert next(stream)["type"] == "club.changed"
            redis.kill()
            headers = {"Authorization": f"Bearer {cast.organiser.bearer}"}
            requests.post(f"{server.url}/api/v1/{cast.path}players/", json={"name": "Zita"}, headers=headers)
            assert next(stream)["type"] == "club.changed"
            redis.start()
            wakes._client.cache_clear()


def test_under_wsgi_it_gives_what_there_is_and_ends(cast):
    answer = cast.viewer.request("GET", f"{cast.path}changes/?after=0", Accept="text/event-stream")
    number, data = re.fullmatch(r"id: (\d+)\ndata: (.*)\n\n", answer.text).groups()
    assert (number, json.loads(data)["type"]) == ("1", "club.changed")


def test_the_manuals_bot_announces_each_result_once_across_its_restarts(cast, served):
    [source] = re.findall(r"```python\n(# bot.py.*?)```", (ROOT / "docs/changes.md").read_text(), re.S)
    assert len(source.splitlines()) < 40
    bot = Program(sys.executable, "-c", source, f"{served.url}/api/v1", "club", cast.viewer.bearer)
    bot.ready = (bot.folder / "bot.sqlite3").exists

    def announced(count):
        return wait_for(lambda: len(lines := bot.output.splitlines()) >= count and lines)

    with bot:
        first = cast.match(hands=CAT_FOR_B)
        announced(1)
        bot.kill()
        # Withdrawn and counted again, it is still one result.
        cast.organiser.put(f"matches/{first['id']}/ruling/", {"kind": "void"})
        cast.organiser.delete(f"matches/{first['id']}/ruling/")
        cast.match(result={"winner": "b"})
        bot.start()
        cast.match(sides={"a": cast.players[4:5], "b": cast.players[5:]}, result={"winner": "a"})
        assert announced(3) == [
            *("Ona & Jonas beat Aldona & Petras", "Aldona & Petras beat Ona & Jonas", "Birutė beat Vytautas")
        ]
