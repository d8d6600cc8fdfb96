from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.models import EnteredHand, HistoryEntry, Match
from players.models import Pair, Player
from scoring.hands import HAND_FIELDS
from tests.cast import PASSED, Api, Cast, auction, sevens

BAD_HANDS = [
    (sevens(count=True), "sevens"),
    (sevens(count="2"), "sevens"),
    (sevens(count=1.5), "sevens"),
    (sevens(count=5), "sevens"),
    (sevens(count=10**30), "sevens"),
    (sevens(count=None), "sevens"),
    (sevens(won="yes"), "won"),
    (sevens(won=1), "won"),
    (sevens(["a"]), "declarer"),
    (sevens("a\0"), "declarer"),
    (sevens(knocked=True), "knocked"),
    (sevens(margin="normal"), "margin"),
    (sevens(declarer_points=60), "won"),
    (sevens(declarer_points=119), "declarer_points"),
    (sevens(declarer_points=70, defender_points=40), "defender_points"),
    (sevens(knock="knock", declarer_points=118), "declarer_points"),
    ({"kind": "sevens", "declarer": "a", "sevens": 1, "knock": "knock", "declarer_points": 120}, "won"),
    (auction(knock="none"), "knock"),
    (auction(bid=9), "bid"),
    (auction(defender_points=30), "margin"),
    (auction(declarer_points=100, defender_points=31), "defender_points"),
    (auction(false_bid=True), "won"),
    ({"kind": "auction", "declarer": "a", "declarer_points": 61}, "margin"),
    ({"kind": "passed", "declarer": "a"}, "declarer"),
    ({}, "kind"),
]


def stored():
    return [model.objects.count() for model in (Match, EnteredHand, HistoryEntry, Player, Pair)]


@pytest.mark.parametrize(("hand", "field"), BAD_HANDS, ids=str)
def test_a_bad_hand_is_named_wherever_it_is_sent(cast, hand, field):
    match = cast.match(hands=[PASSED])
    before, hands = stored(), f"matches/{match['id']}/hands/"
    sides = {"a": cast.players[4:6], "b": cast.players[0:2]}
    for method, path, body, attr in [
        ("POST", "score/", {"hands": [PASSED, hand]}, f"hands.1.{field}"),
        ("POST", f"{cast.path}matches/", {"sides": sides, "hands": [PASSED, hand]}, f"hands.1.{field}"),
        ("POST", hands, hand, field),
        ("PUT", f"{hands}{match['hands'][0]['id']}/", hand, field),
    ]:
        status, _, named = cast.scorer.refused(method, path, body)
        assert (status, named) == (400, attr)
    assert stored() == before


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b'{"hands": [', 400, "parse_error"),
        (b"\xff\xfe\x00\xd8", 400, "parse_error"),
        (b"[" * 100_000, 400, "parse_error"),
        (b'{"hands": NaN}', 400, "parse_error"),
        (b'{"hands": ' + b"1" * 9000 + b"}", 400, "parse_error"),
        (b'{"hands": ' + b"[" * 500 + b"]" * 500 + b"}", 400, "invalid"),
        (b'{"\\ud800": 1}', 400, "unknown_field"),
        (b"null", 400, "invalid"),
        (b"[]", 400, "invalid"),
        (b"", 400, "required"),
        ({"hands": [PASSED] * 501}, 400, "max_length"),
        (b" " * (1024 * 1024 + 1), 413, "too_large"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bodies_that_are_no_request(body, status, code):
    assert Api().refused("POST", "score/", body)[:2] == (status, code)


def test_errors_have_one_shape_and_follow_the_language(db):
    api = Api(**{"Accept-Language": "lt"})
    assert api.post("score/", {"hands": [sevens(count="2")]}, 400) == {
        "type": "validation_error",
        "errors": [
            {"code": "invalid", "detail": "Čia turi būti sveikasis skaičius.", "attr": "hands.0.sevens"}
        ],
    }
    assert api.get("nowhere/", 404) == {
        "type": "client_error",
        "errors": [{"code": "not_found", "detail": "Šiuo adresu nieko nerasta.", "attr": None}],
    }
    assert api.refused("GET", "score/")[:2] == (405, "method_not_allowed")
    assert api.client.post("/api/v1/score/", {"hands": ""}).status_code == 415
    assert "slash" in Api().post("score", {}, 404)["errors"][0]["detail"]


def test_a_message_about_bounds_follows_each_requests_language():
    for language, detail in (("en", "This must be at most 4."), ("lt", "Didžiausia galima reikšmė – 4.")):
        refusal = Api(**{"Accept-Language": language}).post("score/", {"hands": [sevens(count=5)]}, 400)
        assert refusal["errors"][0]["detail"] == detail


@pytest.mark.parametrize("name", ["", "  ", "\u200b", "a\0b", "a\x1bb", "\ud800", "x" * 101, 7, None])
def test_bad_names(cast, name):
    for things in ("players", "tables"):
        assert cast.organiser.refused("POST", f"{cast.path}{things}/", {"name": name})[::2] == (400, "name")


def test_matches_that_cannot_be(cast):
    ona, jonas, aldona, petras, *_ = cast.players
    other = Cast("other")
    stranger, table = other.players[0], other.table.id
    two = {"a": [ona], "b": [aldona]}
    before = stored()
    for fields, code, attr in [
        ({"sides": {"a": [ona, jonas], "b": [aldona, ona]}}, "player_twice", "sides.b.1"),
        ({"sides": {"a": [ona, stranger], "b": [aldona, petras]}}, "does_not_exist", "sides.a.1"),
        ({"sides": {"a": [ona, jonas, petras], "b": [aldona]}}, "max_length", "sides.a"),
        ({"sides": {"a": [], "b": [aldona]}}, "min_length", "sides.a"),
        ({"sides": {"a": [5], "b": [aldona]}}, "invalid", "sides.a.0"),
        ({"table": table}, "does_not_exist", "table"),
        ({"season": uuid4()}, "does_not_exist", "season"),
        ({"sides": two, "dealer": "a2"}, "no_such_seat", "dealer"),
        ({"sides": two, "hands": [sevens("b2")]}, "no_such_seat", "hands.0.declarer"),
        (
            {"sides": {**cast.sides, "a": [ona]}, "hands": [auction("a2")]},
            "dummy_declares",
            "hands.0.declarer",
        ),
        ({"played_at": "2026-03-14T19:00:00"}, "invalid", "played_at"),
        ({"played_at": "0001-01-01T00:00:00+05:00"}, "invalid", "played_at"),
        ({"rules": {"stake_fixed": 1}}, "invalid", "rules.stake_fixed"),
        ({"rules": {"stake_fixed": "-1.00"}}, "invalid", "rules.stake_fixed"),
        ({"rules": {"pack": "32"}}, "invalid_choice", "rules.pack"),
        ({"rules": {"target_marks": 61}}, "max_value", "rules.target_marks"),
        ({"hands": [PASSED], "result": {"winner": "a"}}, "invalid", "result"),
        ({"result": {}}, "required", "result.winner"),
        (
            {"result": {"marks": {"a": 12, "b": 3}, "rams": {"a": 1, "b": 1}}},
            "impossible_totals",
            "result.rams",
        ),
        (
            {"result": {"marks": {"a": 12, "b": 12}, "rams": {"a": 0, "b": 0}}},
            "impossible_totals",
            "result.marks",
        ),
        (
            {"result": {"marks": {"a": 5, "b": 3}, "rams": {"a": 0, "b": 0}}},
            "impossible_totals",
            "result.marks",
        ),
    ]:
        body = {"sides": cast.sides, **fields}
        assert cast.scorer.refused("POST", f"{cast.path}matches/", body) == (400, code, attr), fields
    assert stored() == before


@pytest.mark.parametrize(
    "query",
    [
        "player=1",
        "status=lost",
        "since=soon",
        "until=9999-12-31",
        "page_size=501",
        "page_size=²",
        "cursor=abc",
    ],
)
def test_bad_filters(cast, query):
    assert cast.viewer.refused("GET", f"{cast.path}matches/?{query}")[::2] == (400, query.split("=")[0])


WORDS = st.sampled_from(["sevens", "auction", "passed", "a", "b2", "knock", "normal", "S"])
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 130)
    | st.floats(allow_nan=False, allow_infinity=False)
    | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=200)
@given(
    st.sampled_from([sevens(), auction(), PASSED]),
    st.dictionaries(st.sampled_from(HAND_FIELDS), JSON, max_size=2),
)
def test_any_mangled_hand_is_scored_or_refused(hand, damage):
    assert Api().request("POST", "score/", {"hands": [hand | damage]}).status_code in (200, 400)
