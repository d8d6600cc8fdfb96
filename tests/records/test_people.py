import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from games.operations.tables import change_table
from games.verification import verify_matches
from leagues import publishing
from leagues.models import Revision
from players.changes import SYSTEM
from players.operations.tokens import issue_club_token
from records.people import merging
from records.people.mentions import Mentions, parts_of
from tests.cast import CAT_FOR_B, Api, Cast, publish_all
from tests.leagues.nights import WINTER, Night
from tests.records.clubs import download, imported, tables, whole_database
from tests.services import wait_for

WON = {"winner": "a"}


def merge(cast, player, into):
    return cast.organiser.post(f"players/{player}/merge/", {"into": into}, 200)


def test_merging_moves_matches_pairs_and_adjustments_and_old_ids_still_resolve(cast):
    api, (ona, jonas, aldona, petras, birute, _) = cast.organiser, cast.players
    (twin,) = cast.add_players("Onutė")
    kept = cast.match(result=WON)
    moved = cast.match(sides={"a": [jonas, twin], "b": [aldona, petras]}, result=WON)
    alone = cast.match(sides={"a": [twin, birute], "b": [aldona]}, result=WON)
    api.patch(f"pairs/{moved['pairs']['a']}/", {"name": "Špicas"})
    api.post(f"{cast.path}pairs/", {"players": [ona, twin]})
    season = api.post(f"{cast.path}seasons/", WINTER)["id"]
    api.post(f"{cast.path}adjustments/", {"season": season, "player": twin, "points": 3, "reason": "Tea"})
    api.patch(f"matches/{moved['id']}/", {"locked": True})
    tag = api.request("GET", f"matches/{moved['id']}/").headers["ETag"]

    preview = api.get(f"players/{twin}/merge/?into={ona}")
    assert (preview["matches"], preview["pairs"], api.get(f"players/{twin}/")["id"]) == (2, 3, twin)
    assert [merge(cast, twin, ona)["id"] for _ in range(2)] == [ona, ona]

    now = api.request("GET", f"matches/{moved['id']}/", **{"If-None-Match": tag}).json()
    assert (now["sides"]["a"], now["pairs"]) == ([jonas, ona], kept["pairs"])
    assert api.get(f"players/{twin}/")["id"] == ona
    assert api.get(f"pairs/{moved['pairs']['a']}/")["id"] == kept["pairs"]["a"]
    assert api.get(f"pairs/{alone['pairs']['a']}/")["names"] == ["Birutė", "Ona"]
    assert len(api.get(f"{cast.path}matches/?player={twin}")["results"]) == 3
    assert [(row["name"], row["won"]) for row in cast.standings()][:2] == [("Špicas", 2), ("Birutė & Ona", 1)]
    assert [(row["id"], row["points"]) for row in cast.standings("players", season=season)] == [(ona, 3)]
    assert list(verify_matches()) == []

    (last,) = cast.add_players("Ona K.")
    merge(cast, ona, last)
    assert api.get(f"players/{twin}/")["id"] == last
    assert cast.match(sides={"a": [twin, jonas], "b": [aldona]})["pairs"]["a"] == kept["pairs"]["a"]


def test_what_cannot_be_one_person_is_refused(cast):
    ona, jonas, aldona, _, birute, vytautas = cast.players
    cast.match()
    cast.organiser.post(f"players/{vytautas}/erase/", {}, 200)
    (stranger,) = Cast("other").add_players("Ona")
    refusals = {
        jonas: (409, "sat_together", None),
        aldona: (409, "sat_together", None),
        vytautas: (409, "erased", None),
        ona: (400, "invalid", "into"),
        stranger: (400, "does_not_exist", "into"),
    }
    for into, expected in refusals.items():
        assert cast.organiser.refused("POST", f"players/{ona}/merge/", {"into": into}) == expected
    assert merge(cast, ona, birute)["name"] == "Birutė"


def test_two_entries_in_one_event_become_one_with_its_byes(cast):
    night = Night(cast, "mixer", keys=cast.players[:5])
    drawn = night.draw()
    night.play()
    (rested,), winner = drawn["byes"], drawn["matches"][0]["sides"]["a"][0]
    merge(cast, rested, winner)
    row = night.table("players")[winner]
    assert (row["won"], row["byes"], len(cast.organiser.get(f"{night.path}entrants/")["results"])) == (
        1,
        1,
        4,
    )
    assert night.draw()["byes"] == []


def test_a_merge_never_lets_someone_be_drawn_against_themselves(cast):
    night = Night(cast, "swiss", 3)
    one, another = (cast.organiser.get(f"pairs/{key}/")["players"][0] for key in night.keys[:2])
    assert cast.organiser.refused("POST", f"players/{one}/merge/", {"into": another})[:2] == (
        409,
        "entered_twice",
    )
    night.leave(0)
    merge(cast, one, another)


@pytest.mark.postgres
def test_a_match_begun_during_a_merge_gets_the_record_that_stays(transactional_db, monkeypatch):
    cast = Cast()
    (ona, jonas, aldona, *_), scorer, started = cast.players, cast.scorer, []

    def start():
        with closing(connection):
            return scorer.post(f"{cast.path}matches/", {"sides": {"a": [ona], "b": [aldona]}})

    def someone_waits():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()

    def just_before_the_commit(*change):
        started.append(pool.submit(start))
        wait_for(lambda: started[0].done() or someone_waits())

    monkeypatch.setattr(merging, "record", just_before_the_commit)
    with ThreadPoolExecutor(1) as pool:
        merge(cast, ona, jonas)
    assert started[0].result()["sides"]["a"] == [jonas]


def figures(cast):
    return [{row["id"]: {**row, "name": None} for row in table} for table in tables(cast)]


def test_an_erased_name_is_nowhere_and_nobodys_figures_change(cast):
    api, (ona, jonas, aldona, petras, *_) = cast.organiser, cast.players
    person, misspelt = cast.add_players("Kęstutis Žvirblis", "Kestas Zvirblys")
    mine = cast.match(sides={"a": [person, ona], "b": [aldona, petras]}, hands=CAT_FOR_B, table=cast.table.id)
    merge(cast, misspelt, person)
    api.patch(f"pairs/{mine['pairs']['a']}/", {"name": "Žvirblių komanda"})
    api.patch(f"pairs/{mine['pairs']['b']}/", {"name": "Špicas"})
    change_table(SYSTEM, cast.table, name="Kęstučio Žvirblio stalas")
    phone = Api(issue_club_token(cast.club, "organiser", "kestutis.zvirblis")[1])
    phone.post(
        f"matches/{mine['id']}/dispute/", {"side": "a", "winner": "a", "note": "KĘSTUTIS miscounted"}, 200
    )
    phone.put(
        f"matches/{mine['id']}/ruling/", {"kind": "award", "side": "a", "note": "Ona agrees with Kestas"}
    )
    api.put(f"matches/{cast.match()['id']}/ruling/", {"kind": "void", "note": "Sakė Žvirbliui"})
    season = api.post(f"{cast.path}seasons/", WINTER | {"name": "Žvirblis Kęstutis Cup"})["id"]
    phone.post(
        f"{cast.path}adjustments/",
        {"season": season, "player": jonas, "points": 1, "reason": "Drove Kęstutį"},
    )
    file = (
        "date,a1,b1,winner\n2026-03-14,Kęstutis Žvirblis,Ona,a\n2026-03-14,Kestutis Zvirblis,Ona,x".encode()
    )
    imported(cast, file, "zvirblis_2026.csv")
    imported(cast, file.rpartition(b"\n")[0])
    before, traces = figures(cast), re.compile("(?i)virbl|k[eę]st[ua]")
    assert traces.search(whole_database())

    erased = api.post(f"players/{misspelt}/erase/", None, 200)
    assert (erased["id"], erased["name"], erased["erased"]) == (person, "Erased player 1", True)
    assert traces.findall(whole_database()) == []
    assert figures(cast) == before
    assert traces.findall(whole_database() + download(api, f"{cast.path}export/").decode()) == []
    assert api.get(f"matches/{mine['id']}/")["ruling"]["note"] == "Ona agrees with […]"
    assert api.get(f"pairs/{mine['pairs']['b']}/")["name"] == "Špicas"
    assert api.post(f"players/{person}/erase/", None, 200) == erased
    assert api.post(f"players/{petras}/erase/", None, 200)["name"] == "Erased player 2"


def test_a_namesake_is_spared_outside_the_erased_players_matches(cast):
    person, other = cast.add_players("Ona Žvirblė", "Ona Kėkštė")
    matches = [cast.match(sides={"a": [id], "b": cast.players[1:2]})["id"] for id in (person, other)]
    for id in matches:
        cast.organiser.put(f"matches/{id}/ruling/", {"kind": "void", "note": "Ona left"})
    cast.organiser.post(f"players/{person}/erase/", None, 200)
    assert [cast.organiser.get(f"matches/{id}/")["ruling"]["note"] for id in matches] == [
        "[…] left",
        "Ona left",
    ]


def test_a_worker_that_began_before_the_erasure_cannot_publish_the_name(cast, monkeypatch):
    cast.match(result=WON)
    rendered = publishing.rendered

    def erased_meanwhile(revision):
        tables = rendered(revision)
        cast.organiser.post(f"players/{cast.players[3]}/erase/", None, 200)
        return tables

    monkeypatch.setattr(publishing, "rendered", erased_meanwhile)
    publishing.publish("standings", cast.club.id)
    assert "Petras" not in whole_database()
    publish_all()
    assert not Revision.objects.exclude(due_since=None).exists()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "Jonas Gaidys",
            "Jonui ir Gaidžiui ir JONAS_GAIDYS ir jonasgaidys ir Jonas’s",
            "# ir # ir # ir # ir #’s",
        ),
        ("Ona", "Onos, Onai; Aldona and Leona won on Monday", "#, #; Aldona and Leona won on Monday"),
        ("Rūta", "Ru\u0304tos, ruta", "#, #"),
        ("J. Smith", "J. Smith, Smith and J. Brown", "#, # and J. Brown"),
        ("=1+1", "=1+1 lost 1 hand", "=# lost 1 hand"),
    ],
)
def test_a_name_is_found_however_it_is_declined(name, text, expected):
    assert Mentions([name], parts_of(name)).replaced(text, "#") == expected


def test_a_persons_own_data_has_their_records_and_no_other_matches(cast):
    ona, jonas, *_, birute, vytautas = cast.players
    mine = cast.match(hands=CAT_FOR_B)
    cast.match(sides={"a": [birute], "b": [vytautas]}, result=WON)
    night = Night(cast, "mixer", keys=[ona, jonas])
    publish_all()
    text = download(cast.organiser, f"players/{ona}/export/").decode()
    data = json.loads(text)
    assert [(match["id"], len(match["hands"])) for match in data["matches"]] == [(mine["id"], 2)]
    assert ([entry["event"] for entry in data["entrants"]], data["names"][night.id]) == ([night.id], "Friday")
    assert {(it["topic"], it["table"]) for it in data["figures"]} >= {
        ("standings", "players"),
        ("ratings", "pairs"),
    }
    assert "Birutė" not in text
