"""Seasons, the settings of events, adjustments, and the tables that are published for them."""

from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command

from games.models import Season
from leagues.models import Bye, Revision
from leagues.queries.standings import awaiting_confirmation
from players.changes import SYSTEM
from players.operations.clubs import change_club
from tests.cast import Cast, publish_all, sevens
from tests.leagues.nights import WINTER, Night


def add_season(cast, **settings):
    return cast.organiser.post(f"{cast.path}seasons/", WINTER | settings)["id"]


def points(cast, by="pairs", **scope):
    return [(row["name"], row["points"]) for row in cast.standings(by, **scope)]


def stale(cast, **scope):
    query = "".join(f"{name}={id}" for name, id in scope.items())
    return cast.viewer.get(f"{cast.path}standings/?{query}")["stale"]


def test_a_season_reads_back_with_what_is_in_force(cast):
    body = WINTER | {
        "id": str(uuid4()),
        "points": {"win": 3},
        "tie_breaks": ["points", "wins", "head_to_head"],
    }
    season = cast.organiser.post(f"{cast.path}seasons/", body)
    assert season["points"] == {"win": 3, "draw": 1, "loss": 0, "bye": 2, "cat": 0}
    assert season["tie_breaks"] == ["wins", "head_to_head"]
    assert cast.organiser.post(f"{cast.path}seasons/", body, 200) == season
    assert Cast("other").organiser.refused("POST", "clubs/other/seasons/", body)[1] == "id_reused"
    event = cast.viewer.get(Night(cast, size=0, season=season["id"], points={"bye": 1}).path)
    assert (event["points"], event["tie_breaks"]) == (season["points"] | {"bye": 1}, ["wins", "buchholz"])


@pytest.mark.parametrize(
    ("kind", "fields", "attr"),
    [
        ("seasons", {"ends_on": "2026-09-30"}, "ends_on"),
        ("seasons", {"tie_breaks": ["luck"]}, "tie_breaks.0"),
        ("seasons", {"tie_breaks": ["wins", "wins"]}, "tie_breaks"),
        ("seasons", {"points": {"win": "3"}}, "points.win"),
        ("seasons", {"best_nights": 0}, "best_nights"),
        ("events", {"format": "ladder"}, "format"),
        ("events", {"rules": {"target_marks": 0}}, "rules.target_marks"),
        ("events", {"season": str(uuid4())}, "season"),
        ("events", {"seeded_from": str(uuid4())}, "seeded_from"),
        ("events", {"round_limit": 0}, "round_limit"),
        ("events", {"name": " "}, "name"),
    ],
)
def test_bad_settings_name_their_field(cast, kind, fields, attr):
    body = WINTER if kind == "seasons" else {"name": "Friday", "format": "swiss"}
    assert cast.organiser.refused("POST", f"{cast.path}{kind}/", body | fields)[::2] == (400, attr)
    assert cast.organiser.get(f"{cast.path}{kind}/")["results"] == []


def test_lists_page_from_the_latest(cast):
    for day in ("2026-10-02", "2026-10-16", "2026-10-09"):
        Night(cast, size=0, starts_on=day, season=add_season(cast, starts_on=day))
    for kind in ("events", "seasons"):
        first = cast.viewer.get(f"{cast.path}{kind}/?page_size=2")
        rows = first["results"] + cast.viewer.get(first["next"])["results"]
        assert [row["starts_on"][-2:] for row in rows] == ["16", "09", "02"]
    assert len(cast.viewer.get(f"{cast.path}events/?season={rows[0]['id']}")["results"]) == 1


def test_a_bye_counts_in_its_event_and_season_by_their_own_points_and_nowhere_else(cast):
    season = add_season(cast, points={"bye": 3})
    night = Night(cast, size=3, season=season, points={"bye": 1})
    [resting] = night.draw()["byes"]
    for scope, earned in (({"event": night.id}, 1), ({"season": season}, 3)):
        for row in (cast.standings(**scope)[0], *cast.standings("players", **scope)[:2]):
            assert (row["points"], row["byes"], row["played"], row["form"]) == (earned, 1, 0, [])
        assert cast.standings(**scope)[0]["id"] == resting
    assert cast.standings() == []


def test_matches_outside_a_season_or_event_never_move_its_table(cast):
    season = add_season(cast)
    league = Night(cast, "round_robin", season=season)
    league.play(league.draw()["matches"])
    before = cast.standings(season=season), league.table()
    cup = Night(cast, "knockout", keys=league.keys[::-1])
    cup.play(cup.draw()["matches"])
    cast.match(sides=league.rounds[0]["matches"][0]["sides"], result={"winner": "b"})
    assert (stale(cast), stale(cast, season=season), stale(cast, event=league.id)) == (True, False, False)
    change_club(SYSTEM, cast.club, language="lt")
    assert (cast.standings(season=season), league.table()) == before


def test_a_change_of_scheme_republishes_the_season_and_its_events(cast):
    season = add_season(cast)
    night = Night(cast, size=2, season=season)
    night.play(night.draw()["matches"])
    publish_all()
    cast.organiser.patch(f"seasons/{season}/", {"points": {"win": 5, "loss": 1}, "tie_breaks": ["wins"]})
    assert (stale(cast, season=season), stale(cast, event=night.id)) == (True, True)
    assert points(cast, season=season) == points(cast, event=night.id) == [("Pair 000", 5), ("Pair 001", 1)]
    assert [row["wins"] for row in night.table().values()] == [1, 0]


def test_an_event_takes_its_matches_to_another_season(cast):
    old, new = add_season(cast), add_season(cast)
    night = Night(cast, size=3, season=old)
    night.play(night.draw()["matches"])
    table = points(cast, season=old)
    cast.organiser.patch(night.path, {"season": new})
    assert (points(cast, season=old), points(cast, season=new)) == ([], table)
    assert cast.organiser.refused("DELETE", f"seasons/{new}/")[1] == "in_use"
    cast.organiser.delete(f"seasons/{old}/", 204)
    assert not Revision.objects.filter(scope=old).exists()


def test_removing_an_unplayed_event_takes_its_byes_from_the_season(cast):
    season = add_season(cast)
    night = Night(cast, size=3, season=season)
    night.draw()
    assert len(points(cast, season=season)) == 1
    cast.organiser.delete(night.path, 204)
    assert points(cast, season=season) == []
    assert cast.organiser.refused("GET", f"{cast.path}standings/?event={night.id}")[0] == 400


def test_best_nights_keep_an_evening_together_across_midnight_and_a_clock_change(cast):
    season = add_season(cast, best_nights=1)
    for moment in (
        "10-24T22:00:00+03:00",
        "10-25T00:30:00+03:00",
        "10-25T03:30:00+02:00",
        "10-25T19:00:00+02:00",
    ):
        cast.match(season=season, played_at=f"2026-{moment}", result={"winner": "a"})
    row = cast.standings(season=season)[0]
    assert (row["points"], row["dropped_points"], row["nights"], row["won"]) == (6, 2, 2, 4)


@pytest.mark.parametrize(("second_round", "nights"), [("10-03T00:30", 1), ("10-09T19:00", 2)])
def test_an_event_is_one_night_unless_dated_for_several(cast, second_round, nights):
    season = add_season(cast, best_nights=1)
    night = Night(cast, "round_robin", 2, season=season, legs=2)
    for moment in ("10-02T19:00", second_round):
        night.play(night.draw(starts_at=f"2026-{moment}:00+03:00")["matches"])
    row = cast.standings(season=season)[0]
    assert (row["nights"], row["points"]) == (nights, 4 // nights)


def test_adjustments_count_where_they_are_made_and_keep_their_reason_from_the_public(cast):
    change_club(SYSTEM, cast.club, public=True)
    season = add_season(cast, rules={"stake_fixed": "1.00"})
    night, path = Night(cast, size=1, season=season), f"{cast.path}adjustments/"
    body = {"id": str(uuid4()), "event": night.id, "pair": night.keys[0], "points": -1, "reason": "Late"}
    late = cast.organiser.post(path, body)
    assert cast.organiser.post(path, body, 200) == late
    cast.organiser.post(path, {"season": season, "player": cast.players[0], "points": 3, "reason": "Cake"})
    assert points(cast, event=night.id) == points(cast, season=season) == [("Pair 000", -1)]
    assert points(cast, "players", season=season) == [("Ona", 3), ("Player 000a", -1), ("Player 000b", -1)]
    assert [row["reason"] for row in cast.viewer.get(f"{path}?season={season}")["results"]] == [
        "Late",
        "Cake",
    ]
    [public] = cast.anyone.get(f"{path}?event={night.id}")["results"]
    assert (public["points"], "reason" in public, "actor" in public) == (-1, False, False)
    assert cast.anyone.get(f"seasons/{season}/")["rules"] == {}
    cast.organiser.delete(f"adjustments/{late['id']}/", 204)
    assert (points(cast, event=night.id), points(cast)) == ([("Pair 000", 0)], [])


@pytest.mark.parametrize(
    ("fields", "attr"),
    [
        ({"points": 0}, "points"),
        ({"reason": " "}, "reason"),
        ({"pair": str(uuid4())}, "player"),
        ({"event": str(uuid4())}, "season"),
        ({"season": str(uuid4())}, "season"),
        ({"player": str(uuid4())}, "player"),
    ],
)
def test_bad_adjustments(cast, fields, attr):
    body = {"season": add_season(cast), "player": cast.players[0], "points": 1, "reason": "Cake"} | fields
    assert cast.organiser.refused("POST", f"{cast.path}adjustments/", body)[::2] == (400, attr)


def test_closing_a_season_locks_it_and_reopening_undoes_only_that(cast):
    season, api, table = add_season(cast), cast.organiser, cast.table
    night = Night(cast, season=season)
    night.play(night.draw()["matches"])
    night.draw()
    own, friendly = cast.match(season=season, hands=[sevens()]), cast.match()
    assert api.refused("PATCH", f"seasons/{season}/", {"closed": True})[:2] == (409, "matches_open")
    api.put(f"matches/{own['id']}/result/", {"winner": "a"})
    assert api.patch(f"seasons/{season}/", {"closed": True})["closed"]
    assert api.refused("DELETE", f"matches/{own['id']}/result/")[1] == "locked"
    assert api.get(f"tables/{table.id}/")["match"] is None
    assert not api.get(f"matches/{friendly['id']}/")["locked"]
    for method, path, body in [
        ("POST", f"{night.path}rounds/", {"number": 3}),
        ("POST", f"{night.path}entrants/", {"pair": night.newcomer(9)}),
        ("DELETE", f"rounds/{night.rounds[1]['id']}/", None),
        ("PATCH", night.path, {"season": None}),
        ("PATCH", f"seasons/{season}/", {"points": {"win": 9}}),
        ("POST", f"{cast.path}matches/", {"sides": cast.sides, "season": season}),
        (
            "POST",
            f"{cast.path}adjustments/",
            {"season": season, "pair": night.keys[0], "points": 1, "reason": "x"},
        ),
    ]:
        assert api.refused(method, path, body)[:2] == (409, "season_closed")
    api.patch(f"seasons/{season}/", {"closed": False})
    locked = night.reread(1)["locked"], night.reread(2)["locked"], api.get(f"matches/{own['id']}/")["locked"]
    assert locked == (True, False, False)


def test_closing_an_event_ends_the_night(cast):
    night = Night(cast, "mixer", 4)
    night.play(night.draw()["matches"])
    night.api.patch(night.path, {"closed": True})
    assert (night.refusal(), night.reread()["locked"]) == ((409, "event_over"), True)
    assert night.api.get(f"{night.path}progress/")["over"]
    night.api.patch(night.path, {"closed": False})
    assert not night.reread()["locked"]
    night.draw()


def test_what_awaits_confirmation(cast):
    season = add_season(cast)
    cast.match(season=season, result={"winner": "a"})
    change_club(SYSTEM, cast.club, require_confirmation=True)
    waiting = cast.match(season=season, result={"winner": "a"})
    cast.match(result={"winner": "a"})
    assert [str(match.id) for match in awaiting_confirmation(Season.objects.get())] == [waiting["id"]]
    assert awaiting_confirmation(cast.club).count() == 2


def test_verify_covers_season_and_event_tables(cast, capsys):
    season = add_season(cast)
    night = Night(cast, size=3, season=season)
    night.play(night.draw()["matches"])
    publish_all()
    call_command("verify")
    Bye.objects.all().delete()
    with pytest.raises((CommandError, SystemExit)):
        call_command("verify")
    said = "".join(capsys.readouterr())
    assert season in said
    assert night.id in said
