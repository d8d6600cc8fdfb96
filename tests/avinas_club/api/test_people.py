from uuid import uuid4

import pytest
from django.test import Client

from games.keys import code_of, table_by_code
from players.models import Token
from tests.cast import PASSWORD, Api, Cast

NAMES = ["Žilvinas", "Yla", "zita", "Česlovas", "Jonas", "Ignas", "Dalia", "Cezaris", "Šarūnas", "Stasys"]


def listed(cast, query=""):
    return [row["name"] for row in cast.viewer.get(f"{cast.path}players/?{query}")["results"]]


def test_players_are_listed_in_the_alphabet_of_the_clubs_language(cast):
    cast.add_players(*NAMES)
    assert " ".join(listed(cast)) == "Česlovas Cezaris Dalia Ignas Jonas Šarūnas Stasys Yla Žilvinas zita"
    cast.organiser.patch(cast.path, {"language": "lt"})
    assert " ".join(listed(cast)) == "Cezaris Česlovas Dalia Ignas Yla Jonas Stasys Šarūnas zita Žilvinas"


def test_search_ignores_case_and_accents_and_takes_wildcards_as_text(cast):
    cast.add_players("Šarūnas Žukas", "Łukasz", "100% Ona")
    assert listed(cast, "search=ZUK+saru") == ["Šarūnas Žukas"]
    assert listed(cast, "search=lukas") == ["Łukasz"]
    assert listed(cast, "search=%25") == ["100% Ona"]


def test_players_may_share_a_name_but_a_retry_adds_nobody(cast):
    path, ona = f"{cast.path}players/", {"id": str(uuid4()), "name": " Ona  E\u0307 "}
    assert cast.scorer.post(path, ona)["name"] == "Ona Ė"
    assert cast.phone.post(path, {"name": "Ona Ė"})["guest"] is True
    cast.organiser.patch(f"players/{ona['id']}/", {"name": "Onutė"})
    assert cast.scorer.post(path, ona, 200)["name"] == "Onutė"
    assert cast.scorer.refused("POST", path, {**ona, "name": "Onutė"})[:2] == (409, "id_reused")
    other = Cast("other")
    assert other.scorer.refused("POST", f"{other.path}players/", ona)[:2] == (409, "id_reused")
    assert listed(cast) == ["Ona Ė", "Onutė"]


def test_two_players_make_one_pair(cast):
    path, (ona, jonas, aldona, *_) = f"{cast.path}pairs/", cast.players
    pair = cast.scorer.post(path, {"id": uuid4(), "players": [ona, jonas]})
    assert (pair["name"], pair["label"]) == ("", "Jonas & Ona")
    assert cast.scorer.post(path, {"players": [jonas, ona]}, 200) == pair
    assert cast.match()["pairs"]["a"] == pair["id"]
    assert cast.scorer.refused("POST", path, {"id": pair["id"], "players": [ona, aldona]})[:2] == (
        409,
        "id_reused",
    )
    assert cast.scorer.refused("POST", path, {"players": [ona, ona]}) == (400, "player_twice", "players.1")
    stranger = Cast("other").players[0]
    assert cast.scorer.refused("POST", path, {"players": [stranger, ona]}) == (
        400,
        "does_not_exist",
        "players.0",
    )


def test_an_app_signs_in_and_its_token_can_be_revoked(cast):
    user = cast.user("scorer")
    assert cast.anyone.refused("POST", "auth/token/", {"username": user.username, "password": "no"})[0] == 401
    secret = cast.anyone.post("auth/token/", {"username": user.username, "password": PASSWORD}, 200)["token"]
    assert secret not in str(list(Token.objects.values()))
    app = Api(secret)
    assert app.get("me/")["clubs"] == [{"slug": "club", "name": "Club", "role": "scorer"}]
    app.delete("auth/token/", 204)
    assert app.request("GET", "me/")["WWW-Authenticate"] == "Bearer"


def test_a_signed_in_browser_reads_freely_and_writes_with_its_csrf_token(cast):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(cast.user())
    path = f"/api/v1/{cast.path}players/"
    assert browser.get(path).status_code == 200
    assert (
        browser.post(path, {"name": "Ona"}, "application/json").json()["errors"][0]["code"] == "csrf_failed"
    )
    browser.cookies["csrftoken"] = token = "x" * 32
    assert (
        browser.post(path, {"name": "Ona"}, "application/json", headers={"X-CSRFToken": token}).status_code
        == 201
    )


@pytest.mark.parametrize("route", ["changes/", "calendar.ics"])
def test_a_browser_that_posts_to_a_feed_is_told_that_it_takes_no_such_method(cast, route):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(cast.user())
    browser.cookies["csrftoken"] = token = "x" * 32
    path, headers = f"/api/v1/{cast.path}{route}", {"X-CSRFToken": token}
    assert browser.post(path, {"name": "Ona"}, "application/json", headers=headers).status_code == 405


def test_a_short_code_finds_its_table_however_it_is_typed_until_it_is_replaced(cast):
    code = code_of(cast.table)
    assert table_by_code(f" {code.lower().replace('-', ' ')} ") == cast.table
    assert table_by_code(code[:-1]) is None
    cast.organiser.post(f"tables/{cast.table.id}/rotate-key/", status=200)
    assert table_by_code(code) is None


def test_bad_club_settings(cast):
    for changes in ({"time_zone": "../etc"}, {"language": "fr"}, {"public": "yes"}, {"slug": "new"}):
        assert cast.organiser.refused("PATCH", cast.path, changes)[::2] == (400, *changes)
