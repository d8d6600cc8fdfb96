"""What an organiser does to a drawn round."""

import pytest
from django.core.management import call_command

from games.models import Match
from games.operations.tables import add_table
from players.changes import SYSTEM
from tests.cast import Api, publish_all, sevens
from tests.leagues.nights import Night


def swap(night, *keys):
    return night.api.post(f"rounds/{night.rounds[-1]['id']}/swap-entrants/", {"entrants": keys}, 200)


def refused_swap(night, *keys):
    return night.api.refused("POST", f"rounds/{night.rounds[-1]['id']}/swap-entrants/", {"entrants": keys})[
        :2
    ]


def places(round, field):
    """Every pair or player of the round, in the order of seats and then byes."""
    sides = [match[field][side] for match in round["matches"] for side in "ab"]
    return [key for side in sides for key in (side if field == "sides" else [side])] + round["byes"]


@pytest.mark.parametrize(
    ("format", "size", "i", "j"),
    [
        *(("swiss", 5, i, j) for i, j in [(0, 3), (0, 1), (4, 2)]),
        *(("mixer", 9, i, j) for i, j in [(0, 1), (1, 2), (1, 6), (3, 8)]),
        ("mixer", 7, 4, 0),
    ],
)
def test_two_entrants_change_places(cast, format, size, i, j):
    night, field = Night(cast, format, size), "sides" if format == "mixer" else "pairs"
    expected = places(night.draw(), field)
    round = swap(night, expected[i], expected[j])
    expected[i], expected[j] = expected[j], expected[i]
    assert places(round, field) == expected
    for match in round["matches"]:
        for side, pair in match["pairs"].items():
            players = night.api.get(f"pairs/{pair}/")["players"] if pair else match["sides"][side][:1]
            assert sorted(players) == sorted(match["sides"][side])
    table = night.table("players" if format == "mixer" else "pairs")
    assert [key for key, row in table.items() if row["byes"]] == round["byes"]
    call_command("verify")


def test_a_late_arrival_takes_the_place_of_one_who_has_gone(cast):
    night = Night(cast)
    gone = night.draw()["matches"][0]["pairs"]["a"]
    late = night.arrive()
    match = swap(night, late["id"], gone)["matches"][0]
    assert (match["pairs"]["a"], match["names"]["a"]) == (late["pair"], ["Player 004a", "Player 004b"])
    assert "mended" in [row["action"] for row in night.api.get(f"matches/{match['id']}/history/")["results"]]
    assert refused_swap(night, gone, night.arrive()["id"]) == (400, "invalid")


def test_a_substitute_moves_with_the_pair_and_the_pair_keeps_the_points(cast):
    night = Night(cast)
    one, other = night.draw()["matches"]
    sides = one["sides"] | {"a": [one["sides"]["a"][0], cast.players[0]]}
    night.api.patch(f"matches/{one['id']}/", {"sides": sides})
    moved = swap(night, one["pairs"]["a"], other["pairs"]["b"])["matches"][1]
    assert (moved["sides"]["b"], moved["pairs"]["b"]) == (sides["a"], one["pairs"]["a"])
    night.api.put(f"matches/{moved['id']}/result/", {"winner": "b"})
    assert night.table()[one["pairs"]["a"]]["points"] == 2
    players = night.table("players")
    assert (players[cast.players[0]]["points"], players[one["sides"]["a"][1]]["points"]) == (2, 0)


def test_swaps_that_are_refused_change_nothing(cast):
    night = Night(cast, size=6)
    begun, locked, free = (match for match in night.draw()["matches"])
    night.api.post(f"matches/{begun['id']}/hands/", sevens())
    night.api.patch(f"matches/{locked['id']}/", {"locked": True})
    before, pair = night.reread(), free["pairs"]["a"]
    assert refused_swap(night, pair, begun["pairs"]["a"]) == (409, "match_begun")
    assert refused_swap(night, pair, locked["pairs"]["a"]) == (409, "locked")
    assert refused_swap(night, pair, pair) == (400, "invalid")
    assert refused_swap(night, pair, night.newcomer(9)) == (400, "invalid")
    assert night.reread() == before


def test_a_swap_never_seats_a_player_twice(cast):
    night = Night(cast)
    one, other = night.draw()["matches"]
    night.leave(night.keys.index(one["pairs"]["a"]))
    pair = night.api.post(f"{cast.path}pairs/", {"players": [one["sides"]["a"][0], cast.players[0]]})["id"]
    night.api.post(f"{night.path}entrants/", {"pair": pair})
    assert refused_swap(night, pair, other["pairs"]["a"]) == (409, "player_twice")
    assert swap(night, pair, one["pairs"]["a"])["matches"][0]["pairs"]["a"] == pair


def test_two_matches_change_tables_with_their_hands(cast):
    table = str(add_table(SYSTEM, cast.club, "Only")[0].id)
    night = Night(cast)
    round = night.draw()
    ids, path = [match["id"] for match in round["matches"]], f"rounds/{round['id']}/swap-tables/"
    night.api.post(f"matches/{ids[0]}/hands/", sevens())
    matches = night.api.post(path, {"matches": ids}, 200)["matches"]
    assert [(match["table"], len(match["hands"])) for match in matches] == [(None, 1), (table, 0)]
    assert night.api.refused("POST", path, {"matches": [ids[0], cast.match()["id"]]})[:2] == (400, "invalid")


def test_taking_a_draw_back_unlocks_what_it_locked_and_takes_back_the_bye(cast):
    night = Night(cast, size=5)
    kept = night.draw()["matches"][0]
    night.play()
    night.api.patch(f"matches/{kept['id']}/", {"locked": True})
    table = night.table()
    second = night.draw()
    assert night.table() != table
    assert night.api.refused("DELETE", f"rounds/{night.rounds[0]['id']}/")[1] == "round_followed"
    night.api.delete(f"rounds/{second['id']}/", 204)
    night.rounds.pop()
    assert [match["locked"] for match in night.reread()["matches"]] == [True, False]
    assert (night.table(), Match.objects.count()) == (table, 2)
    assert night.draw()["number"] == 2


@pytest.mark.parametrize(
    "entries",
    [
        [("POST", "hands", sevens())],
        [("PUT", "result", {"winner": "a"})],
        [("PUT", "ruling", {"kind": "forfeit", "side": "a"})],
        [("POST", "hands", sevens()), ("PUT", "ruling", {"kind": "void"})],
    ],
)
def test_a_draw_stands_once_anything_is_entered(cast, entries):
    night = Night(cast)
    round = night.draw()
    for method, path, body in entries:
        assert (
            night.api.request(method, f"matches/{round['matches'][1]['id']}/{path}/", body).status_code < 300
        )
    assert night.api.refused("DELETE", f"rounds/{round['id']}/")[:2] == (409, "round_begun")
    assert night.api.refused("DELETE", night.path)[:2] == (409, "round_begun")
    assert len(night.reread()["matches"]) == 2


def test_calling_time_lets_each_table_finish_its_hand_and_end(cast):
    night = Night(cast)
    done, playing = night.draw()["matches"]
    night.play([done])
    phone, path, round = Api(playing["key"]), f"matches/{playing['id']}/", f"rounds/{night.rounds[0]['id']}/"
    tag = phone.request("GET", path)["ETag"]
    for called in (True, False, True):
        matches = night.api.patch(round, {"time_called": called})["matches"]
        assert [match["time_called"] for match in matches] == [False, called]
    assert phone.request("GET", path, **{"If-None-Match": tag}).status_code == 200
    last = phone.post(f"{path}hands/", sevens())["hands"][-1]["id"]
    assert phone.put(f"{path}end/", {"after": last})["status"] == "finished"


def test_locking_a_round(cast):
    night = Night(cast)
    round = night.draw()
    hands = f"matches/{round['matches'][0]['id']}/hands/"
    assert night.api.patch(f"rounds/{round['id']}/", {"locked": True})["locked"]
    assert night.api.refused("POST", hands, sevens())[1] == "locked"
    assert night.api.refused("DELETE", f"rounds/{round['id']}/")[1] == "locked"
    assert not night.api.patch(f"rounds/{round['id']}/", {"locked": False})["locked"]
    night.api.post(hands, sevens())
    history = night.api.get(hands.replace("hands", "history"))["results"]
    assert {"locked", "unlocked"} < {row["action"] for row in history}


def test_a_postponed_round_moves_the_matches_that_have_not_begun(cast):
    night, first, later = Night(cast, "round_robin"), "2026-10-02T16:00:00Z", "2026-10-09T16:00:00Z"
    round = night.draw(starts_at=first)
    night.play(round["matches"][:1])
    moved = night.api.patch(f"rounds/{round['id']}/", {"starts_at": later})
    assert [moved["starts_at"], *(match["played_at"] for match in moved["matches"])] == [later, first, later]
    publish_all()
    call_command("verify")
