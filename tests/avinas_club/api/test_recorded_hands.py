"""Hands entered into a match card by card, and what corrections do to their records."""

import json
from random import Random
from uuid import uuid4

import pytest

from avinas_club.api.referee import RECORD_EXAMPLE
from games.models import EnteredHand, Match
from games.verification import verify_matches
from scoring.cards import play_match
from tests.cast import PASSED, Cast, auction, sevens
from tests.records.clubs import download, imported
from tests.scoring.cards.tables import EVERY_TABLE_AND_PACK

RECORDED = {"record": RECORD_EXAMPLE}
# The same result by other cards: b1 plays its two trumps the other way round.
OTHER_CARDS = RECORD_EXAMPLE | {
    "plays": [{"AS": "QS", "QS": "AS"}.get(card, card) for card in RECORD_EXAMPLE["plays"]]
}
AT_THIS_TABLE = {"players": {"a": 2, "b": 2}, "rules": {"pack": 32, "auction_stop": "declarers"}}


class Sheet:
    """A match whose first hand is the example's to deal."""

    def __init__(self, cast, **fields):
        self.api = cast.organiser
        self.match = cast.match(**{"dealer": "b2", **fields})
        self.path = f"matches/{self.match['id']}/"
        self.hands = f"{self.path}hands/"
        self.first = f"{self.hands}{self.match['hands'][0]['id']}/" if self.match["hands"] else None

    def kept(self):
        return self.api.get(f"{self.first}record/")

    def last_change(self):
        return self.api.get(f"{self.path}history/")["results"][-1]


@pytest.fixture
def sheet(cast):
    return Sheet(cast, hands=[RECORDED])


def test_a_record_gives_its_result_and_is_kept(cast):
    empty = Sheet(cast)
    match = cast.scorer.post(empty.hands, RECORDED)
    hand = match["hands"][0]
    assert (hand["declarer"], hand["margin"], hand["has_record"]) == ("a1", "no_points", True)
    assert match["marks"] == {"a": 0, "b": 3}
    assert cast.viewer.get(f"{empty.hands}{hand['id']}/record/") == {
        "record": RECORD_EXAMPLE | AT_THIS_TABLE,
        "fits": True,
        **cast.anyone.post("referee/", RECORD_EXAMPLE, 200),
    }
    assert EnteredHand.objects.get().record["version"] == 1


@pytest.mark.parametrize("table", ["four-32", "a-alone-36", "b-alone-32", "two-36"])
def test_a_whole_match_of_records_takes_the_table_and_rules_of_the_match(cast, table):
    seating, rules = EVERY_TABLE_AND_PACK[table]
    played = play_match(Random(1), seating, "b1", rules)
    hands = [{"record": {k: v for k, v in r.as_dict().items() if k not in AT_THIS_TABLE}} for _, r in played]
    sides = {"a": cast.sides["a"][: seating.a], "b": cast.sides["b"][: seating.b]}
    match = cast.match(sides=sides, dealer="b1", rules={"pack": rules.pack}, hands=hands)
    assert match["status"] == "finished"
    for (hand, _), line in zip(played, match["hands"], strict=True):
        assert hand.as_dict().items() <= line.items()
    assert list(verify_matches()) == []


def test_the_matchs_own_custom_says_where_counting_stops(cast):
    record = RECORD_EXAMPLE | {"plays": [*RECORD_EXAMPLE["plays"], "JD", "KC", "KH", "KD"]}
    for stop, points in (("declarers", 95), ("at_61", 81)):
        match = Sheet(cast, rules={"auction_stop": stop}, hands=[{"record": record}]).match
        assert match["hands"][0]["declarer_points"] == points


@pytest.mark.parametrize(
    ("hand", "code", "attr"),
    [
        (
            {"record": RECORD_EXAMPLE | {"dealer": "a2", "calls": ["pass", 7, "pass", "pass"]}},
            "wrong_dealer",
            "record.dealer",
        ),
        ({"record": RECORD_EXAMPLE | {"players": {"a": 1, "b": 2}}}, "wrong_table", "record.players"),
        ({"record": RECORD_EXAMPLE | {"rules": {"pack": 36}}}, "wrong_rules", "record.rules.pack"),
        ({"record": RECORD_EXAMPLE | {"plays": ["QC", "AC"]}}, "revoke", "record.plays.1"),
        ({"record": RECORD_EXAMPLE | {"plays": [1]}}, "invalid", "record.plays.0"),
        ({"record": None}, "null", "record"),
        ({"record": {}}, "required", "record.dealer"),
        (RECORDED | {"won": False}, "not_with_record", "won"),
        ({"won": False}, "required", "kind"),
    ],
)
def test_a_record_that_does_not_fit_is_refused_everywhere_and_stores_nothing(cast, hand, code, attr):
    empty, begun = Sheet(cast), Sheet(cast, hands=[PASSED])
    before = list(EnteredHand.objects.values())
    new = {"sides": cast.sides, "dealer": "a2", "hands": [PASSED, hand]}
    assert cast.scorer.refused("POST", empty.hands, hand) == (400, code, attr)
    assert cast.scorer.refused("POST", begun.hands, hand | {"before": before[0]["id"]}) == (400, code, attr)
    assert cast.scorer.refused("PUT", begun.first, hand) == (400, code, attr)
    assert cast.scorer.refused("POST", f"{cast.path}matches/", new) == (400, code, f"hands.1.{attr}")
    assert (list(EnteredHand.objects.values()), Match.objects.count()) == (before, 2)


def test_an_inserted_record_is_dealt_by_the_dealer_of_its_place(cast):
    begun = Sheet(cast, hands=[PASSED])
    assert begun.api.refused("POST", begun.hands, RECORDED) == (400, "wrong_dealer", "record.dealer")
    match = begun.api.post(begun.hands, RECORDED | {"before": begun.match["hands"][0]["id"]})
    assert [hand["has_record"] for hand in match["hands"]] == [True, False]
    begun.api.get(f"{begun.first}record/", 404)


def test_a_retry_changes_nothing_even_after_the_table_was_mended(cast):
    empty, entry = Sheet(cast), RECORDED | {"id": uuid4(), "after": None}
    empty.api.post(empty.hands, entry)
    assert empty.api.refused("POST", empty.hands, entry | {"record": OTHER_CARDS})[:2] == (409, "id_reused")
    empty.api.patch(empty.path, {"sides": {"a": cast.players[:1], "b": cast.players[2:3]}, "dealer": "a1"})
    assert len(empty.api.post(empty.hands, entry, 200)["hands"]) == 1


def test_a_new_match_with_other_cards_is_not_a_retry(cast):
    new = {"id": uuid4(), "sides": cast.sides, "dealer": "b2", "hands": [RECORDED]}
    cast.scorer.post(f"{cast.path}matches/", new)
    cast.scorer.post(f"{cast.path}matches/", new, 200)
    cast.scorer.post(f"{cast.path}matches/", new | {"hands": [{"record": OTHER_CARDS}]}, 409)


def test_a_record_of_a_hand_that_a_phone_entered_is_a_duplicate_and_can_then_be_put_on_it(cast):
    begun = Sheet(cast, hands=[auction("a", margin="no_points")])
    answer = begun.api.post(begun.hands, RECORDED | {"id": uuid4(), "after": None}, 200)
    assert (answer["duplicate_of"], answer["hands"][0]["has_record"]) == (
        begun.match["hands"][0]["id"],
        False,
    )
    assert begun.api.put(begun.first, RECORDED)["hands"][0]["has_record"]


def test_putting_the_same_record_again_changes_nothing_and_other_cards_are_a_correction(sheet):
    kept = sheet.kept()["record"]
    assert sheet.api.put(sheet.first, {"record": kept})["version"] == sheet.match["version"]
    assert sheet.api.put(sheet.first, {"record": OTHER_CARDS, "version": 1})["hands"][0]["version"] == 2
    assert sheet.kept()["record"]["plays"] == OTHER_CARDS["plays"]
    assert sheet.last_change()["before"]["record"] == kept | {"version": 1}
    assert sheet.api.refused("PUT", sheet.first, RECORDED | {"version": 1})[:2] == (409, "hand_conflict")


@pytest.mark.parametrize(
    ("words", "keeps"),
    [
        (auction("a", margin="no_points"), True),
        (auction("a1", margin="no_points", declarer_points=81, false_bid=False), True),
        (auction("a2", margin="no_points"), False),
        (auction("a1", margin="no_points", declarer_points=70), False),
        (auction("a1", margin="normal"), False),
        ({"kind": "auction", "declarer": "a1", "false_bid": True}, False),
        (PASSED, False),
    ],
)
def test_a_correction_in_words_keeps_the_cards_unless_it_contradicts_them(sheet, words, keeps):
    assert sheet.api.put(sheet.first, words)["hands"][0]["has_record"] is keeps
    sheet.api.get(f"{sheet.first}record/", 200 if keeps else 404)
    assert ("record" in sheet.last_change()["before"]) is not keeps
    assert list(verify_matches()) == []


def test_a_removed_hand_leaves_its_cards_in_the_history(sheet):
    sheet.api.delete(sheet.first)
    sheet.api.get(f"{sheet.first}record/", 404)
    assert sheet.last_change()["before"]["record"]["plays"] == RECORD_EXAMPLE["plays"]


def test_corrections_around_a_record_keep_it_and_say_when_it_no_longer_fits(cast, sheet):
    kept = sheet.kept()
    inserted = sheet.api.post(sheet.hands, sevens() | {"before": sheet.match["hands"][0]["id"]})["hands"][0]
    assert sheet.kept() == kept | {"fits": False}
    sheet.api.put(sheet.first, RECORDED)
    sheet.api.patch(sheet.path, {"dealer": "a2"})
    assert sheet.kept() == kept
    sheet.api.delete(f"{sheet.hands}{inserted['id']}/")
    assert sheet.kept() == kept | {"fits": False}
    sheet.api.patch(sheet.path, {"dealer": "b2", "sides": {"a": cast.players[4:6], "b": cast.players[:2]}})
    assert sheet.kept() == kept
    sheet.api.patch(sheet.path, {"sides": {"a": cast.players[:1], "b": cast.players[2:4]}})
    assert sheet.kept() == kept | {"fits": False}
    assert list(verify_matches()) == []


def test_a_record_is_read_only_through_its_own_match(cast, sheet):
    cast.organiser.get(f"{Sheet(cast).hands}{sheet.match['hands'][0]['id']}/record/", 404)


@pytest.mark.parametrize(
    "damage", [{"version": 2}, {"deal": None}, {"plays": ["QC", "AC"]}, {"rules": {"x": 1}}]
)
def test_a_damaged_record_is_named_by_verify_and_is_no_server_error(sheet, damage):
    EnteredHand.objects.update(record=EnteredHand.objects.get().record | damage)
    sheet.api.get(f"{sheet.first}record/", 400)
    (fault,) = verify_matches()
    assert sheet.match["hands"][0]["id"] in fault
    assert not sheet.api.put(sheet.first, PASSED)["hands"][0]["has_record"]


def test_verify_names_cards_that_give_another_result(sheet):
    EnteredHand.objects.update(
        record=EnteredHand.objects.get().record | {"plays": RECORD_EXAMPLE["plays"][:4]}
    )
    (fault,) = verify_matches()
    assert "give another result" in fault


def test_a_record_goes_through_export_and_import_and_is_checked_on_the_way_in(cast, sheet):
    exported, other = download(cast.organiser, f"{cast.path}export/"), Cast("other")
    altered = json.loads(exported)
    altered["matches"][0]["hands"][0]["record"]["plays"][1] = "AC"
    (error,) = imported(other, json.dumps(altered).encode(), "club.json")["errors"]
    assert (error["column"], "must play a trump" in error["detail"]) == ("matches.0.hands.0.record", True)
    assert imported(other, exported, "club.json")["status"] == "done"
    copy = f"matches/{other.club.matches.get().id}/"
    hand = other.organiser.get(copy)["hands"][0]
    assert other.organiser.get(f"{copy}hands/{hand['id']}/record/") == sheet.kept()
