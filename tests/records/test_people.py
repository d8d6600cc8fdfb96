import json
import re

import pytest

from games.operations.tables import change_table
from games.verification import verify_matches
from leagues import publishing
from leagues.models import Revision
from players.changes import SYSTEM
from players.operations.tokens import issue_club_token
from records.people.mentions import Mentions, blanked, parts_of
from tests.cast import CAT_FOR_B, Api, Cast, publish_all
from tests.leagues.nights import WINTER, Night
from tests.records.clubs import download, imported, tables, whole_database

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
    assert sorted((it["kind"], it["text"]) for it in erased["mentions"]) == [
        ("adjustment", "Drove Kęstutį"),
        ("import", "zvirblis_2026.csv"),
        ("note", "Sakė Žvirbliui"),
        ("pair", "Žvirblių komanda"),
    ]
    erased = api.post(f"players/{person}/erase/", {"mentions": [it["id"] for it in erased["mentions"]]}, 200)
    assert (erased["mentions"], traces.findall(whole_database())) == ([], [])
    assert figures(cast) == before
    assert traces.findall(whole_database() + download(api, f"{cast.path}export/").decode()) == []
    assert api.get(f"matches/{mine['id']}/")["ruling"]["note"] == "Ona agrees with […]"
    assert api.get(f"pairs/{mine['pairs']['b']}/")["name"] == "Špicas"
    assert api.post(f"players/{person}/erase/", None, 200) == erased
    assert api.post(f"players/{petras}/erase/", None, 200)["name"] == "Erased player 2"


def test_another_mans_pair_and_cup_are_not_changed_on_a_guess(cast):
    api, (ona, jonas, *_), (other,) = cast.organiser, cast.players, cast.add_players("Jonas Petraitis")
    pair = api.post(f"{cast.path}pairs/", {"players": [other, ona], "name": "Jonas ir Ona"})["id"]
    api.post(f"{cast.path}seasons/", WINTER | {"name": "Jono Petraičio taurė"})
    match = cast.match()["id"]
    api.put(f"matches/{match}/ruling/", {"kind": "void", "note": "Jonas left"})

    def texts():
        note = api.get(f"matches/{match}/")["ruling"]["note"]
        return [api.get(f"pairs/{pair}/")["name"], cast.club.seasons.get().name, note]

    before = texts()
    doubts = {it["text"]: it["id"] for it in api.post(f"players/{jonas}/erase/", None, 200)["mentions"]}
    assert (texts(), sorted(doubts)) == (before, sorted(before))
    left = api.post(f"players/{jonas}/erase/", {"mentions": [doubts["Jonas left"]]}, 200)["mentions"]
    assert (texts(), len(left)) == ([*before[:2], "[…] left"], 2)


def test_a_name_that_is_also_a_word_leaves_the_word(cast):
    (person,) = cast.add_players("Vakarė")
    cast.organiser.post(f"{cast.path}events/", {"name": "Penktadienio vakaras", "format": "swiss"})
    (mention,) = cast.organiser.post(f"players/{person}/erase/", None, 200)["mentions"]
    assert (mention["kind"], mention["text"], cast.club.events.get().name) == (
        "event",
        *["Penktadienio vakaras"] * 2,
    )


def test_the_preview_says_that_two_people_sat_in_one_round(cast):
    drawn = Night(cast, "mixer", 8).draw()
    one, another = (match["sides"]["a"][0] for match in drawn["matches"])
    assert cast.organiser.get(f"players/{one}/merge/?into={another}")["shared_rounds"] == [drawn["id"]]
    assert cast.organiser.get(f"players/{one}/merge/?into={cast.players[0]}")["shared_rounds"] == []
    assert (
        "probably two people"
        in cast.browser().get(f"/c/club/manage/players/{one}/merge/?into={another}").text
    )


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
    assert blanked(text, Mentions([name], parts_of(name)).spans(text), "#") == expected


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
