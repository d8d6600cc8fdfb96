import json
from concurrent.futures import ThreadPoolExecutor
from random import Random
from uuid import uuid4

import pytest
from django.apps import apps
from django.db import connection

from games.keys import key_of
from games.models import Match
from games.totals import replay, totals_of
from games.verification import verify_matches
from records.club_file import writing
from records.club_file.sections import HANDS, HISTORY, SECTIONS, SETTINGS
from scoring.cards import play_match
from tests.cast import CAT_FOR_B, Cast, publish_all, sevens
from tests.leagues.nights import WINTER, League, Night
from tests.records.clubs import (
    AN_ID,
    contents,
    download,
    hidden_clubs,
    imported,
    tables,
    without_ids,
)
from tests.services import ROOT

MODELS_LEFT_OUT = {
    "accounts and secrets": "User Membership Token Link Guesses ViewingLink Webhook Delivery",
    "worked out afresh": "Revision Publication",
    "numbered by each installation": "Change ChangeCounter",
    "the way in, not the records": "Import Upload Claim Mention",
}
FIELDS_LEFT_OUT = {
    "keys": "key_counter key_counter_a key_counter_b code_start",
    "given for one event only": "contact",
    "what a retry of a request to the old club would repeat": "fingerprint",
    "given by the row's place in the file": "club match HistoryEntry.id",
    "derived from the name": "search_key sort_key",
    "the receiving club's own": "Club.id Club.public Club.version Club.created_at",
}


def test_every_model_and_field_is_exported_or_left_out_on_purpose():
    """A new one belongs in club_file/sections.py and docs/export.md, or above with its reason."""
    exported = {section.model: section.fields for section in (SETTINGS, *SECTIONS, HANDS, HISTORY)}
    ours = [model for model in apps.get_models() if not model.__module__.startswith("django.")]
    assert {model.__name__ for model in ours if model not in exported} == set(
        " ".join(MODELS_LEFT_OUT.values()).split()
    )
    match = Match(rules={}, a1_id=uuid4(), b1_id=uuid4())
    left_out = {
        *" ".join(FIELDS_LEFT_OUT.values()).split(),
        *(f"Match.{name}" for name in totals_of(match, replay(match, []))),
    }
    forgotten = [
        f"{model.__name__}.{field.name}"
        for model, fields in exported.items()
        for field in model._meta.concrete_fields
        if field.name not in fields and not left_out & {field.name, f"{model.__name__}.{field.name}"}
    ]
    assert forgotten == []


def test_the_manual_lists_every_field():
    manual = (ROOT / "docs/export.md").read_text("utf-8")
    for section in (SETTINGS, *SECTIONS, HANDS, HISTORY):
        assert " ".join(f"`{name}`" for name in section.fields) in manual


def live_a_little(cast):
    api, path = cast.organiser, cast.path
    api.patch(path, {"language": "lt", "time_zone": "Europe/Dublin", "rules": {"stake_per_ram": "0.10"}})
    cast.club.refresh_from_db()
    season = api.post(f"{path}seasons/", WINTER | {"points": {"win": 3}, "tie_breaks": ["ram_difference"]})[
        "id"
    ]
    cup, swiss = Night(cast, "knockout", 0), Night(cast, "swiss", 3, season=season)
    api.patch(cup.path, {"seeded_from": swiss.id})
    for night in (swiss, swiss, Night(cast, "mixer", keys=cast.players[:5])):
        night.draw()
        night.play()
    api.post(f"{path}adjustments/", {"season": season, "pair": swiss.keys[0], "points": -1, "reason": "Late"})
    api.post(
        f"{path}adjustments/", {"event": night.id, "player": cast.players[0], "points": 2, "reason": "Tea"}
    )

    league = League(cast, size=3, boards=1, season=season, division=1, place="The hall", start_time="19:00")
    league.draw()
    league.play()
    open = Night(cast, "round_robin", 4, groups=2, playoff={"size": 2, "best_of": 3}, sign_up={"capacity": 1})
    api.post(f"{open.path}sign-ups/", {"names": ["Ieva", "Rūta"], "contact": "by the church"})
    first = open.draw()["matches"][0]
    leaving = {"leaves": first["sides"]["a"][0], "enters": cast.players[1], "for_the_night": True}
    api.post(f"matches/{first['id']}/substitute/", leaving, 200)
    open.play()
    open.draw()
    open.play()
    (_, record), *_ = play_match(Random(1))
    match = cast.match(table=cast.table.id, hands=[{"record": record.as_dict()}, sevens(), sevens("b")])
    hands, (first, second, third) = f"matches/{match['id']}/hands/", (hand["id"] for hand in match["hands"])
    assert api.post(hands, sevens() | {"after": first, "id": uuid4()}, 200)["duplicate_of"] == second
    api.put(f"{hands}{second}/", sevens(count=2))
    api.post(hands, sevens("b", 3) | {"before": second})
    api.delete(f"{hands}{third}/")
    for _ in range(4):
        cat = cast.match(hands=CAT_FOR_B, played_at="2026-03-14T19:00:00Z", season=season)
    api.post(f"matches/{cat['id']}/dispute/", {"side": "b", "winner": "a", "note": "Hand 2\n"}, 200)
    api.put(f"matches/{cast.match()['id']}/ruling/", {"kind": "forfeit", "side": "a", "note": "Snow"})
    (twin,) = cast.add_players("Onutė")
    cast.match(sides={"a": [twin, cast.players[1]], "b": cast.players[4:]}, result={"winner": "a"})
    api.post(f"players/{twin}/merge/", {"into": cast.players[0]}, 200)
    api.post(f"players/{cast.players[5]}/erase/", {}, 200)


def as_the_api_shows(cast):
    api, path = cast.organiser, cast.path
    shown = {"tables": tables(cast)}
    for name in ("players", "seasons", "events", "adjustments", "matches"):
        shown[name] = api.get(f"{path}{name}/")["results"]
    for match in shown["matches"]:
        match |= api.get(f"matches/{match['id']}/") | {"key": None, "url": None}
        match["history"] = api.get(f"matches/{match['id']}/history/")["results"]
    for kind in ("season", "event"):
        for scope in shown[f"{kind}s"]:
            scope["tables"] = [cast.standings(by, **{kind: scope["id"]}) for by in ("pairs", "players")]
    return shown


def test_an_export_imported_into_an_empty_club_gives_the_same_club(cast):
    live_a_little(cast)
    data = download(cast.organiser, f"{cast.path}export/")
    assert key_of(cast.table).encode() not in data
    assert b"by the church" not in data
    assert all(json.loads(data)[section.name] for section in SECTIONS)
    other = Cast("other", rules={"target_marks": 6})
    preview = imported(other, data, "club.json", dry_run="true")
    assert (preview["errors"], contents(other)) == ([], (0, 0, 0))
    # Whatever a JSON tool does to its layout.
    job = imported(other, json.dumps(json.loads(data), indent=1, sort_keys=True).encode(), "club.json")
    assert (job["errors"], job["kind"], job["created"]) == ([], "club", preview["created"])
    assert without_ids(as_the_api_shows(other)) == without_ids(as_the_api_shows(cast))
    assert list(verify_matches()) == []

    again = download(other.organiser, "clubs/other/export/")
    assert {id[0] for id in AN_ID.finditer(data.decode())}.isdisjoint(
        id[0] for id in AN_ID.finditer(again.decode())
    )
    old, new = (json.loads(file) | {"exported_at": None} for file in (data, again))
    new["club"] |= {"slug": "club", "name": "Club"}
    for file in (old, new):
        for match in file["matches"]:
            match["hands"].sort(key=lambda hand: hand["entered_at"] + str(hand["position"]))
    assert without_ids(new) == without_ids(old)

    assert imported(other, data)["errors"][0]["code"] == "club_not_empty"
    other.organiser.post(f"imports/{job['id']}/undo/", {}, 200)
    publish_all()
    assert (contents(other), other.club.events.count(), hidden_clubs()) == ((0, 0, 0), 0, [])


def test_a_club_that_has_moved_on_is_not_emptied_by_an_undo(cast):
    cast.match()
    other = Cast("other")
    job = imported(other, download(cast.organiser, f"{cast.path}export/"))
    other.add_players("Ieva")
    assert other.organiser.refused("POST", f"imports/{job['id']}/undo/", {"force": True})[1] == "club_in_use"


def put(file, place, value):
    *way, last = (int(step) if step.isdigit() else step for step in place.split("."))
    for step in way:
        file = file[step]
    file[last] = value


def test_a_file_that_has_been_tampered_with_adds_nothing_and_says_where(cast):
    cast.match(hands=[sevens()])
    data = download(cast.organiser, f"{cast.path}export/")
    file, other = json.loads(data), Cast("other")
    (strangers,) = Cast("third").add_players("Ieva")
    changes = {
        "club.time_zone": "Mars",
        "players.0.name": "x" * 101,
        "players.1.name": "\u0007",
        "players.2.wings": 2,
        "matches.0.a1": strangers,
        "matches.0.b1": file["pairs"][0]["id"],
        "matches.0.played_at": "soon",
        "matches.0.rules.target_marks": "12",
        "matches.0.hands.0.facts.sevens": 5,
        "matches.0.history.0.after": {"note": "\0"},
        "matches.0.version": 0,
        "pairs": 3,
    }
    for place, value in changes.items():
        put(changed := json.loads(data), place, value)
        assert [error["column"] for error in imported(other, json.dumps(changed).encode())["errors"]] == [
            place
        ]
    damages = {
        data[:-30]: "damaged_file",
        data + b"{}": "damaged_file",
        b'{"a":[' + b"[]," * 200_000 + b"[]]}": "damaged_file",
        b'{"a":' + b"[" * 5000: "damaged_file",
        b'{"hello": 1}': "not_a_table",
        data.replace(b'"version":1', b'"version":2', 1): "newer_version",
        data.replace(
            f'"a2":"{cast.players[1]}'.encode(), f'"a2":"{cast.players[0]}'.encode()
        ): "damaged_file",
    }
    for damaged, code in damages.items():
        assert [error["code"] for error in imported(other, damaged)["errors"]] == [code]
    assert (contents(other), hidden_clubs()) == ((0, 0, 0), [])


@pytest.mark.django_db(transaction=True)
def test_an_export_is_of_one_moment_and_holds_nobody_up(monkeypatch):
    cast = Cast()
    match = cast.match()
    rows_of, scorer = writing.rows_of, cast.scorer

    def enter_a_hand():
        scorer.post(f"matches/{match['id']}/hands/", sevens())
        connection.close()

    def interrupted(section, rows):
        if section.name == "matches":
            with ThreadPoolExecutor(1) as pool:
                pool.submit(enter_a_hand).result()
        yield from rows_of(section, rows)

    monkeypatch.setattr(writing, "rows_of", interrupted)
    assert json.loads(download(cast.organiser, f"{cast.path}export/"))["matches"][0]["hands"] == []
    assert len(scorer.get(f"matches/{match['id']}/")["hands"]) == 1


def test_undoing_a_club_file_asks_about_later_changes_and_gives_the_rules_back(cast):
    cast.organiser.patch(cast.path, {"rules": {"target_marks": 20}})
    cast.match(table=cast.table.id, hands=[sevens()])
    data, other = download(cast.organiser, f"{cast.path}export/"), Cast("other")
    table, rules = other.table, other.organiser.get(other.path)["rules"]
    for changed_since in (False, True):
        undo = f"imports/{imported(other, data)['id']}/undo/"
        assert list(other.club.tables.all()) == [other.club.matches.get().table] == [table]
        assert other.organiser.get(other.path)["rules"]["target_marks"] == 20
        if changed_since:
            other.organiser.patch(f"players/{other.club.players.first().id}/", {"name": "Ieva"})
            assert other.organiser.refused("POST", undo, {})[:2] == (409, "import_changed")
        other.organiser.post(undo, {"force": changed_since}, 200)
        assert (other.organiser.get(other.path)["rules"], contents(other)) == (rules, (0, 0, 0))
        assert list(other.club.tables.all()) == [table]
