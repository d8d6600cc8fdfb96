"""What a table's key can do about slips: the last result, an empty match, seats, rules and guests."""

from uuid import uuid4

import pytest

from avinas_club.api.referee import RECORD_EXAMPLE
from games.models import Match
from tests.cast import CAT_FOR_B, PASSED, sevens


def start(cast, status=201, **more):
    return cast.phone.post(f"{cast.path}matches/", {"sides": cast.sides, **more}, status)


def test_the_last_result_can_be_corrected_until_the_next_match_has_a_hand(cast):
    first = cast.match(table=cast.table.id, hands=CAT_FOR_B)
    path, table = f"matches/{first['id']}/", f"tables/{cast.table.id}/"
    second = start(cast)["id"]
    shown = cast.phone.get(table)
    assert (shown["match"], shown["last_result"]) == (second, first["id"])
    assert shown["recent_matches"] == [second, first["id"]]
    cast.phone.delete(f"{path}hands/{first['hands'][1]['id']}/")
    assert cast.phone.get(table)["match"] == first["id"]
    cast.phone.post(f"{path}hands/", CAT_FOR_B[0])
    cast.phone.post(f"matches/{second}/hands/", PASSED)
    assert cast.phone.refused("PATCH", path, {"dealer": "b1"})[:2] == (403, "key_expired")
    assert cast.phone.get(table)["last_result"] is None


def test_only_an_empty_friendly_is_taken_back(cast):
    cast.phone.delete(f"matches/{start(cast)['id']}/", 204)
    assert not Match.objects.exists()
    path = f"matches/{start(cast, after=None)['id']}/"
    [hand] = cast.phone.post(f"{path}hands/", PASSED)["hands"]
    cast.phone.delete(f"{path}hands/{hand['id']}/")
    for begun in (path, f"matches/{cast.match(result={'winner': 'a'})['id']}/"):
        assert cast.organiser.refused("DELETE", begun)[:2] == (409, "match_begun")


@pytest.mark.parametrize(
    ("a", "b", "declarers"),
    [
        ([2, 3], [1, 0], ["b2", "a2", "b"]),
        ([0, 2], [1, 3], ["a1", "b2", "a"]),
        ([3, 1], [2, 4], ["b2", "a1", "a"]),
    ],
)
def test_hands_follow_the_names_when_asked_to(cast, a, b, declarers):
    match = cast.match(table=cast.table.id, hands=[sevens("a1"), sevens("b2"), sevens("a")])
    path, sides = (
        f"matches/{match['id']}/",
        {"a": [cast.players[n] for n in a], "b": [cast.players[n] for n in b]},
    )
    for body in [{"sides": sides, "hands_follow": "names"}] * 2 + [{"sides": cast.sides}]:
        assert [hand["declarer"] for hand in cast.phone.patch(path, body)["hands"]] == declarers


def test_cards_do_not_leave_their_seats(cast):
    match = cast.match(dealer=RECORD_EXAMPLE["dealer"], hands=[{"record": RECORD_EXAMPLE}])
    body = {"sides": {"a": cast.sides["b"], "b": cast.sides["a"]}, "hands_follow": "names"}
    assert cast.organiser.refused("PATCH", f"matches/{match['id']}/", body)[:2] == (409, "has_record")


def test_a_hand_entered_for_other_seats_is_refused(cast):
    path = f"matches/{start(cast)['id']}/hands/"
    swapped = {"a": cast.sides["b"], "b": cast.sides["a"]}
    assert cast.phone.refused("POST", path, sevens(sides=swapped))[:2] == (409, "hand_conflict")
    cast.phone.post(path, sevens(sides=cast.sides))


def test_a_table_may_use_rules_that_the_club_had_and_no_others(cast):
    shown = cast.phone.get(f"tables/{cast.table.id}/")
    cast.organiser.patch(cast.path, {"rules": {"target_marks": 6}})
    start(cast, 403, rules=shown["rules"])
    start(cast, 403, rules=shown["rules"] | {"target_marks": 1}, rules_seal=shown["rules_seal"])
    assert start(cast, rules=shown["rules"], rules_seal=shown["rules_seal"])["rules"]["target_marks"] == 12


def test_a_guest_is_made_with_the_match_or_not_at_all(cast):
    rasa, ieva = ({"id": str(uuid4()), "name": name} for name in ("Rasa", "Ieva"))
    body = {"id": uuid4(), "sides": {"a": cast.players[:1], "b": [rasa["id"]]}, "guests": [rasa, ieva]}

    def guests():
        return set(cast.club.players.filter(guest=True).values_list("name", flat=True))

    start(cast, 400, **body, dealer="b2")
    assert guests() == set()
    for status in (201, 200):
        assert start(cast, status, **body)["names"]["b"] == ["Rasa"]
    assert guests() == {"Rasa"}
    mend = {"sides": {"a": [ieva["id"]], "b": [rasa["id"]]}, "guests": [rasa, ieva]}
    assert cast.phone.patch(f"matches/{body['id']}/", mend)["names"] == {"a": ["Ieva"], "b": ["Rasa"]}
