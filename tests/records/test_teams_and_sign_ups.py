"""Merging, erasing and undoing reach teams, stand-ins and sign-ups."""

import json
import re

from leagues.models import SignUp, StandIn, Team
from tests.cast import Cast
from tests.leagues.nights import League, Night
from tests.records.clubs import contents, download, hidden_clubs, imported, whole_database
from tests.records.files import csv_file


def stand_in(cast, night, enters):
    match = night.draw()["matches"][0]
    body = {"leaves": match["sides"]["a"][0], "enters": enters, "for_the_night": True}
    cast.organiser.post(f"matches/{match['id']}/substitute/", body, 200)
    return body["leaves"]


def test_a_merge_leaves_nobody_two_places_in_a_team_or_a_league(cast):
    api, league = cast.organiser, League(cast, size=2, boards=2)
    home, away = (Team.objects.get(pk=key) for key in league.keys)
    first, second, opponent = (pair.first_id for pair in (*home.pairs, away.pairs[0]))
    for other in (second, opponent):
        assert api.refused("POST", f"players/{first}/merge/", {"into": other})[:2] == (409, "entered_twice")
    api.post(f"players/{home.reserves[0].id}/merge/", {"into": first}, 200)
    api.post(f"players/{first}/merge/", {"into": cast.players[0]}, 200)
    assert api.patch(f"teams/{home.id}/", {"venue": "The hall"})["reserves"] == []
    assert cast.players[0] in json.dumps(league.draw()["matches"])


def test_after_a_merge_nobody_stands_in_for_themselves(cast):
    left = stand_in(cast, Night(cast), cast.players[0])
    cast.organiser.post(f"players/{cast.players[0]}/merge/", {"into": left}, 200)
    assert not StandIn.objects.exists()


def test_erasing_reaches_sign_ups_teams_and_notices(cast):
    api, (person,) = cast.organiser, cast.add_players("Kęstutis Žvirblis")
    notice = {"place": "Kęstučio Žvirblio sodyba", "description": "Ask\nKęstutis Žvirblis", "sign_up": {}}
    mixer, swiss = Night(cast, "mixer", 0, **notice), Night(cast, "swiss", 0, sign_up={})
    for night, names, contact, players in (
        (mixer, ["Kęstas"], "+370 111", [person]),
        (swiss, ["Kęstutis Žvirblis", "Rūta"], "+370 222", [person, None]),
        (mixer, ["Žvirblis Kęstutis"], "+370 333", None),
        (mixer, ["Ieva"], "kestutis.zvirblis@example.org", None),
        (mixer, ["Lina"], "by the church", None),
    ):
        id = api.post(f"{night.path}sign-ups/", {"names": names, "contact": contact})["id"]
        if players:
            api.post(f"sign-ups/{id}/check-in/", {"players": players}, 200)
    team = {"name": "Kęstučio Žvirblio vyrai", "venue": "Pas Žvirblį", "reserves": [person]}
    api.post(f"{cast.path}teams/", team | {"pairs": [cast.match()["pairs"]["a"]]})
    api.post(f"{cast.path}viewing-links/", {"name": "For Kęstutis Žvirblis"})
    own = json.loads(download(api, f"players/{person}/export/"))
    assert ({it["contact"] for it in own["sign_ups"]}, len(own["team_members"])) == (
        {"+370 111", "+370 222"},
        1,
    )

    (doubt,) = api.post(f"players/{person}/erase/", None, 200)["mentions"]
    assert (doubt["kind"], doubt["text"]) == ("team", "Pas Žvirblį")
    api.post(f"players/{person}/erase/", {"mentions": [doubt["id"]]}, 200)
    assert re.findall(r"(?i)virbl|k[eę]st[ua]|\+370", whole_database()) == []
    assert [(it.names, it.contact) for it in SignUp.objects.order_by("created_at")] == [
        (["[…]"], ""),
        (["[…]", "Rūta"], ""),
        (["[…]"], ""),
        (["Ieva"], ""),
        (["Lina"], "by the church"),
    ]


def test_undoing_leaves_those_whom_a_team_needs(cast):
    job, club = imported(cast, csv_file())["id"], cast.club
    pair, reserve = club.matches.first().pair_b_id, club.players.get(name="Ona").id
    cast.organiser.post(f"{cast.path}teams/", {"name": "Village", "pairs": [pair], "reserves": [reserve]})
    cast.organiser.post(f"imports/{job}/undo/", {}, 200)
    assert contents(cast) == (3, 1, 0)


def test_a_club_file_with_teams_is_undone_whole_unless_one_was_added(cast):
    League(cast, size=2, boards=1).draw()
    night = Night(cast, sign_up={})
    cast.organiser.post(f"{night.path}sign-ups/", {"names": ["Ieva", "Rūta"]})
    stand_in(cast, night, cast.players[0])
    other = Cast("other")
    api, job = other.organiser, imported(other, download(cast.organiser, f"{cast.path}export/"))
    team = api.post(f"{other.path}teams/", {"name": "New", "pairs": [other.club.pairs.first().id]})["id"]
    assert api.refused("POST", f"imports/{job['id']}/undo/", {"force": True})[:2] == (409, "club_in_use")
    api.delete(f"teams/{team}/", 204)
    api.post(f"imports/{job['id']}/undo/", {"force": True}, 200)
    assert (contents(other), hidden_clubs()) == ((0, 0, 0), [])
    assert [model.objects.count() for model in (Team, StandIn, SignUp)] == [2, 1, 1]
