"""What happens around an import while it runs, and when its worker dies."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.models import Match
from players.models import Club, User
from records import tasks
from records.importing import operations, staging
from records.importing.leases import LEASE
from records.importing.running import attend_to
from records.models import Import, Upload
from tests.records.clubs import contents, faults, hidden_clubs, imported, send, worked
from tests.records.test_imports import results, season_of

FILE = results(*(f"2026-03-{day},Ona,Petras,Aldona,Ieva,a" for day in range(11, 17)))


class Killed(BaseException):
    """Like a real kill, nothing in the worker handles it."""


@pytest.fixture
def halfway(monkeypatch):
    """`halfway(action)` does it once, between two batches of the next import, after some matches are written."""
    monkeypatch.setattr(staging, "ROWS_IN_A_BATCH", 4)
    write, actions = staging.Stage.write, []

    def write_then_act(stage):
        write(stage)
        if actions and stage.club.matches.exists():
            actions.pop()()

    monkeypatch.setattr(staging.Stage, "write", write_then_act)
    return actions.append


@pytest.fixture
def sweep(monkeypatch):
    monkeypatch.setattr(tasks, "queue_import", attend_to)
    return tasks.sweep_imports


def die():
    raise Killed


def let_the_lease_lapse():
    Import.objects.update(alive_at=timezone.now() - LEASE - timedelta(seconds=1))


def test_nothing_shows_before_the_switch_and_a_table_may_seat_the_same_pair(cast, halfway):
    season, (ona, jonas, _, petras, *_) = season_of(cast), cast.players
    seen = []

    def look_and_play():
        seen.extend([cast.club.players.count(), cast.club.matches.count(), season.matches.count()])
        cast.match(sides={"a": [petras, ona], "b": [jonas]}, result={"winner": "a"})
        seen.extend((row["name"], row["won"]) for row in cast.standings())

    halfway(look_and_play)
    assert imported(cast, FILE, season=season.id)["status"] == "done"
    assert seen == [6, 0, 0, ("Ona & Petras", 1)]
    assert [(row["name"], row["won"]) for row in cast.standings()] == [
        ("Ona & Petras", 7),
        ("Aldona & Ieva", 0),
    ]


def test_the_sweep_repairs_a_lost_message_and_a_killed_worker(cast, halfway, sweep):
    job = send(cast, FILE).json()
    halfway(die)
    with pytest.raises(Killed):
        sweep()
    sweep()
    assert (Import.objects.get().status, contents(cast), len(hidden_clubs())) == ("running", (0, 0, 0), 1)
    let_the_lease_lapse()
    sweep()
    assert cast.organiser.get(f"imports/{job['id']}/")["created"] == {"players": 4, "matches": 6}
    assert (Match.objects.count(), hidden_clubs(), Upload.objects.count()) == (6, [], 0)


def test_a_file_that_keeps_killing_its_worker_is_given_up(cast, halfway, sweep):
    before = (len(cast.players), 0, 0)
    job = send(cast, FILE).json()
    for _ in range(3):
        halfway(die)
        with pytest.raises(Killed):
            sweep()
        let_the_lease_lapse()
    assert faults(worked(cast, job)["errors"]) == [(None, None, "interrupted")]
    assert (contents(cast), Match.objects.count(), hidden_clubs()) == (before, 0, [])


def test_a_worker_that_was_only_slow_writes_nothing_after_it_is_replaced(cast, halfway, sweep):
    halfway(lambda: (let_the_lease_lapse(), sweep()))
    assert imported(cast, FILE)["status"] == "done"
    assert (Match.objects.count(), contents(cast), hidden_clubs()) == (6, (4, 2, 6), [])


def test_a_second_import_waits_for_the_first(cast, halfway):
    first, second = (send(cast, FILE).json() for _ in range(2))
    seen = []
    halfway(lambda: seen.append(worked(cast, second)["status"]))
    assert [worked(cast, job)["created"]["matches"] for job in (first, second)] == [6, 0]
    assert seen == ["waiting"]


def test_a_merge_meanwhile_is_followed(cast, halfway):
    ona, jonas, *_ = cast.players
    halfway(lambda: cast.organiser.post(f"players/{ona}/merge/", {"into": jonas}, 200))
    assert imported(cast, FILE)["created"]["matches"] == 6
    assert [(row["name"], row["won"]) for row in cast.standings()] == [
        ("Jonas & Petras", 6),
        ("Aldona & Ieva", 0),
    ]


def test_an_erasure_meanwhile_stops_it(cast, halfway, sweep):
    ona = cast.players[0]
    halfway(lambda: cast.organiser.post(f"players/{ona}/erase/", {}, 200))
    assert faults(imported(cast, FILE)["errors"]) == [(None, None, "stopped_by_erasure")]
    sweep()
    assert (contents(cast), Match.objects.count(), hidden_clubs()) == ((6, 0, 0), 0, [])


def test_a_large_undo_is_out_of_sight_at_once_and_cleared_away_by_a_worker(cast, sweep, monkeypatch):
    monkeypatch.setattr(operations, "MATCHES_CLEARED_IN_A_REQUEST", 5)
    season = season_of(cast)
    cast.organiser.post(f"imports/{imported(cast, FILE, season=season.id)['id']}/undo/", {}, 200)
    assert (cast.standings(), cast.standings(season=season.id), Match.objects.count()) == ([], [], 6)
    sweep()
    assert (contents(cast), Match.objects.count(), hidden_clubs()) == ((0, 0, 0), 0, [])


def test_a_file_is_kept_only_for_a_while(cast, sweep):
    job = imported(cast, FILE, dry_run="true")
    Upload.objects.update(kept_until=timezone.now())
    sweep()
    assert cast.organiser.refused("POST", f"imports/{job['id']}/run/", {}) == (409, "file_gone", None)


def test_queries_do_not_grow_with_the_rows_of_a_batch(cast):
    counts = []
    imported(cast, FILE)
    for year, rows in ((2024, 2), (2025, 60)):
        job = send(cast, results(*(f"{year}-03-14,A{year}{n},B,C,D{year},a" for n in range(rows)))).json()
        with CaptureQueriesContext(connection) as queries:
            attend_to(job["id"])
        counts.append(sum("alive_at" not in query["sql"] for query in queries))
    assert counts[0] == counts[1]


def test_a_staging_club_is_seen_nowhere(cast, halfway, client):
    client.force_login(User.objects.create_superuser("owner"))
    seen = []
    halfway(lambda: seen.extend([client.get("/").status_code, Club.objects.count(), len(hidden_clubs())]))
    imported(cast, FILE)
    assert seen == [200, 1, 1]
