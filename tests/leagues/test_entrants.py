from uuid import uuid4

import pytest

from leagues.operations import entrants
from tests.cast import Cast
from tests.leagues.nights import Night


def test_entering_again_changes_nothing(cast):
    night = Night(cast, size=0)
    path, body = f"{night.path}entrants/", {"id": str(uuid4()), "pair": night.newcomer(0)}
    entrant = night.api.post(path, body)
    assert (entrant["id"], entrant["name"], entrant["active"]) == (body["id"], "Pair 000", True)
    night.api.patch(f"entrants/{entrant['id']}/", {"active": False})
    for again in (body, {"pair": body["pair"]}):
        assert night.api.post(path, again, 200) == entrant | {"active": False}
    assert night.api.refused("POST", path, body | {"pair": night.newcomer(1)})[1] == "id_reused"


def test_entrants_of_the_wrong_kind_or_club(cast):
    pairs, mixer, stranger = Night(cast, size=1), Night(cast, "mixer", 1), Night(Cast("other"), size=1)
    for night, body, expected in [
        (pairs, {"player": mixer.keys[0]}, ("invalid", "player")),
        (mixer, {"pair": pairs.keys[0]}, ("invalid", "pair")),
        (mixer, {}, ("required", "player")),
        (pairs, {"pair": stranger.keys[0]}, ("does_not_exist", "pair")),
    ]:
        assert night.api.refused("POST", f"{night.path}entrants/", body) == (400, *expected)
    assert (
        pairs.api.refused("PUT", f"{pairs.path}attendance/", {"present": stranger.keys})[1]
        == "does_not_exist"
    )
    assert pairs.api.refused("PATCH", pairs.path, {"format": "mixer"}) == (409, "in_use", "format")


def test_a_player_is_in_one_active_pair_at_most(cast):
    old, new = (
        cast.organiser.post(f"{cast.path}pairs/", {"players": [cast.players[0], partner]})["id"]
        for partner in cast.players[1:3]
    )
    night = Night(cast, keys=[old])
    error = night.api.post(f"{night.path}entrants/", {"pair": new}, 409)["errors"][0]
    assert (error["code"], error["detail"]) == (
        "player_entered",
        "Ona is already in another pair of this event.",
    )
    assert (
        night.api.refused("PUT", f"{night.path}attendance/", {"present": [old, new]})[1] == "player_entered"
    )
    night.leave(0)
    night.api.post(f"{night.path}entrants/", {"pair": new})
    assert (
        night.api.refused("PATCH", f"entrants/{night.entrant(0)['id']}/", {"active": True})[1]
        == "player_entered"
    )


@pytest.mark.parametrize("format", ["swiss", "mixer"])
def test_ticking_off_keeps_those_who_were_drawn_and_forgets_the_rest(cast, format):
    night = Night(cast, format, 5)
    night.draw()
    mistake = night.arrive()
    for index in range(5):
        assert night.api.refused("DELETE", f"entrants/{night.entrant(index)['id']}/")[1] == "in_use"

    def tick(keys):
        listed = night.api.put(f"{night.path}attendance/", {"present": keys})["results"]
        return [entrant["active"] for entrant in listed]

    assert tick([*night.keys[1:3], night.newcomer(6)]) == [False, True, True, False, False, True]
    assert night.api.refused("GET", f"entrants/{mistake['id']}/")[0] == 404
    assert tick(night.keys[:5]) == [True] * 5
    assert tick([]) == [False] * 5


def test_an_event_has_a_limit(cast, monkeypatch):
    night = Night(cast, "mixer", 2)
    monkeypatch.setattr(entrants, "MAX_ENTRANTS", 2)
    assert night.api.refused("POST", f"{night.path}entrants/", {"player": cast.players[0]})[1] == "event_full"


def test_a_merge_that_leaves_a_player_in_two_pairs_holds_the_draw_until_one_leaves(cast):
    night = Night(cast, size=3)
    one, other = (night.api.get(f"pairs/{pair}/")["players"][0] for pair in night.keys[:2])
    night.api.patch(night.path, {"closed": True})
    night.api.post(f"players/{other}/merge/", {"into": one}, 200)
    night.api.patch(night.path, {"closed": False})
    assert night.refusal() == (409, "player_entered")
    night.leave(0)
    assert len(night.draw()["matches"]) == 1


def test_a_mixer_goes_on_after_two_of_its_players_prove_to_be_one(cast):
    night = Night(cast, "mixer", 9)
    round = night.draw()
    night.play()
    night.api.post(f"players/{round['byes'][0]}/merge/", {"into": round["matches"][0]["sides"]["a"][0]}, 200)
    assert (len(night.draw()["matches"]), night.rounds[1]["byes"]) == (2, [])
    assert max(row["points"] for row in night.table("players").values()) == 4
