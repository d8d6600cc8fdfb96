"""`make chaos`, short and seeded. How long an answer takes is judged only there."""

import pytest

from tests.cast import sevens
from tests.faults.chaos import stages
from tests.faults.chaos.night import Night
from tests.faults.chaos.phones import differences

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
