"""Rates of requests, and guessing. Every test client here shares one address, as a hall does."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from avinas_club.server import background, limits
from common import rates
from games import keys
from games.keys import table_with_code
from players import guessing
from players.models import Guesses, Link
from players.operations.links import invite
from tests.avinas_club.pages.organiser.setup.visits import successes
from tests.cast import PASSWORD, Api

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def clock(settings, monkeypatch):
    """Small limits, and a clock that moves only when a test moves it."""
    settings.THROTTLE, now = True, [1000.0]
    monkeypatch.setattr(rates, "monotonic", lambda: now[0])
    for name in (
        "FOR_A_HOLDER",
        "READS_FROM_AN_ADDRESS",
        "WRITES_FROM_AN_ADDRESS",
        "WRONG_KEYS_FROM_AN_ADDRESS",
    ):
        monkeypatch.setattr(limits, name, (1, 3) if name.startswith("WRONG") else (1, 5))
    return now


def me(client, key):
    return client.get("/api/v1/me/", headers={"Authorization": f"Bearer {key}"})


def sign_in(password, name="club-organiser", address="127.0.0.1", client=None):
    data = {"username": name, "password": password}
    return (client or Client()).post("/sign-in/", data, REMOTE_ADDR=address)


def test_a_token_is_limited_alone_and_told_how_long_to_wait(client, cast, clock):
    assert [me(client, cast.scorer.bearer).status_code for _ in range(6)] == [200] * 5 + [429]
    refused = me(client, f"  {cast.scorer.bearer} ")
    assert (refused.json()["errors"][0]["code"], refused["Retry-After"]) == ("throttled", "1")
    assert me(client, cast.phone.bearer).status_code == 200
    clock[0] += 1
    assert [me(client, cast.scorer.bearer).status_code for _ in range(2)] == [200, 429]


def test_a_good_key_works_from_an_address_that_has_used_up_everything(client, cast):
    assert [me(client, f"avk_wrong{n}").status_code for n in range(4)] == [401] * 3 + [429]
    assert {client.get(path).status_code for path in ("/t/avk_x/", "/m/avm_x/", "/link/avl_x/")} == {429}
    assert [client.get("/sign-in/").status_code for _ in range(6)][-1] == 429
    assert me(client, cast.phone.bearer).status_code == 200
    assert client.get(keys.path_of(cast.table)).status_code == 200
    assert client.get("/healthz").status_code == 200
    assert client.get("/sign-in/", REMOTE_ADDR="192.0.2.9").status_code == 200


def test_invented_tokens_and_cookies_do_not_escape_the_address_but_a_real_session_does(cast):
    browser = cast.browser()
    browser.get("/account/")
    session = browser.cookies["sessionid"].value
    for number in range(5):
        browser.cookies["sessionid"] = f"invented{number}"
        response = browser.get("/?lang=lt", headers={"Authorization": f"Bearer {number}"})
    assert response.status_code == 429
    assert "Per daug užklausų" in response.text
    browser.cookies["sessionid"] = session
    assert browser.get("/account/").status_code == 200


def test_counting_asks_nothing_of_the_database_and_can_be_switched_off(cast, settings):
    def queries():
        client = Client()
        with CaptureQueriesContext(connection) as captured:
            me(client, key)
        return len(captured), [me(client, key).status_code for _ in range(6)][-1]

    key = cast.phone.bearer
    me(Client(), key)
    count, status = queries()
    settings.THROTTLE = False
    assert (status, queries()) == (429, (count, 200))
    assert {sign_in("wrong").status_code for _ in range(12)} == {400}


def test_addresses_are_grouped_by_subscriber_and_memory_is_bounded(monkeypatch):
    assert (
        rates.network_of("2001:db8::1")
        == rates.network_of("2001:db8::ffff")
        != rates.network_of("2001:db8:1::1")
    )
    assert rates.network_of("::ffff:192.0.2.1") == rates.network_of("192.0.2.1") == "192.0.2.1"
    monkeypatch.setattr(rates, "MOST_SOURCES", 10)
    rate = rates.Rate(1, 1)
    assert not any(rate.wait(source) for source in range(100))
    assert len(rate._empty_at) <= 10


def test_wrong_passwords_stop_one_name_on_page_and_api_but_not_the_hall(cast):
    cast.user(), cast.user("scorer")
    own_phone = Client()
    sign_in(PASSWORD, client=own_phone)
    assert {sign_in("wrong", "CLUB-organiser").status_code for _ in range(10)} == {400}
    page = sign_in(PASSWORD)
    assert (page.status_code, "Try again in 15 minutes" in page.text) == (429, True)
    api = Api().request("POST", "auth/token/", {"username": "club-organiser", "password": PASSWORD})
    assert (api.status_code, api.json()["errors"][0]["code"]) == (429, "throttled")
    assert all(800 < int(response["Retry-After"]) <= 900 for response in (page, api))
    assert sign_in(PASSWORD, "club-scorer").status_code == 302
    assert sign_in(PASSWORD, address="192.0.2.9").status_code == 302
    assert sign_in(PASSWORD, client=own_phone).status_code == 302
    Guesses.objects.update(expires_at=timezone.now())
    assert sign_in(PASSWORD).status_code == 302


def test_right_passwords_are_not_counted(cast):
    cast.user()
    assert {sign_in(PASSWORD).status_code for _ in range(12)} == {302}


def test_many_names_or_many_addresses_are_stopped_too(cast, monkeypatch):
    monkeypatch.setattr(guessing, "AT_ONE_ACCOUNT", 3)
    monkeypatch.setattr(guessing, "PASSWORDS_FROM_AN_ADDRESS", 3)
    cast.user(), cast.user("scorer")
    scorers_phone = Client()
    sign_in(PASSWORD, "club-scorer", client=scorers_phone)
    assert [sign_in("wrong", address=f"192.0.2.{n}").status_code for n in range(4)] == [400] * 3 + [429]
    assert [sign_in("wrong", f"name{n}").status_code for n in range(4)] == [400] * 3 + [429]
    assert sign_in("wrong", client=scorers_phone).status_code == 429
    assert sign_in(PASSWORD, "club-scorer", client=scorers_phone).status_code == 302


def test_wrong_codes_stop_the_guesser_but_not_the_next_table_nor_the_card(cast, monkeypatch):
    def enter(code):
        return Client().post("/code/", {"code": code}).status_code

    code = keys.code_of(cast.table)
    elsewhere = "AAAA" if cast.table.code_start != "AAAA" else "BBBB"
    assert [enter(f"{elsewhere}2222{n}") for n in "ABCDEFGHJKL"] == [400] * 10 + [429]
    assert enter(code) == 302
    monkeypatch.setattr("games.keys.CODES_FROM_AN_ADDRESS", 10)
    assert enter(code) == 429
    assert Client().get(keys.path_of(cast.table)).status_code == 200


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_guesses_sent_at_once_are_all_counted(rf):
    assert successes(lambda _: table_with_code(rf.post("/"), "AAAA22222"), range(20)) == 10


def test_the_sweep_clears_only_what_has_expired(cast):
    for role in ("scorer", "viewer"):
        cast.browser(role)
        invite(cast.club, role)
        Guesses.objects.create(source=role, expires_at=timezone.now() + timedelta(minutes=1))
    for model, field in ((Session, "expire_date"), (Link, "expires_at"), (Guesses, "expires_at")):
        model.objects.filter(pk=model.objects.first().pk).update(**{field: timezone.now()})
    background.sweep_expired()
    assert [model.objects.count() for model in (Session, Link, Guesses)] == [1, 1, 1]
