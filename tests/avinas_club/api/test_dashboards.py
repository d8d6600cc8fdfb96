"""The dashboard, where a player is due, movement in a table, and the calendar."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from icalendar import Calendar

from common.documents import timestamp
from games.keys import key_of
from games.models import Match, Table
from tests.cast import CAT_FOR_B, Api, Cast, publish_all, sevens
from tests.leagues.nights import League, Night

NOWHERE = {"match": None, "table": None, "starts_at": None, "bye": False}
WON_BY_A = {"marks": {"a": 5, "b": 12}, "rams": {"a": 0, "b": 3}}


def day(cast, days):
    return cast.club.tonight + timedelta(days)


def evening(cast, days):
    return (cast.club.hours_of(day(cast, days))[0] + timedelta(hours=13)).astimezone(UTC)


def season(cast, name, first, last):
    body = {"name": name, "starts_on": day(cast, first), "ends_on": day(cast, last)}
    return cast.organiser.post(f"{cast.path}seasons/", body)["id"]


def ids(rows):
    return [row["id"] for row in rows]


def test_the_dashboard_has_all_of_tonight_with_names_and_is_not_sent_twice(cast):
    winter, _ = season(cast, "Winter", -30, 30), cast.table
    first, second = Night(cast, size=4, season=winter), Night(cast, "mixer", 4)
    later = Night(cast, "mixer", 4, starts_on=day(cast, 3))
    far, near, waiting = later.draw()["matches"][0], first.draw()["matches"], second.draw()["matches"][0]
    cast.scorer.post(f"matches/{near[0]['id']}/hands/", sevens())
    for hand in CAT_FOR_B:
        cast.scorer.post(f"matches/{near[1]['id']}/hands/", hand)
    old = cast.match(result=WON_BY_A, played_at=evening(cast, -40))
    publish_all()
    path = f"{cast.path}dashboard/"
    answer = cast.viewer.request("GET", path)
    board = answer.json()
    assert (board["season"]["name"], ids(board["events"])) == ("Winter", [first.id, second.id])
    assert [event["season_name"] for event in board["events"]] == ["Winter", None]
    assert ids(board["fixtures"]) == [waiting["id"], far["id"]]
    assert ids(board["results"]) == [near[1]["id"], old["id"]]
    [playing] = board["playing"]
    assert (playing["id"], playing["event_name"], playing["season_name"]) == (
        near[0]["id"],
        "Friday",
        "Winter",
    )
    assert playing["pair_names"]["a"] == f"Pair {first.numbers(near[0])[0]:03}"
    assert board["standings"] == cast.viewer.get(f"{cast.path}standings/?season=current")
    assert board["ratings"] == cast.viewer.get(f"{cast.path}ratings/")
    assert sorted(ids(board["cat"])) == sorted(near[1]["sides"]["b"])

    short = cast.viewer.get(f"{path}?limit=1&by=players")
    lists = [short[name] for name in ("fixtures", "results", "cat", "events")]
    assert [len(rows) for rows in (*lists, short["ratings"]["results"])] == [1, 1, 1, 2, 1]
    assert short["standings"]["results"][0]["id"] in near[1]["sides"]["a"]
    held = {"If-None-Match": answer["ETag"]}
    assert cast.viewer.request("GET", path, **held).status_code == 304
    cast.scorer.post(f"matches/{near[0]['id']}/hands/", sevens())
    assert cast.viewer.request("GET", path, **held).status_code == 200
    changes = cast.viewer.get(f"{cast.path}changes/?after={board['last_change']}")["results"]
    assert [change["match"] for change in changes] == [near[0]["id"]]


def test_the_dashboard_lists_every_table_in_as_many_queries_as_one_and_keeps_stakes_inside(db):
    cast = Cast(public=True)
    cast.match(result=WON_BY_A)
    matches, counts = Night(cast, size=52).draw()["matches"], []
    for begun in (matches[:1], matches[1:25]):
        for match in begun:
            cast.scorer.post(f"matches/{match['id']}/hands/", sevens())
        with CaptureQueriesContext(connection) as queries:
            board = cast.anyone.get(f"{cast.path}dashboard/")
        counts.append(len(queries))
    assert (len(board["playing"]), counts[0]) == (25, counts[1])
    assert board["season"] is None
    assert "stake" not in board["results"][0]["outcome"]


@pytest.mark.parametrize("route", ["standings", "matches", "events", "adjustments"])
def test_the_current_season_is_the_one_that_is_running(cast, route):
    path = f"{cast.path}{route}/?season="
    season(cast, "Next", 5, 50)
    assert cast.viewer.refused("GET", f"{path}current") == (400, "does_not_exist", "season")
    year, _cup = season(cast, "Year", -100, 4), season(cast, "Cup", -20, -10)
    night = Night(cast, season=year)
    night.play(night.draw()["matches"])
    body = {"season": year, "pair": night.keys[0], "points": 1, "reason": "Hosts"}
    cast.organiser.post(f"{cast.path}adjustments/", body)
    publish_all()
    rows = cast.viewer.get(f"{path}current")["results"]
    assert rows
    assert rows == cast.viewer.get(path + year)["results"]


def test_matches_are_paged_from_the_oldest_when_asked(cast):
    played = [cast.match(result=WON_BY_A, played_at=evening(cast, days))["id"] for days in (-2, -3, -1)]
    first = cast.viewer.get(f"{cast.path}matches/?order=oldest&page_size=2")
    assert ids(first["results"] + cast.viewer.get(first["next"])["results"]) == [played[n] for n in (1, 0, 2)]


def test_previous_rank_is_the_rank_that_the_table_gave_before_its_latest_night(cast):
    winter, people = season(cast, "Winter", -30, 30), cast.players
    before = {}
    for days, meetings in (
        (-9, [(0, 1), (2, 3), (0, 2)]),
        (-5, [(3, 0), (3, 1), (3, 2)]),
        (-1, [(4, 3), (1, 0)]),
    ):
        for a, b in meetings:
            sides = {"a": [people[a]], "b": [people[b]]}
            cast.match(sides=sides, result=WON_BY_A, played_at=evening(cast, days), season=winter)
        rows = cast.standings("players", season=winter)
        assert [row["previous_rank"] for row in rows] == [before.get(row["id"]) for row in rows]
        before = {row["id"]: row["rank"] for row in rows}
    assert any(row["previous_rank"] not in (None, row["rank"]) for row in rows)


def test_a_table_s_key_learns_where_its_players_go_and_reads_only_its_own_event(cast):
    cast.organiser.post(f"{cast.path}tables/", {"name": "Window"})
    cast.organiser.post(f"{cast.path}tables/", {"name": "Door"})
    night, other = Night(cast, size=5), Night(cast, "mixer", 4)
    first = night.draw()
    here, there = first["matches"]
    phone, player = Api(key_of(Table.objects.get(pk=here["table"]))), here["sides"]["a"][0]
    assert phone.get(f"players/{player}/next/") == NOWHERE | {"match": here["id"], "table": "Window"}
    assert phone.refused("GET", f"players/{there['sides']['a'][0]}/next/")[0] == 403
    resting = cast.organiser.get(f"pairs/{first['byes'][0]}/")["players"][0]
    assert cast.viewer.get(f"players/{resting}/next/") == NOWHERE | {"bye": True}
    night.play()
    assert phone.get(f"players/{player}/next/") == cast.viewer.get(f"players/{resting}/next/") == NOWHERE
    second = night.draw()
    seated = {
        id: match["id"] for match in second["matches"] for side in match["sides"].values() for id in side
    }
    for id in here["sides"]["a"] + here["sides"]["b"]:
        due = phone.get(f"players/{id}/next/")
        assert (due["match"], due["bye"]) == (seated.get(id), id not in seated)

    publish_all()
    own = [f"{night.path}rounds/", f"rounds/{second['id']}/", f"{cast.path}standings/?event={night.id}"]
    assert all(phone.get(path) for path in own)
    assert "key" not in phone.get(own[1])["matches"][0]
    others = [f"{other.path}rounds/", f"{cast.path}standings/?event={other.id}", f"{cast.path}standings/"]
    assert [phone.refused("GET", path)[0] for path in others] == [403] * 3
    assert [Api(here["key"]).refused("GET", path)[0] for path in own] == [403] * 3


def entries(api, path):
    response = api.request("GET", path, Accept="text/calendar")
    assert response["Content-Type"] == "text/calendar; charset=utf-8", response.content
    return {str(entry["uid"]): entry for entry in Calendar.from_ical(response.content).events}


def test_a_calendar_has_a_player_s_dates_and_a_moved_fixture_keeps_its_uid(cast):
    name = "Lyga; žiema, 2027"
    league = Night(cast, "round_robin", 4, name=name, place="The school", starts_on=day(cast, 7))
    open_to_all, of_others = (Night(cast, "mixer", size, starts_on=day(cast, 2)) for size in (0, 4))
    own, others = league.draw(starts_at=evening(cast, 7))["matches"]
    player, path = own["sides"]["a"][0], f"{cast.path}calendar.ics"
    assert set(entries(cast.viewer, path)) == {
        league.id,
        open_to_all.id,
        of_others.id,
        own["id"],
        others["id"],
    }
    before = entries(cast.viewer, f"{path}?player={player}")
    assert set(before) == {league.id, open_to_all.id, own["id"]}
    assert set(entries(cast.viewer, f"{path}?pair={own['pairs']['a']}")) == set(before)
    assert (before[league.id]["summary"], before[league.id].start) == (name, day(cast, 7))
    assert (before[own["id"]].start, before[own["id"]]["location"]) == (evening(cast, 7), "The school")

    cast.organiser.patch(f"matches/{own['id']}/", {"played_at": evening(cast, 9)})
    key = cast.organiser.post(f"{cast.path}viewing-links/", {"name": "Calendars"})["key"]
    moved = entries(cast.anyone, f"{path}?player={player}&key={key}")[own["id"]]
    assert moved.start == evening(cast, 9)
    assert moved["sequence"] > before[own["id"]]["sequence"]
    assert cast.viewer.get(f"players/{player}/next/")["starts_at"] == timestamp(evening(cast, 9))
    assert cast.anyone.refused("GET", f"{path}?key={cast.viewer.bearer}")[0] == 401
    assert cast.viewer.refused("GET", f"{path}?team={player}") == (400, "does_not_exist", "team")
    assert cast.viewer.refused("GET", f"{path}?player={player}&pair={player}") == (400, "invalid", "pair")


def test_a_team_s_calendar_has_one_entry_for_a_tie(cast):
    league = League(cast, size=4, boards=2)
    tie = league.draw(starts_at=evening(cast, 7))["ties"][0]
    found = entries(cast.viewer, f"{cast.path}calendar.ics?team={tie['teams']['a']}")
    assert set(found) == {league.id, tie["id"]}
    assert isinstance(found[tie["id"]].start, datetime)


def test_statistics_account_for_every_match_by_which_they_differ_from_the_standings(cast):
    won = [cast.match(result=WON_BY_A) for _ in range(3)]
    cast.organiser.put(f"matches/{cast.match()['id']}/ruling/", {"kind": "forfeit", "side": "b"})
    Match.objects.filter(pk=won[0]["id"]).update(a2=cast.players[4], stand_ins="a2")
    pair, counts = won[0]["pairs"]["a"], ("played", "won", "drawn", "lost")
    for by, id, stand_ins in (
        ("pairs", pair, 1),
        ("players", cast.players[0], 0),
        ("players", cast.players[2], 0),
    ):
        row = next(row for row in cast.standings(by) if row["id"] == id)
        statistics = cast.viewer.get(f"{by}/{id}/statistics/")
        apart = {"forfeits": 1, "with_stand_ins": stand_ins, "for_other_pairs": 0}
        assert statistics["in_standings"] == {name: row[name] for name in counts} | apart
        assert (row["played"], statistics["totals"]["played"]) == (4, 3 - stand_ins)
