from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.utils import timezone

from games.models import EnteredHand, Match
from games.verification import verify_matches
from players.changes import last_change
from tests.cast import CAT_FOR_B, Api, sevens

W, X, Y, Z = (sevens("a", count) for count in (1, 2, 3, 4))


def named(*hands, **more):
    return [{**hand, "id": str(uuid4()), **more} for hand in hands]


def counts(match):
    return [hand.get("sevens") for hand in match["hands"]]


class Sheets:
    def __init__(self, cast, *hands):
        self.phone, self.match = cast.phone, cast.match(table=cast.table.id, hands=list(hands))
        self.ids = [hand["id"] for hand in self.match["hands"]]
        self.path = f"matches/{self.match['id']}/"
        self.route = f"{self.path}reconcile/"

    def ask(self, hands, **more):
        return self.phone.post(self.route, {"after": None, "hands": hands, **more}, 200)

    def carry_out(self, hands, **more):
        return self.ask(hands, version=self.ask(hands, **more)["version"], **more)

    def refused(self, hands, **more):
        return self.phone.refused("POST", self.route, {"after": None, "hands": hands, **more})


def test_a_preview_stores_nothing_and_is_what_is_carried_out(cast):
    sheets, sent = Sheets(cast, X, Y, Z), named(W, X, Y, Z)
    number = last_change(cast.club.id)
    preview = sheets.ask(sent)
    stored = [None, *sheets.ids]
    assert preview["lines"] == [{"stored": id, "sent": h["id"]} for id, h in zip(stored, sent, strict=True)]
    assert (preview["sheet"]["rams"], preview["sheet"]["outcome"]) == ({"a": 0, "b": 10}, None)
    assert (EnteredHand.objects.count(), last_change(cast.club.id)) == (3, number)
    match = sheets.ask(sent, version=preview["version"])
    assert [hand["id"] for hand in match["hands"]] == [sent[0]["id"], *sheets.ids]
    assert (match["rams"], last_change(cast.club.id)) == (preview["sheet"]["rams"], number + 1)
    # A duplicate's id names the stored hand from now on, and may be repeated by itself.
    again = cast.phone.post(f"{sheets.path}hands/", sent[3] | {"after": sent[2]["id"]}, 200)
    assert again["duplicate_of"] == sheets.ids[2]


def test_it_may_be_repeated_but_not_carried_out_on_a_changed_match(cast):
    sheets, sent = Sheets(cast, X), named(W, X, age=60)
    version = sheets.ask(sent)["version"]
    cast.phone.post(f"{sheets.path}hands/", Y)
    assert sheets.refused(sent, version=version)[:2] == (409, "hand_conflict")
    sheets.ask(sent, version=version + 1)
    later = cast.phone.delete(f"{sheets.path}hands/{sent[0]['id']}/")
    assert sheets.ask([hand | {"age": 99.5} for hand in sent], version=version + 1) == later
    assert sheets.refused([sent[0] | Z], version=version + 1)[:2] == (409, "id_reused")


@pytest.mark.parametrize(("age", "expected"), [({}, [1, 3, 4, 2]), ({"age": 600}, [1, 2, 3, 4])])
def test_the_earlier_hand_goes_first(cast, age, expected):
    sheets = Sheets(cast, W, Y, Z)
    assert counts(sheets.carry_out(named(X, **age), after=sheets.ids[0])) == expected


def test_a_hand_that_arrived_late_counts_from_its_tap(cast):
    sheets = Sheets(cast)
    cast.phone.post(f"{sheets.path}hands/", W | {"age": 900})
    assert counts(sheets.carry_out(named(X, age=600))) == [1, 2]


def test_a_persons_choices_and_their_history(cast):
    sheets, sent = Sheets(cast, X, Y), named(X, Z)
    choices = {"separate": [sent[0]["id"]], "remove": [sheets.ids[1]]}
    match = sheets.carry_out(sent, **choices)
    assert counts(match) == [2, 2, 4]
    assert sheets.ask(sent, version=1, **choices) == match
    history = cast.organiser.get(f"{sheets.path}history/")["results"]
    assert [row["action"] for row in history[1:]] == ["hand_removed", "hand_entered", "hand_entered"]
    assert list(verify_matches()) == []


def test_a_hand_taken_for_a_duplicate_can_still_be_called_separate(cast):
    sheets, [hand] = Sheets(cast, X), named(X)
    assert cast.phone.post(f"{sheets.path}hands/", hand | {"after": None}, 200)["duplicate_of"]
    assert sheets.ask([hand])["lines"] == [{"stored": sheets.ids[0], "sent": hand["id"]}]
    match = sheets.carry_out([hand], separate=[hand["id"]])
    assert [each["id"] for each in match["hands"]] == [sheets.ids[0], hand["id"]]


@pytest.mark.parametrize(("end", "refusal"), [("next", (403, "key_expired")), ("lock", (409, "locked"))])
def test_for_48_hours_a_table_may_still_mark_duplicates(cast, end, refusal):
    sheets = Sheets(cast, *CAT_FOR_B)
    if end == "next":
        cast.match(table=cast.table.id, hands=[W])
    else:
        cast.organiser.patch(sheets.path, {"locked": True})
    more = named(W, *CAT_FOR_B)
    version = sheets.ask(more)["version"]
    assert sheets.refused(more, version=version)[:2] == refusal
    cast.organiser.patch(f"tables/{cast.table.id}/", {"open": False})
    match = sheets.carry_out(named(*CAT_FOR_B))
    assert (match["version"], match["status"], len(match["hands"])) == (version, "finished", 2)
    then = timezone.now() - timedelta(hours=49)
    Match.objects.filter(pk=match["id"]).update(ended_at=then, changed_at=then)
    assert sheets.refused(more)[:2] == (403, "key_expired")


def test_a_closed_table_is_refused(cast):
    sheets = Sheets(cast, X)
    cast.organiser.patch(f"tables/{cast.table.id}/", {"open": False})
    assert sheets.refused(named(X))[:2] == sheets.refused(named(X), version=1)[:2] == (403, "table_closed")


def test_bad_input_is_named_and_stores_nothing(cast):
    sheets, [hand], nothing = Sheets(cast, X), named(W), str(uuid4())
    elsewhere = cast.match(hands=[W])["hands"][0]["id"]
    for hands, more, expected in [
        ([W], {}, (400, "required", "hands.0.id")),
        ([hand, hand], {}, (400, "invalid", "hands.1.id")),
        *(([hand | {"age": age}], {}, (400, "invalid", "hands.0.age")) for age in (-1, "1", True, 1e99)),
        ([hand | {"declarer_points": 119}], {}, (400, "impossible_points", "hands.0.declarer_points")),
        ([hand], {"separate": [nothing]}, (400, "does_not_exist", "separate.0")),
        ([hand], {"remove": [elsewhere]}, (400, "does_not_exist", "remove.0")),
        ([hand], {"after": nothing}, (409, "hand_conflict", None)),
        ([hand | {"id": elsewhere}], {}, (409, "id_reused", None)),
        (named(*[W] * 500), {}, (409, "too_many_hands", None)),
    ]:
        assert sheets.refused(hands, version=1, **more) == expected
    assert EnteredHand.objects.count() == 2


@pytest.mark.postgres
def test_copies_sent_at_once_are_carried_out_once(cast, transactional_db):
    sheets = Sheets(cast, X)
    body = {"after": None, "hands": named(W, X, Y), "version": 1}

    def send(_):
        try:
            return counts(Api(cast.phone.bearer).post(sheets.route, body, 200))
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(send, range(8))) == [[1, 2, 3]] * 8
