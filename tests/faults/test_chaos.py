"""`make chaos`, short and seeded. How long an answer takes is judged only there."""

import json

import pytest

from tests.cast import sevens
from tests.faults.chaos import stages
from tests.faults.chaos.followers import misheard, undelivered
from tests.faults.chaos.night import Night
from tests.faults.chaos.phones import call, differences
from tests.services import Postgres, Server, Site, wait_for

pytestmark = pytest.mark.once


@pytest.mark.usefixtures("postgres", "redis")
def test_no_hand_is_lost_or_doubled_while_a_cluster_is_broken():
    only = ["kill PostgreSQL", "kill Redis", "empty Redis", "kill web 2", "freeze web 1", "kill worker 1"]
    with stages.cluster() as stage:
        report = Night(stage, tables=12, pace=0.3, seed=1).play(hands=200, faults=len(only), only=only)
    assert report.failures == []
    assert 503 in {entry.status for entry in report.entries_during(stages.DATABASE)}
    assert {entry.status for entry in report.entries_during(stages.BACKGROUND)} <= {200, 201}


def test_no_hand_is_lost_or_doubled_while_the_embedded_server_is_broken():
    only = ["kill the server", "kill its parent", "freeze the server"]
    with stages.embedded() as stage:
        stage.faults[:] = dict.fromkeys(stage.faults)
        report = Night(stage, tables=12, pace=0.3, seed=1).play(hands=100, faults=len(only), only=only)
    assert report.failures == []
    assert 0 in {entry.status for entry in report.entries}


@pytest.mark.usefixtures("postgres")
def test_a_change_that_was_read_outlives_a_crash_of_postgresql(tmp_path):
    """Else its number would go to another change, which whoever had read the first would pass over."""
    with Postgres() as postgres:
        site = Site(tmp_path, DATABASE_URL=postgres.new_database())
        with Server(site) as server:
            token = site.found_club()

            def ask(path, body=None):
                return call(server.port, token, "POST" if body else "GET", f"clubs/club/{path}", body).body

            a, b = ([ask("players/", {"name": name})["id"]] for name in ("Ona", "Jonas"))
            changes = f"changes/?after={ask('changes/')['last']}"
            # From here on, only a commit that waits for the disk reaches it.
            [writer] = [each for each in postgres.family() if "walwriter" in " ".join(each.cmdline())]
            writer.suspend()
            ask("matches/", {"sides": {"a": a, "b": b}, "result": {"winner": "a"}})
            wait_for(lambda: not (ask("standings/")["stale"] or ask("ratings/")["stale"]))
            read = ask(changes)["results"]
            assert read[-1]["type"].endswith(".published")
            with stages.killed(postgres)():
                pass
            assert wait_for(lambda: ask(changes).get("results"))[: len(read)] == read


ONE, TWO = sevens(id="1"), sevens(id="2")


@pytest.mark.parametrize(
    "stored",
    [
        {},
        {"m": [ONE]},
        {"m": [ONE, TWO, TWO]},
        {"m": [TWO, ONE]},
        {"m": [ONE, TWO | {"won": False}]},
        {"m": [ONE, TWO], "twice": []},
    ],
)
def test_the_audit_sees_a_hand_lost_doubled_moved_or_changed(stored):
    assert len(list(differences({"m": [ONE, TWO]}, stored))) == 1


FEED = [{"number": 1}, {"number": 2}]


@pytest.mark.parametrize("numbers", [[1], [2], [2, 1], [1, 1, 2]])
def test_the_audit_sees_a_change_lost_doubled_or_moved(numbers):
    assert list(misheard(FEED, [{"number": number} for number in numbers]))


@pytest.mark.parametrize(("got", "faults"), [("1a 2b 1a", 0), ("1a", 1), ("1a 2b 2c", 1)])
def test_the_audit_lets_a_webhook_have_a_change_again_but_only_under_its_id(got, faults):
    messages = [("/", {"webhook-id": id}, json.dumps({"data": {"number": int(n)}})) for n, id in got.split()]
    assert len(list(undelivered(FEED, messages))) == faults
