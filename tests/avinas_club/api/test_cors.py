import pytest
from django.test import Client

from tests.cast import Cast

SITE = {"Origin": "https://club.example"}
STANDINGS = "/api/v1/clubs/club/standings/"


def cors_headers(response):
    return {name: value for name, value in response.items() if name.startswith("Access-Control")}


@pytest.fixture
def cast(db):
    return Cast(public=True)


def test_another_site_may_read_a_public_table_and_its_etag(cast):
    first = Client().get(STANDINGS, headers=SITE)
    again = Client().get(STANDINGS, headers={**SITE, "If-None-Match": first["ETag"]})
    assert (first.status_code, again.status_code) == (200, 304)
    for response in (first, again):
        assert response["Access-Control-Allow-Origin"] == "*"
        assert "ETag" in response["Access-Control-Expose-Headers"]
        assert "Access-Control-Allow-Credentials" not in response


def test_a_preflight_allows_a_conditional_read_but_no_token(cast, django_assert_num_queries):
    with django_assert_num_queries(0):
        response = Client().options(STANDINGS, headers={**SITE, "Access-Control-Request-Method": "GET"})
    assert response.status_code == 204
    assert response["Access-Control-Allow-Methods"] == "GET, HEAD"
    assert "If-None-Match" in response["Access-Control-Allow-Headers"]
    assert "Authorization" not in response["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in response


def test_writes_pages_and_answers_to_members_are_not_shared(cast):
    players = "/api/v1/clubs/club/players/"
    responses = [
        Client().options(players, headers={**SITE, "Access-Control-Request-Method": "POST"}),
        Client().post(players, {"name": "Ona"}, "application/json", headers=SITE),
        Client().get("/rules/", headers=SITE),
        cast.viewer.request("GET", "clubs/club/standings/", **SITE),
        cast.browser("viewer").get(STANDINGS, headers=SITE),
    ]
    assert [cors_headers(response) for response in responses] == [{}] * 5


def test_a_private_club_stays_private_and_the_refusal_can_be_read(db):
    Cast()
    response = Client().get(STANDINGS, headers=SITE)
    assert (response.status_code, response["Access-Control-Allow-Origin"]) == (401, "*")
