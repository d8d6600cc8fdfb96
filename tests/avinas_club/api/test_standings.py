from datetime import timedelta
from pathlib import Path
from queue import SimpleQueue
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from games.models import EnteredHand, Match
from leagues import publishing, tasks
from leagues.models import Publication, Revision
from tests.cast import CAT_FOR_B, PASSED, Cast, auction, publish_all, sevens


def read(cast, query=""):
    return cast.viewer.get(f"{cast.path}standings/?{query}")


def test_before_the_first_run_the_table_is_stale_and_empty(cast):
    assert read(cast) == {"stale": True, "computed_at": None, "results": []}


def test_rows_by_pairs_and_by_players(cast):
    ona, jonas, aldona, *_ = cast.players
    cast.match(hands=[sevens("a", 3), *CAT_FOR_B], played_at="2026-03-14T17:00:00Z")
    alone = {"a": [aldona], "b": [ona, jonas]}
    cast.match(
        sides=alone,
        result={"marks": {"a": 12, "b": 2}, "rams": {"a": 0, "b": 1}},
        played_at="2026-03-21T17:00:00Z",
    )
    columns = ("rank", "name", "played", "points", "ram_difference", "cats_taken", "holds_cat", "form")
    assert [[row[name] for name in columns] for row in cast.standings("pairs")] == [
        [1, "Jonas & Ona", 2, 2, 2, 0, False, ["W", "L"]],
        [2, "Aldona & Petras", 1, 0, -3, 1, True, ["L"]],
    ]
    assert [(row["rank"], row["name"], row["holds_cat"]) for row in cast.standings("players")] == [
        (1, "Jonas", False),
        (1, "Ona", False),
        (3, "Aldona", False),
        (4, "Petras", True),
    ]
    assert read(cast, "by=players&limit=3")["results"] == cast.standings("players")[:3]


def test_stale_from_a_change_that_bears_on_it_until_it_is_published(cast):
    path = f"matches/{cast.match(hands=CAT_FOR_B[:1])['id']}/"
    tags = set()

    def stale():
        answer = cast.viewer.request("GET", f"{cast.path}standings/")
        tags.add(answer["ETag"])
        held = {"If-None-Match": answer["ETag"]}
        assert cast.viewer.request("GET", f"{cast.path}standings/", **held).status_code == 304
        return answer.json()["stale"]

    publish_all()
    cast.scorer.post(f"{path}hands/", PASSED)
    Cast("other").match(hands=CAT_FOR_B)
    assert not stale()
    for change in (
        lambda: cast.scorer.post(f"{path}hands/", CAT_FOR_B[1]),
        lambda: cast.organiser.patch(f"players/{cast.players[0]}/", {"name": "Onutė"}),
        lambda: cast.organiser.patch(cast.path, {"time_zone": "America/Chicago"}),
        lambda: cast.scorer.patch(path, {"sides": {**cast.sides, "b": cast.players[4:6]}}),
        lambda: cast.organiser.put(f"{path}ruling/", {"kind": "void"}),
    ):
        change()
        assert stale()
        publish_all()
        assert not stale()
    assert len(tags) == 11


def during_computation(monkeypatch, meanwhile):
    compute = publishing.compute

    def interrupted(revision):
        tables = compute(revision)
        monkeypatch.setattr(publishing, "compute", compute)
        meanwhile()
        return tables

    monkeypatch.setattr(publishing, "compute", interrupted)


def test_a_change_during_a_run_leaves_the_table_due(cast, monkeypatch):
    during_computation(monkeypatch, lambda: cast.match(hands=CAT_FOR_B))
    publishing.publish("standings", cast.club.id)
    assert (read(cast)["stale"], read(cast)["results"]) == (True, [])
    assert len(cast.standings()) == 2


@pytest.fixture
def clock(monkeypatch):
    """The time of day, which moves only when told to."""
    clock = SimpleNamespace(now=timezone.now())
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock


@pytest.mark.parametrize(
    ("results", "meanwhile", "took", "later", "rests"),
    [
        (3, 0, 0.5, 4.4, True),
        (3, 0, 0.5, 4.6, False),
        (1, 2, 0.5, 1, True),
        (2, 0, 0.5, 0, False),
        (3, 0, 0.04, 0, False),
        (3, 0, 60, 7.9, True),
        (3, 0, 60, 8.1, False),
        (3, 0, 0.5, -3600, False),
    ],
)
def test_a_table_rests_after_a_run_only_under_a_crowd_of_results(
    cast, monkeypatch, clock, results, meanwhile, took, later, rests
):
    def play(count, seconds=0):
        for _ in range(count):
            cast.match(hands=CAT_FOR_B)
        clock.now += timedelta(seconds=seconds)

    publish_all()
    play(results)
    during_computation(monkeypatch, lambda: play(meanwhile, took))
    publishing.publish("standings", cast.club.id)
    play(1, later)
    publishing.publish("standings", cast.club.id)
    assert read(cast)["stale"] == rests


def test_a_task_follows_the_rest(cast, monkeypatch):
    monkeypatch.setattr(publishing, "QUICK_RUN", timedelta())
    queued = SimpleQueue()
    for _ in range(3):
        cast.match(hands=CAT_FOR_B)
    monkeypatch.setattr(tasks, "queue_refresh", lambda *job: queued.put((job, timezone.now())))
    tasks.refresh("standings", str(cast.club.id))
    job, when = queued.get(timeout=30)
    assert job == ("standings", cast.club.id)
    assert when >= Revision.objects.get(topic="standings").rests_until


def test_a_large_clubs_all_time_table_waits_behind_tonights_but_goes_before_its_ratings(cast, monkeypatch):
    cast.match(hands=CAT_FOR_B)
    sent, club = [], str(cast.club.id)
    monkeypatch.setattr(tasks, "LARGE_CLUB", 0)
    monkeypatch.setattr(tasks, "enqueue", lambda queue, name, *args: sent.append((queue, args)))
    tasks.refresh("standings", club)
    assert (sent, read(cast)["stale"]) == ([("ratings", ("standings", club, "ratings"))], True)
    tasks.refresh("ratings", club)
    published = cast.club.changes.filter(type__endswith=".published").order_by("number")
    assert [change.type for change in published] == ["standings.published", "ratings.published"]


def test_a_late_task_does_not_overwrite_a_newer_table(cast, monkeypatch):
    during_computation(monkeypatch, lambda: (cast.match(hands=CAT_FOR_B), publish_all()))
    publishing.publish("standings", cast.club.id)
    assert (read(cast)["stale"], len(read(cast)["results"])) == (False, 2)


def test_a_doubled_task_does_nothing_and_another_release_republishes(cast):
    publish_all()
    first = read(cast)
    publishing.publish("standings", cast.club.id)
    assert read(cast) == first
    Revision.objects.update(release="older")
    publish_all()
    assert read(cast)["computed_at"] > first["computed_at"]


@pytest.mark.parametrize("file", ["scoring/sheet.py", "games/totals.py", "players/names.py"])
def test_a_change_to_code_outside_leagues_is_another_release(monkeypatch, file):
    before, read_bytes = publishing.release.__wrapped__(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read_bytes(path) + b"#" * path.match(file))
    assert publishing.release.__wrapped__() != before


def test_a_season_and_an_event_cannot_both_be_asked_for(cast):
    refusal = cast.viewer.refused("GET", f"{cast.path}standings/?season={cast.club.id}&event={cast.club.id}")
    assert refusal == (400, "invalid", "event")


def test_another_clubs_season_is_refused(cast):
    refusal = cast.viewer.refused("GET", f"{cast.path}standings/?season={Cast('other').club.id}")
    assert refusal == (400, "does_not_exist", "season")


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda: Match.objects.update(marks_a=5), "marks_a is stored as 5, but the sheet gives 1"),
        (lambda: EnteredHand.objects.filter(position=1).update(removed=True), "marks_a is stored as 1"),
        (lambda: EnteredHand.objects.filter(position=1).update(facts="{"), "cannot be read"),
        (lambda: Publication.objects.filter(name="pairs").update(rows=""), "table “pairs” differs"),
    ],
)
def test_verify_names_what_differs(cast, capsys, damage, named):
    cast.match(hands=[auction("b"), *CAT_FOR_B])
    publish_all()
    call_command("verify")
    damage()
    with pytest.raises(CommandError):
        call_command("verify")
    assert named in capsys.readouterr().out
