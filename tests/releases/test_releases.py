"""What each release stored opens whole in this one, and programs written against it keep working."""

import copy
import gzip
import json
import shutil

import pytest

from tests.avinas_club.api.openapi import current_schema
from tests.browser import missing
from tests.chromium import chromium_path
from tests.releases.breaking import breaking_changes
from tests.releases.keep import FOLDER, Caller, site_in
from tests.releases.waiting import sheet_once_sent
from tests.services import Server

pytestmark = pytest.mark.once
each_release = pytest.mark.parametrize("release", sorted(FOLDER.glob("[0-9]*")), ids=lambda path: path.name)

# Recomputed by every release, or by the passing of time.
MAY_CHANGE = {"computed_at", "explanation", "rating", "low", "high", "provisional"}


def read(path):
    return json.loads(path.read_text("utf-8"))


def as_far_as(old, new, ignored=MAY_CHANGE):
    """`new` without the fields that `old` lacks: answers may grow."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {k: old[k] if k in ignored else as_far_as(old[k], new[k], ignored) for k in old if k in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [as_far_as(*pair, ignored) for pair in zip(old, new, strict=True)]
    return new


def check_whole(site, release):
    seen = read(release / "seen.json")
    with Server(site) as server:
        call = Caller(server, seen["token"])
        for retry in seen["retries"]:
            assert call.send("POST", **retry).status_code == 200, retry
        for path, answer in seen["answers"].items():
            assert as_far_as(answer, call.fresh(path)) == answer, path
    site.run("verify")


def on_its_database(folder, release):
    (folder / "avinas.sqlite3").write_bytes(gzip.decompress((release / "avinas.sqlite3.gz").read_bytes()))
    return site_in(folder)


@each_release
def test_its_database_opens(tmp_path, release):
    check_whole(on_its_database(tmp_path, release), release)


@each_release
def test_its_phones_send_their_waiting_hands(tmp_path, release):
    if not chromium_path():
        missing("Chromium is not on PATH")
    phone = read(release / "phone.json")
    with Server(on_its_database(tmp_path, release)) as server:
        call = Caller(server, read(release / "seen.json")["token"])
        assert sheet_once_sent(server, call, phone["card"], phone["storage"]) == phone["sheet"]


@each_release
def test_its_backup_restores(tmp_path, release):
    site = site_in(tmp_path / "data").migrated()
    site.run("restore", str(shutil.copy(release / "backup.zip", tmp_path)))
    check_whole(site, release)


@each_release
def test_its_export_imports(tmp_path, release, postgres):
    site = site_in(tmp_path, DATABASE_URL=postgres.new_database(migrated=True))
    answers = read(release / "seen.json")["answers"]
    with Server(site) as server:
        call = Caller(server, site.found_club())
        site.run("import_results", str(release / "club.json"), "--club", "club")
        for path in ("clubs/club/standings/", "clubs/club/standings/?by=players", "clubs/club/players/"):
            assert as_far_as(answers[path], call.fresh(path), {"id", "computed_at"}) == answers[path]
        matches = [
            call("GET", f"matches/{row['id']}/") for row in call("GET", "clubs/club/matches/")["results"]
        ]
    kept = [answer for answer in answers.values() if "hands" in answer]
    ids = {"id", "sides", "pairs", "table", "season", "event", "key", "url"}
    assert as_far_as(kept, matches, MAY_CHANGE | ids) == kept


@each_release
def test_its_api_is_not_broken(release):
    assert list(breaking_changes(read(release / "schema.json"), current_schema())) == []


def shape(schema, name):
    return schema["components"]["schemas"][name]


@pytest.mark.parametrize(
    ("damage", "found"),
    [
        (lambda s: s["paths"].pop("/api/v1/score/"), "POST score/: removed"),
        (lambda s: s["paths"]["/api/v1/score/"]["post"].update(operationId="sum"), "score_hands is renamed"),
        (lambda s: s["components"]["schemas"].pop("Factor"), "the component Factor is gone"),
        (
            lambda s: s["paths"]["/api/v1/matches/{id}/hands/"]["post"]["responses"].pop("201"),
            "201 is no longer",
        ),
        (lambda s: shape(s, "NewHand")["properties"].pop("after"), "after is no longer taken"),
        (lambda s: shape(s, "NewMatch")["required"].append("dealer"), "dealer is now required"),
        (lambda s: shape(s, "NewHand")["properties"]["sevens"].update(maximum=3), "sevens takes less"),
        (lambda s: shape(s, "NewHand")["properties"]["knock"]["enum"].pop(), "knock takes less"),
        (lambda s: shape(s, "Penalty")["properties"].pop("rams"), "may lack hands.*.penalty.rams"),
        (lambda s: shape(s, "Player")["properties"]["name"].update(nullable=True), "another type for name"),
    ],
)
def test_a_breaking_change_is_noticed(damage, found):
    damaged = copy.deepcopy(current_schema())
    damage(damaged)
    assert any(found in fault for fault in breaking_changes(current_schema(), damaged))
