"""Groups, play-offs, series, own draws, the clock, sign-ups, copies and plans."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Event, Match, Round
from games.operations.tables import add_table
from leagues.models import SignUp
from leagues.operations.clock import sweep_clocks
from leagues.operations.event_settings import apply_to_event
from leagues.operations.sign_ups import FROM_AN_ADDRESS, sweep_contacts
from leagues.plans import plans_for
from players.changes import SYSTEM
from tests.cast import CAT_FOR_B, Cast
from tests.leagues.nights import WINTER, Night


def places(night):
    results = night.api.get(f"{night.path}placings/")["results"]
    return {night.keys.index(row["id"]): row["place"] for row in results}


def test_groups_fill_in_a_snake_keep_their_tables_and_meet_again_as_late_as_can_be(cast):
    for number in range(4):
        add_table(SYSTEM, cast.club, f"Table {number}")
    night = Night(cast, "round_robin", 8, groups=2, playoff={"size": 4, "third_place": True})
    for _ in range(3):
        night.draw()
        night.play()
    group = [night.entrant(number)["group"] for number in range(8)]
    assert "".join(group) == "ABBAABBA"
    tables = {(group[night.numbers(m)[0]], m["table"]) for round in night.rounds for m in round["matches"]}
    assert len(tables) == 4
    assert [row["rank"] for row in cast.standings(event=night.id, group="B")] == [1, 2, 3, 4]
    semis = night.draw()
    assert (semis["stage"], {frozenset(night.numbers(m)) for m in semis["matches"]}) == (
        "playoff",
        {frozenset((0, 2)), frozenset((1, 3))},
    )
    night.play()
    assert len(night.draw()["matches"]) == 2
    night.play()
    assert places(night) == {0: 1, 1: 2, 2: 3, 3: 4, 4: 5, 5: 5, 6: 7, 7: 7}
    assert {row["played"] for row in night.table().values()} == {3}


def test_a_tie_across_the_cut_waits_for_a_decider_and_a_later_correction_is_a_conflict(cast):
    night = Night(cast, "swiss", 6, round_limit=1, playoff={"size": 2})
    matches = night.draw()["matches"]
    assert night.refusal() == (409, "round_open")
    night.play()
    winners = sorted(min(night.numbers(match)) for match in matches)
    night.api.patch(f"entrants/{night.entrant(winners[0])['id']}/", {"seed": 1})
    assert night.refusal() == (409, "tie_at_cut")
    for decider, number in enumerate(reversed(winners)):
        night.api.patch(f"entrants/{night.entrant(number)['id']}/", {"decider": decider})
    assert sorted(night.numbers(night.draw()["matches"][0])) == winners[1:]
    mended = next(match for match in matches if winners[2] in night.numbers(match))
    night.api.patch(f"matches/{mended['id']}/", {"locked": False})
    night.rule(mended, "double_forfeit")
    assert night.api.get(f"{night.path}bracket/")["rounds"][0]["ties"][0]["conflict"]


def test_a_series_goes_on_at_its_table_until_it_is_won(cast):
    table, night = str(cast.table.id), Night(cast, "knockout", 2, playoff={"best_of": 3})
    night.draw()
    for played, winner in enumerate("aba", 1):
        matches = night.reread()["matches"]
        assert [match["table"] for match in matches] == [table] * played
        night.api.put(f"matches/{matches[-1]['id']}/result/", {"winner": winner})
    assert (len(night.reread()["matches"]), night.api.get(f"{night.path}placings/")["final"]) == (3, True)


def test_the_organisers_own_draw_gives_a_bye_to_whoever_is_left_out(cast):
    night = Night(cast, "manual", 3)
    one, three = (night.entrant(number)["id"] for number in (0, 2))
    assert (
        night.api.refused("POST", f"{night.path}rounds/", {"number": 1, "pairings": [[one, one]]})[0] == 400
    )
    round = night.draw(pairings=[[three, one]])
    assert (night.numbers(round["matches"][0]), round["byes"]) == ((2, 0), [night.keys[1]])


@pytest.mark.parametrize(
    ("settings", "attr"),
    [
        ({"format": "swiss", "groups": 2}, "groups"),
        ({"format": "swiss", "playoff": {"size": 4}}, "playoff"),
        ({"format": "mixer", "boards": 2}, "boards"),
        ({"format": "knockout", "playoff": {"size": 4}}, "playoff.size"),
        ({"format": "round_robin", "playoff": {}}, "playoff.size"),
        ({"format": "round_robin", "playoff": {"size": 2, "third_place": True}}, "playoff.third_place"),
        ({"format": "knockout", "boards": 2, "playoff": {"best_of": 3}}, "playoff.best_of"),
    ],
)
def test_settings_that_cannot_work_together_are_refused_when_they_are_made(cast, settings, attr):
    status, _, field = cast.organiser.refused("POST", f"{cast.path}events/", {"name": "Open", **settings})
    assert (status, field) == (400, attr)


def test_the_clock_calls_time_by_itself_and_can_be_paused_and_extended(cast):
    night = Night(cast, size=2, round_minutes=30)
    path = f"rounds/{night.draw()['id']}/"
    assert night.reread()["ends_at"] is None
    night.api.patch(path, {"ends_at": (timezone.now() + timedelta(minutes=30)).isoformat()})
    paused = night.api.patch(path, {"paused": True})
    assert (paused["ends_at"], round(paused["seconds_left"] / 600)) == (None, 3)
    night.api.patch(path, {"paused": False})
    sweep_clocks()
    assert not night.reread()["matches"][0]["time_called"]
    Round.objects.update(ends_at=timezone.now())
    sweep_clocks()
    called, extended = night.reread(), night.api.patch(path, {"add_minutes": 5})
    assert (called["time_called"], called["matches"][0]["time_called"]) == (True, True)
    assert (extended["time_called"], extended["matches"][0]["time_called"]) == (False, False)


def test_signing_up_waiting_moving_up_and_checking_in(db):
    cast = Cast(public=True)
    night, known = Night(cast, size=0, sign_up={"capacity": 1}), cast.players[0]
    path = f"{night.path}sign-ups/"
    first, second = (
        cast.anyone.post(path, {"names": ["ona", name], "contact": "by the church"}) for name in "XY"
    )
    assert (first["status"], second["status"], "contact" in first) == ("accepted", "waiting", False)
    night.api.delete(f"sign-ups/{first['id']}/", 204)
    assert [(row["status"], row["contact"]) for row in night.api.get(path)["results"]] == [
        ("accepted", "by the church")
    ]
    assert cast.club.players.count() == 6
    entrant = night.api.post(f"sign-ups/{second['id']}/check-in/", {}, 200)
    assert (known in night.api.get(f"pairs/{entrant['pair']}/")["players"], cast.club.players.count()) == (
        True,
        7,
    )
    night.api.patch(night.path, {"sign_up": {"closes_at": timezone.now().isoformat()}})
    assert cast.anyone.refused("POST", path, {"names": ["A", "B"]})[:2] == (409, "sign_up_closed")
    for days, contact in ((29, "by the church"), (32, "")):
        Event.objects.update(starts_on=cast.club.tonight - timedelta(days=days))
        sweep_contacts()
        assert SignUp.objects.get().contact == contact


def test_one_address_cannot_fill_the_list(db, settings):
    cast = Cast(public=True)
    path = f"{Night(cast, 'mixer', 0, sign_up={}).path}sign-ups/"
    settings.THROTTLE = True
    statuses = [
        cast.anyone.request("POST", path, {"names": ["X"]}).status_code for _ in range(FROM_AN_ADDRESS + 1)
    ]
    assert statuses == [201] * FROM_AN_ADDRESS + [429]


def test_a_copy_takes_the_settings_and_the_people_but_no_dates_and_no_closed_season(cast):
    season = cast.organiser.post(f"{cast.path}seasons/", WINTER | {"points": {"win": 3}})["id"]
    last = Night(cast, season=season, starts_on="2026-10-02", round_limit=3, place="The hall")
    cast.organiser.patch(f"seasons/{season}/", {"closed": True})
    copy = cast.organiser.post(f"{cast.path}events/", {"copy_of": last.id, "round_limit": 4})
    assert [copy[name] for name in ("place", "round_limit", "season", "closed")] == [
        "The hall",
        4,
        None,
        False,
    ]
    assert copy["starts_on"] == str(cast.club.tonight)
    assert [
        row["pair"] for row in cast.organiser.get(f"events/{copy['id']}/entrants/")["results"]
    ] == last.keys


@pytest.mark.parametrize("minutes", [180, 300, 480])
def test_every_plan_fits_and_can_be_made(cast, minutes):
    assert [plan.event for plan in plans_for(2, 1, minutes, 40)] == [{"format": "round_robin"}]
    for pairs in range(3, 65):
        plans = plans_for(pairs, pairs // 2, minutes, 40)
        assert len(plans) in ((2, 3) if minutes > 180 or pairs <= 16 else (1, 2, 3)), pairs
        for plan in plans:
            assert plan.minutes <= minutes
            apply_to_event(Event(club=cast.club), plan.event)


def test_a_plan_has_as_many_rounds_as_its_event_and_the_clubs_own_times(cast):
    path = f"{cast.path}plans/?pairs=13&tables=7&minutes=330"
    usual = cast.organiser.get(path)
    assert [plan["event"]["format"] for plan in usual["results"]] == ["round_robin", "swiss", "knockout"]
    night = Night(cast, size=13, **usual["results"][0]["event"])
    for number in range(13):
        night.api.patch(f"entrants/{night.entrant(number)['id']}/", {"decider": number})
    while not night.api.get(f"{night.path}progress/")["over"]:
        night.draw()
        night.play()
    assert len(night.rounds) == usual["results"][0]["rounds"]
    ids = [cast.match(hands=CAT_FOR_B)["id"] for _ in range(10)]
    Match.objects.filter(pk__in=ids).update(
        began_at=timezone.now() - timedelta(minutes=20), ended_at=timezone.now()
    )
    own = cast.organiser.get(path)
    assert (usual["own_times"], own["own_times"], own["results"][-1]["minutes"]) == (False, True, 4 * 25)
