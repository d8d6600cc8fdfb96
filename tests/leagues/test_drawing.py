"""Drawing rounds through the API."""

from collections import Counter
from datetime import datetime
from itertools import combinations, permutations
from uuid import uuid4

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Event, Match, Round
from games.operations.table_plan import sweep_waiting_matches
from games.operations.tables import add_table
from leagues.formats.base import progress_of
from leagues.operations import drawing
from players.changes import SYSTEM
from players.operations.clubs import change_club
from tests.cast import CAT_FOR_B, Api, publish_all, sevens
from tests.leagues.nights import FORMATS, WINTER, Night


def test_a_draw_seats_scheduled_matches_at_the_open_tables_as_far_as_they_go(cast):
    tables = [str(add_table(SYSTEM, cast.club, name, open=name != "2")[0].id) for name in "123"]
    night = Night(cast, size=7)
    round = night.draw()
    assert [match["table"] for match in round["matches"]] == [tables[0], tables[2], None]
    assert {(m["status"], m["event"], m["round"]) for m in round["matches"]} == {("scheduled", night.id, 1)}
    placed = [*round["byes"], *(pair for match in round["matches"] for pair in match["pairs"].values())]
    assert sorted(placed) == sorted(night.keys)
    first = round["matches"][0]
    assert first == cast.organiser.get(f"matches/{first['id']}/")
    assert [row["action"] for row in cast.viewer.get(f"matches/{first['id']}/history/")["results"]] == [
        "created"
    ]
    assert cast.organiser.get(f"tables/{tables[0]}/")["match"] == first["id"]


def test_a_table_in_use_is_given_a_match_only_once_it_is_free(cast):
    friendly = cast.match(table=cast.table.id)
    free, night = add_table(SYSTEM, cast.club, "Free")[0], Night(cast)
    assert [match["table"] for match in night.draw()["matches"]] == [str(free.id), None]
    night.api.put(f"matches/{friendly['id']}/result/", {"winner": "a"})
    sweep_waiting_matches()
    assert [match["table"] for match in night.reread()["matches"]] == [str(free.id), str(cast.table.id)]


def test_drawing_again_gives_the_same_round(cast):
    night, id = Night(cast), str(uuid4())
    round = night.draw(id=id)
    assert round["id"] == id
    assert night.api.post(f"{night.path}rounds/", {"number": 1}, 200) == round
    assert night.api.post(f"{night.path}rounds/", {"number": 1, "id": id}, 200) == round
    assert night.api.refused("POST", f"{night.path}rounds/", {"number": 2, "id": id})[1] == "id_reused"
    night.play()
    assert night.api.refused("POST", f"{night.path}rounds/", {"number": 3}) == (
        409,
        "round_skipped",
        "number",
    )


@pytest.mark.parametrize("format", FORMATS)
def test_the_stored_seed_gives_the_draw_again(cast, format):
    night = Night(cast, format, 9)
    round = night.draw()
    seed = Round.objects.get().seed
    night.api.delete(f"rounds/{round['id']}/", 204)
    progress = progress_of(Event.objects.get())
    places = progress.next_bracket.plan() if progress.next_bracket else progress.plan(seed, ())
    drawn = [
        m["sides"] if format == "mixer" else {s: [m["pairs"][s]] for s in "ab"} for m in round["matches"]
    ]
    assert [{"a": list(a), "b": list(b)} for a, b in places if b] == drawn


def test_house_rules_are_the_events_over_the_seasons_over_the_clubs(cast):
    change_club(SYSTEM, cast.club, rules={"target_marks": 6, "hand_limit": 9, "pack": 36})
    season = cast.organiser.post(
        f"{cast.path}seasons/", WINTER | {"rules": {"target_marks": 8, "hand_limit": 7}}
    )
    match = Night(cast, size=2, season=season["id"], rules={"hand_limit": None}).draw()["matches"][0]
    assert [match["rules"][name] for name in ("pack", "target_marks", "hand_limit")] == [36, 8, None]
    assert match["season"] == season["id"]


def test_a_swiss_pairs_winners_and_locks_the_round_before(cast):
    night = Night(cast, size=8)
    winners = {min(night.numbers(match)) for match in night.draw()["matches"]}
    assert night.refusal() == (409, "round_open")
    night.play()
    second = night.draw()
    assert [len(winners & set(night.numbers(match))) for match in second["matches"]] == [2, 2, 0, 0]
    assert (night.reread(1)["locked"], second["locked"]) == (True, False)
    first = night.rounds[0]["matches"][0]
    assert night.api.refused("PUT", f"matches/{first['id']}/result/", {"winner": "a"})[1] == "locked"


def test_a_correction_never_redraws_a_round(cast):
    night = Night(cast)
    match = night.draw()["matches"][0]
    night.play()
    second = night.draw()
    night.api.patch(f"matches/{match['id']}/", {"locked": False})
    loser = max(night.numbers(match))
    night.rule(match, "award", side="ab"[night.numbers(match).index(loser)])
    assert night.reread() == second
    assert night.table()[night.keys[loser]]["points"] == 2


def test_unconfirmed_and_disputed_matches_hold_the_draw_and_count_nowhere(cast):
    change_club(SYSTEM, cast.club, require_confirmation=True)
    night = Night(cast)
    one, other = night.draw()["matches"]
    night.rule(other, "void")
    for hand in CAT_FOR_B:
        night.api.post(f"matches/{one['id']}/hands/", hand)
    assert night.refusal() == (409, "round_open")
    Api(one["key"]).post(f"matches/{one['id']}/dispute/", {"side": "b", "winner": "a", "note": "No"}, 200)
    assert night.refusal() == (409, "round_open")
    assert night.api.get(f"{night.path}progress/")["open_matches"] == [one["id"]]
    assert [row["played"] for row in night.table().values()] == [0] * 4
    night.api.post(f"matches/{one['id']}/confirm/", {"winner": "a"}, 200)
    assert night.api.get(f"{night.path}progress/")["obstacle"] is None
    night.draw()
    assert [row["played"] for row in night.table().values()].count(1) == 2


def test_forfeits_close_a_round_and_are_never_a_cat(cast):
    night = Night(cast)
    one, other = night.draw()["matches"]
    for hand in [sevens("a", 4), *CAT_FOR_B]:
        night.api.post(f"matches/{one['id']}/hands/", hand)
    night.rule(one, "forfeit", side="b")
    night.rule(other, "double_forfeit")
    night.draw()
    rows = night.table().values()
    assert [(row["points"], row["lost"]) for row in rows] == [(2, 0), (0, 1), (0, 1), (0, 1)]
    assert {(row["cats_given"], row["cats_taken"], row["ram_difference"]) for row in rows} == {(0, 0, 0)}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("size", range(4))
def test_a_tiny_field_plays_or_is_told_why_not(cast, format, size):
    night = Night(cast, format, size, round_limit=5 if format == "mixer" else None)
    while (progress := night.api.get(f"{night.path}progress/"))["obstacle"] is None:
        assert night.draw()["matches"]
        night.play()
    assert night.refusal() == (409, "event_over")
    assert ("at least two" in progress["obstacle"]["detail"]) == (size < 2) == (not progress["over"])
    expected = {"mixer": 5, "knockout": size - 1}.get(format, size * (size - 1) // 2) if size > 1 else 0
    assert (Round.objects.count(), Match.objects.count()) == (expected, expected)


def test_a_swiss_repeats_opponents_only_for_rounds_that_were_asked_for(cast):
    night = Night(cast, size=2, round_limit=2)
    for _ in range(2):
        night.draw()
        night.play()
    assert night.refusal() == (409, "event_over")


def test_late_arrivals_and_early_leavers_change_only_later_draws(cast):
    night = Night(cast, size=4)
    first = night.draw()
    night.arrive()
    night.leave(0)
    assert night.reread() == first
    night.play()
    second = night.draw()
    assert sorted(n for match in second["matches"] for n in night.numbers(match)) == [1, 2, 3, 4]
    assert night.table()[night.keys[0]]["points"] == 2


@pytest.mark.parametrize(
    ("size", "leftovers", "tables", "byes"),
    [(7, "play", [4, 3], 0), (6, "play", [4, 2], 0), (5, "play", [4], 1), (7, "bye", [4], 3)],
)
def test_a_mixers_leftovers(cast, size, leftovers, tables, byes):
    night = Night(cast, "mixer", size, leftovers=leftovers)
    for _ in range(3):
        round = night.draw()
        assert [sum(match["players"].values()) for match in round["matches"]] == tables
        assert len(round["byes"]) == byes
        night.play()
    sides = [(m["sides"][s], m["pairs"][s]) for round in night.rounds for m in round["matches"] for s in "ab"]
    for players, pair in sides:
        assert (
            sorted(night.api.get(f"pairs/{pair}/")["players"]) == sorted(players)
            if pair
            else len(players) == 1
        )
    rows = night.table("players").values()
    assert {row["played"] + row["byes"] for row in rows} == {3}
    assert all(row["points"] == 2 * (row["won"] + row["byes"]) and "buchholz" in row for row in rows)
    call_command("verify")


def test_a_mixer_whose_leftovers_sit_out_needs_a_full_table(cast):
    assert Night(cast, "mixer", 3, leftovers="bye").refusal() == (409, "event_over")


def test_a_round_robin_draws_ahead_and_locks_nothing(cast):
    table = cast.table
    night = Night(cast, "round_robin", 5)
    rounds = [night.draw() for _ in range(5)]
    assert night.refusal() == (409, "event_over")
    met = [tuple(sorted(night.numbers(match))) for round in rounds for match in round["matches"]]
    assert sorted(met) == list(combinations(range(5), 2))
    assert not Match.objects.filter(locked=True).exists()
    assert night.api.get(f"tables/{table.id}/")["match"] == rounds[0]["matches"][0]["id"]
    assert not night.api.get(f"{night.path}progress/")["over"]


def test_waiting_for_a_late_arrival_in_a_round_robin_earns_one_bye_at_most(cast):
    night = Night(cast, "round_robin", 4, points={"bye": 2})
    for _ in range(3):
        night.draw()
    night.arrive()
    for _ in range(4):
        night.draw()
    assert night.refusal() == (409, "event_over")
    assert Counter(row["points"] for row in night.table().values()) == {2: 4, 0: 1}


def test_fixtures_keep_their_hour_across_a_clock_change_and_each_has_its_link(cast):
    night, body = Night(cast, "round_robin", 3, legs=2), {"starts_at": "2026-10-16T19:00:00+03:00"}
    rounds = night.api.post(f"{night.path}fixtures/", body)["results"]
    times = [datetime.fromisoformat(round["starts_at"]).astimezone(cast.club.zone) for round in rounds]
    assert [(time.day, time.hour) for time in times] == [(day, 19) for day in (16, 23, 30, 6, 13, 20)]
    matches = [round["matches"][0] for round in rounds]
    assert sorted(map(night.numbers, matches)) == list(permutations(range(3), 2))
    assert [match["played_at"] for match in matches] == [round["starts_at"] for round in rounds]
    at_home = Api(matches[4]["key"])
    assert at_home.post(f"matches/{matches[4]['id']}/hands/", sevens())["status"] == "playing"
    assert at_home.refused("POST", f"matches/{matches[0]['id']}/hands/", sevens())[0] == 403
    assert night.api.post(f"{night.path}fixtures/", body, 200) == {"results": []}
    assert "key" not in cast.scorer.get(f"{night.path}rounds/")["results"][0]["matches"][0]


def arrivals_during_planning(monkeypatch, night, count):
    """Returns, for each planning, how many transactions were open."""
    plan, depths = drawing._schedule, []

    def interrupted(*args):
        draft = plan(*args)
        depths.append(len(connection.atomic_blocks))
        if len(depths) <= count:
            night.arrive()
        return draft

    monkeypatch.setattr(drawing, "_schedule", interrupted)
    return depths


def test_fixtures_are_planned_again_for_a_late_arrival_without_holding_up_the_tables(cast, monkeypatch):
    night = Night(cast, "round_robin", 3)
    depths = arrivals_during_planning(monkeypatch, night, 1)
    rounds = night.api.post(f"{night.path}fixtures/", {"starts_at": "2026-10-16T19:00:00Z"})["results"]
    assert [len(round["matches"]) for round in rounds] == [2, 2, 2]
    assert depths == [len(connection.atomic_blocks)] * 2


def test_fixtures_are_refused_while_the_field_keeps_changing(cast, monkeypatch):
    night = Night(cast, "round_robin", 3)
    arrivals_during_planning(monkeypatch, night, drawing.MOST_PLANNINGS)
    refusal = night.api.refused("POST", f"{night.path}fixtures/", {"starts_at": "2026-10-16T19:00:00Z"})
    assert refusal[:2] == (409, "club_changed")
    assert not Round.objects.exists()


@pytest.mark.parametrize(
    ("format", "size", "code"), [("swiss", 4, "wrong_format"), ("round_robin", 1, "event_over")]
)
def test_fixtures_that_cannot_be_drawn(cast, format, size, code):
    night = Night(cast, format, size)
    assert (
        night.api.refused("POST", f"{night.path}fixtures/", {"starts_at": "2026-10-16T19:00:00Z"})[1] == code
    )


@pytest.mark.parametrize("format", FORMATS)
def test_queries_do_not_grow_with_the_field(cast, format):
    """Apart from the inserts, which SQLite takes in small batches."""

    def queries(size):
        night = Night(cast, format, size)
        night.draw()
        night.play()
        publish_all()
        with CaptureQueriesContext(connection) as captured:
            night.draw()
            night.leave(0)
            for path in ("rounds", "entrants", "progress", *["bracket"] * (format == "knockout")):
                night.api.get(f"{night.path}{path}/")
            night.api.get(f"{cast.path}events/")
            night.table()
        return sum(not query["sql"].startswith("INSERT") for query in captured)

    assert queries(8) == queries(32)
