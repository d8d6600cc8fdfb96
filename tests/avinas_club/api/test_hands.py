"""The table under "Entering a hand" in docs/api.md, row by row, and corrections."""

from uuid import uuid4

import pytest

from games.keys import key_of
from games.models import Match
from tests.cast import CAT_FOR_B, PASSED, Api, auction, sevens


def new(hand, **place):
    return {**hand, "id": str(uuid4()), **place}


def ids(match):
    return [hand["id"] for hand in match["hands"]]


class AtTable:
    def __init__(self, cast):
        self.cast, self.phone = cast, cast.phone
        self.path = f"matches/{cast.match(table=cast.table.id)['id']}/"
        self.hands = f"{self.path}hands/"

    def enter(self, hand, status=201):
        return self.phone.post(self.hands, hand, status)

    def enter_all(self, *hands):
        return ids([self.enter(hand) for hand in hands][-1])

    def refused(self, hand):
        return self.phone.refused("POST", self.hands, hand)[:2]


@pytest.fixture
def table(cast):
    return AtTable(cast)


def test_a_retry_changes_nothing_whatever_became_of_the_hand(table):
    hand = new(sevens(), after=None)
    first = table.enter(hand)
    assert table.enter({**hand, "knock": "none"}, 200) == first
    corrected = table.phone.put(f"{table.hands}{hand['id']}/", sevens("b", 3))
    assert table.enter(hand, 200) == corrected
    table.phone.delete(f"{table.hands}{hand['id']}/")
    table.cast.organiser.patch(table.path, {"locked": True})
    assert table.enter(hand, 200)["hands"] == []


def test_an_id_with_other_content_or_from_another_match_is_refused(table):
    hand = new(sevens())
    table.enter(hand)
    assert table.refused({**hand, "sevens": 2}) == (409, "id_reused")
    elsewhere = table.cast.match(hands=[PASSED])
    assert table.cast.scorer.refused("POST", f"matches/{elsewhere['id']}/hands/", hand)[:2] == (
        409,
        "id_reused",
    )
    table.cast.organiser.patch(table.path, {"locked": True})
    assert table.refused({**PASSED, "id": ids(elsewhere)[0]}) == (409, "id_reused")


def test_a_locked_match_takes_no_change_from_anyone(table):
    [hand] = table.enter_all(sevens())
    organiser = table.cast.organiser
    locked = organiser.patch(table.path, {"locked": True})
    for method, path, body in [
        ("POST", "hands/", PASSED),
        ("PUT", f"hands/{hand}/", PASSED),
        ("DELETE", f"hands/{hand}/", None),
        ("PATCH", "", {"dealer": "b1"}),
        ("PUT", "result/", {"winner": "a"}),
        ("PUT", "ruling/", {"kind": "void"}),
        ("DELETE", "ruling/", None),
        ("PUT", "end/", {"after": hand}),
        ("POST", "confirm/", {"side": "a", "winner": "a"}),
        ("POST", "dispute/", {"side": "a", "winner": "a"}),
    ]:
        assert organiser.refused(method, table.path + path, body)[:2] == (409, "locked"), path
    assert organiser.get(table.path) == locked
    organiser.patch(table.path, {"locked": False})
    table.enter(PASSED)


def test_a_second_phone_with_the_same_hand_is_told_so(table):
    first = new(sevens("a1", 2), after=None)
    second = new({"kind": "sevens", "declarer": "a", "sevens": 2, "declarer_points": 80}, after=None)
    table.enter(first)
    for _ in range(2):
        answer = table.enter(second, 200)
        assert (answer["duplicate_of"], ids(answer)) == (first["id"], [first["id"]])
    assert len(table.enter(new(PASSED, after=second["id"]))["hands"]) == 2
    assert table.phone.put(f"{table.hands}{second['id']}/", sevens("b"))["hands"][0]["declarer"] == "b"


def test_a_second_phone_with_the_last_hand_is_told_so_too(table):
    first, last = table.enter_all(*CAT_FOR_B)
    assert table.enter(new(CAT_FOR_B[1], after=first), 200)["duplicate_of"] == last
    assert table.refused(new(PASSED, after=last)) == (409, "match_over")


@pytest.mark.parametrize(
    "other", [sevens("a", 1), sevens("b", 1, False), auction("a", margin="under_31"), PASSED]
)
def test_phones_that_disagree_on_kind_declarers_or_penalty_clash(table, other):
    table.enter(new(sevens("a", 2), after=None))
    assert table.refused(new(other, after=None)) == (409, "hand_conflict")


def test_an_unknown_place_is_a_conflict(table):
    elsewhere = ids(table.cast.match(hands=[PASSED]))[0]
    for place in ("after", "before"):
        assert table.refused(new(PASSED, **{place: elsewhere})) == (409, "hand_conflict")
    assert table.refused(new(PASSED, after=None, before=elsewhere))[0] == 400


def test_a_removed_hand_keeps_its_place_but_follows_nothing(table):
    first, second = table.enter_all(sevens(), auction())
    assert ids(table.phone.delete(f"{table.hands}{second}/")) == [first]
    assert ids(table.phone.delete(f"{table.hands}{second}/")) == [first]
    assert table.phone.refused("PUT", f"{table.hands}{second}/", PASSED)[:2] == (409, "hand_conflict")
    again, forgotten = new(auction(), after=first), new(PASSED, before=second)
    table.enter(again)
    assert table.refused(new(PASSED, after=second)) == (409, "hand_conflict")
    assert ids(table.enter(forgotten)) == [first, forgotten["id"], again["id"]]


def test_inserting_renumbers_and_moves_the_deal_and_is_not_doubled(table):
    first, second = table.enter_all(sevens(), sevens())
    forgotten = new(sevens(), before=second)
    match = table.enter(forgotten)
    assert ids(match) == [first, forgotten["id"], second]
    assert [(hand["number"], hand["dealer"]) for hand in match["hands"]] == [(1, "a1"), (2, "b1"), (3, "a2")]
    assert table.enter(new(sevens(), before=second), 200)["duplicate_of"] == forgotten["id"]
    assert len(table.enter(new(PASSED, before=second))["hands"]) == 4


def test_a_correction_may_end_the_match_earlier_or_reopen_it(table):
    first, _, _ = table.enter_all(auction(), CAT_FOR_B[0], sevens("b"))
    ended = table.phone.put(f"{table.hands}{first}/", CAT_FOR_B[0])
    assert (ended["status"], ended["rams"]["a"]) == ("finished", 0)
    assert [hand["counted"] for hand in ended["hands"]] == [True, True, False]
    reopened = table.phone.delete(f"{table.hands}{first}/")
    assert (reopened["status"], reopened["rams"]["a"], reopened["outcome"]) == ("playing", 1, None)


def test_a_correction_of_a_hand_that_has_changed_since_is_a_conflict(table):
    path = f"{table.hands}{table.enter_all(sevens())[0]}/"
    corrected = table.phone.put(path, sevens(count=2, version=1))
    assert corrected["hands"][0]["version"] == 2
    assert table.phone.put(path, sevens(count=2, version=1)) == corrected
    assert table.phone.refused("PUT", path, sevens(count=3, version=1))[:2] == (409, "hand_conflict")
    assert table.phone.refused("PUT", f"{table.hands}{uuid4()}/", PASSED)[0] == 404


def test_history_names_who_changed_what_and_no_player(table):
    [hand] = table.enter_all(sevens())
    Api(key_of(Match.objects.get())).put(f"{table.hands}{hand}/", sevens(count=2))
    table.cast.scorer.delete(f"{table.hands}{hand}/")
    history = table.cast.viewer.get(f"{table.path}history/")["results"]
    assert [(change["action"], change["actor"]) for change in history] == [
        ("created", "token:organiser"),
        ("hand_entered", "table:Table 1"),
        ("hand_corrected", "match:link"),
        ("hand_removed", "token:scorer"),
    ]
    assert (history[2]["before"]["sevens"], history[2]["after"]["sevens"], history[3]["after"]) == (
        1,
        2,
        None,
    )
    assert history[0]["after"]["sides"] == table.cast.sides
    assert "Ona" not in str(history)


def test_a_match_holds_500_hands(cast):
    match = cast.match(hands=[PASSED] * 500)
    refusal = cast.scorer.post(f"matches/{match['id']}/hands/", PASSED, 409)["errors"][0]
    assert (refusal["code"], "500" in refusal["detail"]) == ("too_many_hands", True)


def test_a_table_closed_before_its_answers_came_still_learns_what_was_stored(cast):
    match_id = str(uuid4())
    guest = f"{cast.path}players/", new({"name": "Guest"})
    start = f"{cast.path}matches/", {"id": match_id, "sides": cast.sides, "after": None}
    hand = f"matches/{match_id}/hands/", new(sevens(), after=None)
    for request in (guest, start, hand):
        cast.phone.post(*request)
    cast.organiser.patch(f"tables/{cast.table.id}/", {"open": False})
    for path, body in (guest, start, hand):
        cast.phone.post(path, body, 200)
        assert cast.phone.refused("POST", path, new(body))[:2] == (403, "table_closed")
    assert ids(cast.phone.get(f"matches/{match_id}/")) == [hand[1]["id"]]


def test_a_correction_may_repeat_the_id_of_its_hand_but_not_change_it(table):
    hand = new(sevens())
    table.enter(hand)
    path = f"{table.hands}{hand['id']}/"
    assert table.phone.put(path, {**hand, "sevens": 3})["rams"] == {"a": 0, "b": 3}
    assert table.phone.refused("PUT", path, new(hand)) == (400, "invalid", "id")


def test_an_id_in_capitals_serves_in_an_address_as_it_does_in_a_body(cast):
    match_id, hand_id = str(uuid4()).upper(), str(uuid4()).upper()
    cast.match(id=match_id)
    hands = f"matches/{match_id}/hands/"
    assert ids(cast.scorer.post(hands, sevens(id=hand_id))) == [hand_id.lower()]
    assert cast.scorer.put(f"{hands}{hand_id}/", sevens("b", 2))["rams"] == {"a": 2, "b": 0}
    assert cast.viewer.refused("DELETE", f"{hands}{hand_id}/")[0] == 403
    assert cast.scorer.refused("GET", f"matches/{match_id}/nothing/")[:2] == (404, "not_found")
