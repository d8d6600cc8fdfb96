import html
import re
from uuid import uuid4

import pytest
from django.test import Client

from players.models import Club
from tests.avinas_club.pages.public.hall import Hall
from tests.cast import Api, Cast, sevens


@pytest.fixture
def cast(db):
    return Cast()


def new_link(cast, **fields):
    return cast.organiser.post(f"{cast.path}viewing-links/", {"name": "Wall", **fields})


def test_it_opens_every_page_just_as_anyone_would_see_it_and_no_more(cast, client):
    hall, link = Hall(cast), new_link(cast)
    hall.hand(hall.draw()[0], sevens())
    opened = client.get(link["url"])
    assert (opened["Location"], opened["Referrer-Policy"]) == ("/c/club/", "strict-origin")
    assert client.get(f"{link['url']}projector/?seconds=5")["Location"] == "/c/club/projector/?seconds=5"
    pages = [page for page in hall.pages() if "/embed/" not in page]
    assert {client.get(page).status_code for page in pages} == {200}
    assert not any(link["key"] in client.get(page).text for page in pages)
    assert "those with a viewing link can see it" in client.get("/c/club/").text
    assert client.get("/api/v1/clubs/club/standings/?format=csv").status_code == 200
    assert client.get("/c/club/manage/")["Location"].startswith("/sign-in/")
    assert Client().get("/c/club/").status_code == 302
    client.cookies["viewing-other"] = link["key"]
    assert client.get(f"/c/{Cast('other').club.slug}/").status_code == 302
    cast.organiser.delete(f"viewing-links/{link['id']}/", 204)
    assert (client.get("/c/club/").status_code, client.get(link["url"]).status_code) == (302, 404)


def test_as_a_bearer_it_reads_what_anyone_could_in_a_public_club(cast):
    match = cast.match(hands=[sevens()], rules={"stake_fixed": "1.00"})
    paths = [cast.path, f"matches/{match['id']}/", f"{cast.path}matches/"]
    with_the_key = [Api(new_link(cast)["key"]).get(path) for path in paths]
    Club.objects.update(public=True)
    assert [cast.anyone.get(path) for path in paths] == [
        with_the_key[0] | {"public": True},
        *with_the_key[1:],
    ]


def test_someone_signed_in_to_another_club_can_use_it(cast):
    browser = Cast("other").browser()
    assert browser.get("/c/club/").status_code == 404
    assert browser.get(new_link(cast)["url"], follow=True).status_code == 200


def test_a_revoked_key_does_not_come_back_with_its_id(cast):
    first = new_link(cast, id=uuid4())
    cast.organiser.delete(f"viewing-links/{first['id']}/", 204)
    new_link(cast, id=first["id"])
    assert Api(first["key"]).refused("GET", cast.path)[0] == 401


def test_the_embedded_table_of_a_private_club_takes_it_and_no_other_key(cast, client):
    Hall(cast).play()
    link = new_link(cast)
    code = html.unescape(cast.browser().get("/c/club/manage/embed/").text)
    address = html.unescape(re.search(r'<iframe src="([^"]+)', code)[1])
    page = client.get(address)
    assert (page.status_code, page.cookies, f'key={link["key"]}"' in page.text) == (200, {}, True)
    assert client.get(address.replace(link["key"], cast.viewer.bearer)).status_code == 404
    whole_table = html.unescape(re.search(r'href="(/v/[^"]+)', page.text)[1])
    assert "/seasons/" in client.get(whole_table, follow=True).redirect_chain[-1][0]
