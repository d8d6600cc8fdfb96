from random import Random
from uuid import uuid4

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues import publishing
from leagues.models import Publication, Revision
from leagues.publishing import publish, verify_tables
from leagues.ratings.belief import Lineups
from leagues.ratings.model import rate
from leagues.ratings.results import Result, Results
from leagues.ratings.scale import win_chance
from tests.cast import CAT_FOR_B, Cast, auction, publish_all, sevens
from tests.services import Site

A_WINS, B_WINS = {"winner": "a"}, {"winner": "b"}


def night(day, hour=17):
    return f"2026-03-{day:02}T{hour:02}:00:00Z"


def ratings(cast, by="players"):
    publish_all()
    return cast.viewer.get(f"{cast.path}ratings/?by={by}")["results"]


def figures(cast, by="players"):
    return [
        (row["name"], row["rating"], row["low"], row["high"], row["matches"]) for row in ratings(cast, by)
    ]


def chance(cast, a, b):
    return cast.viewer.get(f"{cast.path}forecast/?a={','.join(a)}&b={','.join(b)}")["a"]


def enter(cast, a, b, day, result=A_WINS):
    sides = {"a": [cast.players[seat] for seat in a], "b": [cast.players[seat] for seat in b]}
    return cast.match(sides=sides, played_at=night(day), result=result)


def test_stale_and_empty_then_fresh_then_stale(cast):
    path = f"{cast.path}ratings/"
    match = cast.match(result=A_WINS)
    assert cast.viewer.get(path) == {"stale": True, "computed_at": None, "results": []}
    assert chance(cast, *cast.sides.values()) == 0.5
    publish_all()
    answer = cast.viewer.request("GET", path)
    assert not answer.json()["stale"]
    assert cast.viewer.request("GET", path, **{"If-None-Match": answer["ETag"]}).status_code == 304
    cast.organiser.put(f"matches/{match['id']}/result/", B_WINS)
    again = cast.viewer.request("GET", path, **{"If-None-Match": answer["ETag"]}).json()
    assert (again["stale"], again["results"]) == (True, answer.json()["results"])


def test_standings_do_not_wait_for_ratings(cast):
    cast.match(result=A_WINS)
    publish("standings", cast.club.id)
    assert not cast.viewer.get(f"{cast.path}standings/")["stale"]
    assert cast.viewer.get(f"{cast.path}ratings/")["stale"]


def test_nothing_stays_published_of_a_player_whose_only_match_is_voided(cast):
    match = cast.match(result=A_WINS)
    publish_all()
    cast.organiser.put(f"matches/{match['id']}/ruling/", {"kind": "void"})
    assert ratings(cast) == []
    assert chance(cast, *cast.sides.values()) == 0.5
    assert list(verify_tables()) == []


def test_a_slow_run_does_not_replace_a_newer_one(cast, monkeypatch):
    cast.match(result=A_WINS)

    def overtaken(revision):
        monkeypatch.undo()
        tables = publishing.rendered(revision)
        cast.match(result=A_WINS)
        publish_all()
        return tables

    monkeypatch.setattr(publishing, "rendered", overtaken)
    publish("ratings", cast.club.id)
    assert ratings(cast)[0]["matches"] == 2


def test_rows(cast):
    match = cast.match(result=A_WINS)
    jonas, ona, aldona, _ = ratings(cast)
    # By hand: d has the variance 0.09, and its maximum solves d = 0.09 × σ(−d), so d = 0.04401.
    # Ona stands d / 2 above the mean, with the variance 0.0675 − 0.045² / (0.09 + 4.002) = 0.067005.
    assert ona == {
        "id": cast.players[0],
        "name": "Ona",
        "rating": 1503.8,
        "low": 1429.9,
        "high": 1577.8,
        "matches": 1,
        "provisional": True,
        "always_with": jonas["id"],
    }
    assert aldona["rating"] == 1496.2
    top, bottom = ratings(cast, "pairs")
    assert (top["id"], top["name"], top["players"]) == (
        match["pairs"]["a"],
        "Jonas & Ona",
        cast.players[1::-1],
    )
    assert (top["rating"], bottom["rating"]) == (1503.8, 1496.2)
    assert len(cast.viewer.get(f"{cast.path}ratings/?limit=3")["results"]) == 3


def test_a_change_of_partner_tells_partners_apart_and_lone_players_have_no_pair(cast):
    cast.match(result=A_WINS)
    enter(cast, [0], [4], 2)
    assert {row["name"] for row in ratings(cast) if row["always_with"]} == {"Aldona", "Petras"}
    assert len(ratings(cast, "pairs")) == 2


def test_corrections_and_back_dating_give_what_a_clean_entry_gives(cast):
    games = [([0, 1], [2, 3], 1), ([0, 2], [4], 1), ([5], [1], 1), ([3, 4], [0, 5], 8), ([2], [1, 3], 9)]
    clean = Cast("clean")
    for game in games:
        enter(clean, *game)
    for a, b, day in reversed(games):
        match = enter(cast, a, b, 20, B_WINS)
        publish_all()
        cast.organiser.put(f"matches/{match['id']}/result/", A_WINS)
        cast.organiser.patch(f"matches/{match['id']}/", {"played_at": night(day, hour=9 + a[0])})
    assert figures(cast) == figures(clean)
    assert figures(cast, "pairs") == figures(clean, "pairs")


def test_only_matches_played_to_a_settled_result_are_rated(cast):
    cast.match(result=A_WINS)
    before = figures(cast)
    cast.match(hands=[sevens()])
    for ruling in ({"kind": "forfeit", "side": "a"}, {"kind": "double_forfeit"}, {"kind": "void"}):
        cast.organiser.put(f"matches/{cast.match(hands=CAT_FOR_B)['id']}/ruling/", ruling)
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    assert cast.scorer.post(f"{cast.path}matches/", {"sides": cast.sides, "hands": CAT_FOR_B})["status"] == (
        "unconfirmed"
    )
    assert figures(cast) == before


def test_hands_count_until_a_paper_result_or_an_award_stands_in_their_place(cast):
    bare = Cast("bare")
    bare.match(result=A_WINS)
    # Side b wins twenty hands, and then loses by a cat.
    match = cast.match(hands=[sevens("a", won=False)] * 20 + CAT_FOR_B)
    assert match["outcome"]["winner"] == "a"
    assert [name for name, *_ in figures(cast)[:2]] == ["Aldona", "Petras"]
    cast.organiser.put(f"matches/{match['id']}/ruling/", {"kind": "award", "side": "a"})
    assert figures(cast) == figures(bare)
    cast.organiser.delete(f"matches/{match['id']}/ruling/")
    cast.organiser.put(f"matches/{match['id']}/result/", A_WINS)
    assert figures(cast) == figures(bare)


def test_forecasts_are_those_of_the_model(cast):
    random, results = Random(1), []
    for day in range(1, 25):
        seats = random.sample(range(5), 4)
        a, b = seats[: random.choice([1, 2])], seats[2:]
        enter(cast, a, b, day)
        results.append(Result(day, *(cast.players[seat] for seat in (a[0], a[-1], *b)), 1))
    publish_all()
    model = rate(Results.of(results))
    ids, belief = model.players, model.belief
    for a, b in (([0, 3], [1, 2]), ([4], [2, 0]), ([1, 3], [2]), ([3], [1])):
        lineup = Lineups.of(np.array([[a[0], a[-1], b[0], b[-1]]]))
        variance = lineup.leads(lineup.leads(belief.covariance).T).item()
        expected = win_chance(lineup.leads(belief.mean).item(), variance)
        assert chance(cast, [ids[i] for i in a], [ids[i] for i in b]) == pytest.approx(expected, abs=2e-6)
    against_newcomer = win_chance(belief.mean[0], belief.covariance[0, 0] + belief.width**2)
    assert chance(cast, ids[:1], cast.players[5:]) == pytest.approx(against_newcomer, abs=2e-6)


def test_bad_forecasts_name_the_fault(cast):
    one, two, three, four = cast.players[:4]
    stranger = Cast("other").players[0]
    for query, code, attr in [
        (f"a={one}", "required", "b"),
        (f"a=%20&b={two}", "blank", "a"),
        (f"a={one},&b={two}", "invalid", "a"),
        (f"a=%00&b={two}", "invalid", "a"),
        (f"a={one},{two},{three}&b={four}", "invalid", "a"),
        (f"a={one},{two}&b={one}", "player_twice", "b.0"),
        (f"a={one}&b={two},{stranger}", "does_not_exist", "b.1"),
        (f"a={uuid4()}&b={two}", "does_not_exist", "a.0"),
    ]:
        assert cast.viewer.refused("GET", f"{cast.path}forecast/?{query}") == (400, code, attr)


# Side a is written 2 + 4 + 1 rams and side b 4, so side a loses by 3.
SHEET = [
    sevens("a1", won=False),
    sevens("a1", 2, knock="knock"),
    sevens("a2", 1, won=False, knock="knock"),
    sevens("b", 1),
    auction("b1"),
    auction("a", margin="no_points"),
    auction("b2", False, "no_points"),
    auction("a1", margin="no_points"),
]


def test_statistics_of_a_player_and_a_pair(cast):
    ona, jonas, aldona, petras, birute, _ = cast.players
    match = cast.match(hands=SHEET, played_at=night(1))
    assert (match["outcome"]["winner"], match["rams"]["a"]) == ("b", 3)
    alone = {"a": [ona], "b": [birute, aldona]}
    cast.match(sides=alone, hands=[sevens("a2"), *CAT_FOR_B], played_at=night(8))
    publish_all()

    player = cast.viewer.get(f"players/{ona}/statistics/")
    assert player["totals"] == {
        "played": 2,
        "won": 1,
        "drawn": 0,
        "lost": 1,
        "winning_run": 1,
        "longest_winning_run": 1,
        "cats_given": 1,
        "cats_taken": 0,
        "declared": 4,
        "declared_won": 3,
        "side_declared": 6,
        "side_declared_won": 4,
        "defended": 5,
        "defended_won": 3,
        "knocks_made": 2,
        "knocks_lost": 1,
        "rams_given": 2,
        "rams_taken": 3,
        "rams_written_for": 6,
        "rams_written_against": 7,
    }
    assert [(row["id"], row["won"], row["lost"]) for row in player["partners"]] == [
        (jonas, 0, 1),
        (None, 1, 0),
    ]
    assert [(row["id"], row["played"]) for row in player["opponents"]] == [
        (aldona, 2),
        (birute, 1),
        (petras, 1),
    ]
    first, last = player["nights"]
    assert (first["date"], first["before"], first["lost"], last["won"]) == ("2026-03-01", 1500, 1, 1)
    assert last["change"] == pytest.approx(last["rating"] - last["before"])
    assert all(last[name] == player["rating"][name] for name in ("rating", "low", "high"))

    pair = cast.viewer.get(f"pairs/{match['pairs']['a']}/statistics/")
    assert (pair["totals"]["played"], pair["totals"]["declared"], pair["totals"]["declared_won"]) == (1, 5, 3)
    assert ([night["date"] for night in pair["nights"]], pair["rated_on"]) == (["2026-03-01"], "2026-03-08")
    assert pair["rating"] in ratings(cast, "pairs")
    assert cast.viewer.get(f"players/{petras}/statistics/")["totals"]["declared"] == 1


def test_a_player_who_has_not_played(cast):
    cast.match(result=A_WINS)
    publish_all()
    answer = cast.viewer.get(f"players/{cast.players[5]}/statistics/")
    assert (answer["rating"], answer["nights"], answer["totals"]["played"]) == (None, [], 0)


def test_a_night_ends_at_five_on_the_clubs_clock(cast):
    for hour in (2, 3):
        cast.match(result=A_WINS, played_at=night(2, hour))

    def dates():
        publish_all()
        return [
            night["date"] for night in cast.viewer.get(f"players/{cast.players[0]}/statistics/")["nights"]
        ]

    assert dates() == ["2026-03-01", "2026-03-02"]
    cast.organiser.patch(cast.path, {"time_zone": "Europe/London"})
    assert dates() == ["2026-03-01"]


def test_records(cast):
    long = cast.match(hands=SHEET, played_at=night(1))
    cast.match(hands=CAT_FOR_B, played_at=night(2))
    enter(cast, [0], [4], 3)
    cast.organiser.patch(f"pairs/{long['pairs']['a']}/", {"name": "Špicas"})
    publish_all()
    records = {row["kind"]: row for row in cast.viewer.get(f"{cast.path}records/")["results"]}
    held = {
        kind: (row["value"], [holder["name"] for holder in row["holders"]]) for kind, row in records.items()
    }
    best_night = max(
        night["change"]
        for id in cast.players
        for night in cast.viewer.get(f"players/{id}/statistics/")["nights"]
    )
    assert held.pop("best_night")[0] == best_night
    the_match = ["Ona & Jonas – Aldona & Petras"]
    assert held == {
        "most_matches": (3, ["Ona"]),
        "most_wins": (2, ["Ona"]),
        "longest_winning_run": (2, ["Ona"]),
        "most_knocks_won": (1, ["Jonas", "Ona"]),
        "most_cats_given": (1, ["Jonas", "Ona"]),
        "most_cats_taken": (1, ["Aldona", "Petras"]),
        "pair_most_wins": (1, ["Aldona & Petras", "Špicas"]),
        "pair_longest_winning_run": (1, ["Aldona & Petras", "Špicas"]),
        "most_rams_left": (3, the_match),
        "most_rams_in_a_hand": (4, the_match),
        "longest_match": (8, the_match),
    }
    assert records["longest_match"]["holders"][0] | {"name": ""} == (
        {"type": "match", "id": long["id"], "name": "", "date": "2026-03-01"}
    )


def test_the_best_declarer_needs_fifty_hands(cast):
    cast.match(
        hands=[*[sevens("a1")] * 40, *[sevens("a1", won=False)] * 10, *[sevens("b1")] * 49, *CAT_FOR_B]
    )
    publish_all()
    (record,) = (
        row for row in cast.viewer.get(f"{cast.path}records/")["results"] if "declarer" in row["kind"]
    )
    assert (record["value"], record["holders"][0]["name"]) == (80, "Ona")


def test_verify_names_a_tampered_table(cast):
    cast.match(hands=SHEET)
    publish_all()
    assert list(verify_tables()) == []
    Publication.objects.filter(revision__topic="ratings", name="players").update(rows="{}")
    (fault,) = verify_tables()
    assert "ratings of club" in fault


def test_queries_do_not_grow_with_the_matches(cast):
    def queries():
        Revision.objects.update(rests_until=None)
        with CaptureQueriesContext(connection) as captured:
            publish("ratings", cast.club.id)
            cast.viewer.get(f"players/{cast.players[0]}/statistics/")
        assert not any("enteredhand" in query["sql"] for query in captured)
        return len(captured)

    cast.match(hands=SHEET)
    ratings(cast)
    cast.match(hands=SHEET)
    few = queries()
    for day in range(1, 6):
        enter(cast, [0, day], [day % 5 + 1], day)
    assert queries() == few


@pytest.mark.once
def test_the_web_process_starts_without_numpy(tmp_path):
    check = (
        "import sys, django.urls; django.urls.resolve('/api/v1/me/'); "
        "assert not {'numpy', 'scipy'} & set(sys.modules)"
    )
    site = Site(tmp_path)
    site.run("shell", "--no-imports", "-c", check)
