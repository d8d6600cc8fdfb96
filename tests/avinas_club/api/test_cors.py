import pytest
from django.test import Client

from tests.cast import Api, Cast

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


def test_a_preflight_allows_a_conditional_read_and_a_bearer_but_no_cookie(cast, django_assert_num_queries):
    with django_assert_num_queries(0):
        response = Client().options(STANDINGS, headers={**SITE, "Access-Control-Request-Method": "GET"})
    assert response.status_code == 204
    assert response["Access-Control-Allow-Methods"] == "GET, HEAD"
    assert "If-None-Match" in response["Access-Control-Allow-Headers"]
    assert "Authorization" in response["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in response


def test_writes_pages_and_answers_to_those_who_may_write_are_not_shared(cast):
    players = "/api/v1/clubs/club/players/"
    responses = [
        Client().options(players, headers={**SITE, "Access-Control-Request-Method": "POST"}),
        Client().post(players, {"name": "Ona"}, "application/json", headers=SITE),
        Client().get("/rules/", headers=SITE),
        *(api.request("GET", "clubs/club/standings/", **SITE) for api in (cast.scorer, cast.phone)),
        cast.browser("viewer").get(STANDINGS, headers=SITE),
    ]
    assert [cors_headers(response) for response in responses] == [{}] * 6


def test_a_private_club_stays_private_and_the_refusal_can_be_read(db):
    Cast()
    response = Client().get(STANDINGS, headers=SITE)
    assert (response.status_code, response["Access-Control-Allow-Origin"]) == (401, "*")


def test_another_site_may_read_a_private_club_with_a_viewing_link_or_a_viewers_token(db):
    cast = Cast()
    link = Api(cast.organiser.post(f"{cast.path}viewing-links/", {"name": "Our site"})["key"])
    answers = [
        api.request("GET", "clubs/club/standings/", **SITE) for api in (link, cast.viewer, Api("avv_gone"))
    ]
    assert [(each.status_code, each["Access-Control-Allow-Origin"]) for each in answers] == [
        (200, "*"),
        (200, "*"),
        (401, "*"),
    ]


def test_another_site_may_sign_people_up_with_a_viewing_link(db):
    cast = Cast()
    link = Api(cast.organiser.post(f"{cast.path}viewing-links/", {"name": "Our site"})["key"])
    event = {"name": "Cup", "format": "swiss", "sign_up": {"capacity": 8, "closes_at": None}}
    path = f"events/{cast.organiser.post(f'{cast.path}events/', event)['id']}/sign-ups/"
    asked = Client().options(f"/api/v1/{path}", headers={**SITE, "Access-Control-Request-Method": "POST"})
    assert asked["Access-Control-Allow-Methods"] == "GET, HEAD, POST"
    answer = link.request("POST", path, {"names": ["Ona", "Jonas"]}, **SITE)
    assert (answer.status_code, answer["Access-Control-Allow-Origin"]) == (201, "*")
