"""Signing in, the account, and the pages that set a club up."""

import re
from uuid import uuid4

import pytest
import segno
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from games import keys
from games.operations.tables import add_numbered_tables
from players.changes import SYSTEM
from players.models import Role, User
from players.operations.clubs import change_club
from players.operations.links import invite
from players.operations.people import add_pair
from players.operations.tokens import issue_club_token, issue_user_token
from players.queries import roster
from scoring.rules import STANDARD_RULES
from tests.avinas_club.pages.organiser.setup.visits import CLUB, NEW, account, can_sign_in
from tests.cast import PASSWORD, Api, Cast

pytestmark = pytest.mark.django_db
MANAGE = "/c/club/manage/"
FOR_SCORERS = ["", "players/", "pairs/"]
LISTS = [*FOR_SCORERS, "settings/", "tables/", "tables/cards/", "people/", "tokens/"]
SETTINGS = CLUB | STANDARD_RULES.as_dict() | {"hand_limit": ""}


def things_of(cast):
    """The pages and the buttons that name something of this club."""
    member = cast.club.memberships.create(user=User.objects.create_user(uuid4().hex), role="viewer")
    pair = add_pair(
        SYSTEM, cast.club, [player.id for player in roster(cast.club)[:2]] if cast.players else []
    )[0]
    table, person = f"tables/{cast.table.id}/", f"people/{member.id}/"
    link = f"people/links/{invite(cast.club, 'viewer').id}/"
    token = issue_club_token(cast.club, Role.VIEWER)[0]
    pages = [f"players/{cast.players[0]}/", f"pairs/{pair.id}/", table, f"{table}card/", person]
    buttons = [f"{table}replace/", f"{person}password/", f"{person}remove/"]
    return pages, buttons, [f"{link}cancel/", f"tokens/{token.id}/revoke/"]


def test_every_page_and_button_asks_for_its_role(cast):
    pages, buttons, revokers = things_of(cast)
    pages, buttons = LISTS + pages, [*buttons, *revokers, "tables/open/", "tables/close/"]
    refused = [(Client(), 302), (Cast("other").browser(), 404), (cast.browser("viewer"), 403)]
    scorer, organiser = cast.browser("scorer"), cast.browser()
    for path in pages + buttons:
        for client, status in refused if path in FOR_SCORERS else [*refused, (scorer, 403)]:
            response = client.post(MANAGE + path)
            assert response.status_code == status, path
            assert status != 302 or response.url.startswith("/sign-in/")
    assert {organiser.get(MANAGE + path).status_code for path in pages} == {200}
    assert {scorer.get(MANAGE + path).status_code for path in FOR_SCORERS} == {200}
    assert {organiser.get(MANAGE + path).status_code for path in buttons} == {405}
    assert {organiser.post(MANAGE + path).status_code for path in buttons} == {302}


def test_another_clubs_ids_reach_nothing(cast):
    other, organiser = Cast("other"), cast.browser()
    pages, buttons, revokers = things_of(other)
    assert {organiser.post(MANAGE + path).status_code for path in pages + buttons} == {404}
    for path in revokers:
        organiser.post(MANAGE + path)
    assert (other.club.tokens.count(), other.club.links.count()) == (1, 1)
    response = organiser.post(f"{MANAGE}pairs/", {"first": cast.players[0], "second": other.players[0]})
    assert list(response.context["form"].errors) == ["second"]


def test_a_scorers_hub_offers_only_what_a_scorer_may_open(cast):
    offered = re.findall(
        r'class="card" href="/c/club/manage/(\w+)/"', cast.browser("scorer").get(MANAGE).text
    )
    assert offered == ["events", "matches", "players", "pairs"]


def test_lists_cost_the_same_queries_however_long(cast):
    organiser = cast.browser()

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            assert organiser.get(path).status_code == 200
        return len(captured)

    paths = ["/", "/account/", *(MANAGE + path for path in LISTS)]
    things_of(cast)
    few = [queries(path) for path in paths]
    add_numbered_tables(SYSTEM, cast.club, 6, uuid4())
    cast.add_players(*(f"Guest {number}" for number in range(120)))
    for number, player in enumerate(roster(cast.club)[10:15]):
        things_of(cast)
        add_pair(SYSTEM, cast.club, [player.id, roster(cast.club)[0].id])
        Cast(f"c{number}", public=True).club.memberships.create(
            user=User.objects.get(username="club-organiser"), role="viewer"
        )
    assert [queries(path) for path in paths] == few
    assert len(organiser.get(f"{MANAGE}players/?page=2").context["page"]) == 26


def test_odd_searches_and_pages_are_harmless(cast):
    organiser = cast.browser()
    cast.add_players("<b>Ona</b>")
    for path in ("/", f"{MANAGE}players/", f"{MANAGE}pairs/"):
        for query in (
            "search=%00%25",
            "page=-1",
            "page=" + "9" * 30,
            "search=" + "a+" * 3000,
            "search=<b>Ona",
        ):
            response = organiser.get(f"{path}?{query}")
            assert response.status_code == 200
            assert "<b>Ona" not in response.text


def test_the_first_page_lists_public_clubs_and_your_own(client, cast):
    Cast("zalia", public=True)
    assert "/c/zalia/" in client.get("/?search=ŽAL").text
    assert "/c/club/" not in client.get("/").text
    assert MANAGE in cast.browser("scorer").get("/").text


@pytest.mark.parametrize(
    ("then", "lands"),
    [
        ("", MANAGE),
        ("/account/", "/account/"),
        ("//example.com/", MANAGE),
        ("/%0Aa", MANAGE),
        ("https:x", MANAGE),
    ],
)
def test_signing_in_forgives_capitals_and_stays_on_this_site(client, cast, then, lands):
    cast.user()
    assert (
        client.post(f"/sign-in/?next={then}", {"username": "Club-organiser ", "password": PASSWORD}).url
        == lands
    )
    client.post("/sign-out/")
    assert client.get("/account/").status_code == 302


def test_a_wrong_name_and_a_wrong_password_look_alike(client, cast):
    cast.user()
    for name in ("club-organiser", "nobody"):
        response = client.post("/sign-in/", {"username": name, "password": "wrong"})
        assert response.context["form"].errors == {"__all__": ["The name or the password is wrong."]}


def test_changing_a_password_needs_the_present_one_and_keeps_this_browser(cast):
    browser = cast.browser()
    assert browser.post("/account/password/", account() | {"present": "wrong"}).status_code == 400
    assert (
        browser.post("/account/password/", account(password="12345678") | {"present": PASSWORD}).status_code
        == 400
    )
    assert browser.post("/account/password/", account() | {"present": PASSWORD}).status_code == 302
    assert browser.get("/account/").status_code == 200
    assert can_sign_in("club-organiser", NEW)


@pytest.mark.parametrize(("page", "role"), [("/account/", "organiser"), (f"{MANAGE}tokens/", "scorer")])
def test_a_token_is_shown_once_and_can_be_revoked(cast, page, role):
    browser = cast.browser()
    response = browser.post(page, {"name": "Scoreboard", "role": "scorer"})
    assert "no-store" in response["Cache-Control"]
    app = Api(re.search(r"avt_[\w-]+", response.text)[0])
    assert app.get("me/")["clubs"][0]["role"] == role
    listing = browser.get(page).text
    assert app.bearer not in listing
    browser.post(re.search(r'action="(\S+/revoke/)"', listing)[1])
    app.get("me/", status=401)


def test_one_user_cannot_revoke_anothers_token(cast):
    token, secret = issue_user_token(cast.user("scorer"))
    cast.browser().post(f"/account/tokens/{token.id}/revoke/")
    Api(secret).get("me/")


def test_settings_reach_new_matches_only(cast):
    organiser, earlier = cast.browser(), cast.match()
    changes = {
        "public": "on",
        "require_confirmation": "on",
        "target_marks": 6,
        "stake_fixed": "1,5",
        "pack": 36,
    }
    assert organiser.post(f"{MANAGE}settings/", SETTINGS | changes | {"stake_per_ram": ""}).status_code == 302
    rules = STANDARD_RULES.as_dict() | {"target_marks": 6, "stake_fixed": "1.50", "pack": 36}
    expected = CLUB | {"slug": "club", "public": True, "require_confirmation": True, "rules": rules}
    assert cast.organiser.get(cast.path) == expected
    assert cast.match()["rules"] == rules
    assert cast.organiser.get(f"matches/{earlier['id']}/")["rules"]["target_marks"] == 12
    for field, value in {
        "target_marks": 0,
        "stake_fixed": "NaN",
        "stake_per_ram": "0.001",
        "pack": 52,
    }.items():
        response = organiser.post(f"{MANAGE}settings/", SETTINGS | {field: value})
        assert list(response.context["form"].errors) == [field]


def test_many_players_are_added_at_once_and_never_by_accident_twice(cast):
    scorer = cast.browser("scorer")

    def add(names, **more):
        return scorer.post(f"{MANAGE}players/", {"names": names, **more}, follow=True).text

    assert "3 players were added" in add("Ona\r\n\r\n Žibutė\tK. \nJonas\nona")
    assert "not added again: Jonas" in add("Jonas")
    for _ in range(2):
        add("Jonas", namesakes="on", csrfmiddlewaretoken="a" * 64)
    refused = add("Petras\n\n" + "x" * 101)
    assert "Line 3: A name may have at most 100" in refused
    assert "Petras" in refused
    assert "at most 500 names" in add("a\n" * 501)
    assert [player.name for player in roster(cast.club)] == ["Jonas", "Jonas", "Ona", "Žibutė K."]
    assert [p.name for p in scorer.get(f"{MANAGE}players/?search=ZIBUTE").context["page"]] == ["Žibutė K."]


def test_players_and_pairs_are_renamed_and_found(cast):
    organiser, (ona, jonas, aldona, *_) = cast.browser(), cast.players

    def pair(first, second, name=""):
        return organiser.post(
            f"{MANAGE}pairs/", {"first": first, "second": second, "name": name}, follow=True
        )

    def found(search):
        return [row.label for row in organiser.get(f"{MANAGE}pairs/", {"search": search}).context["page"]]

    named = pair(ona, jonas, "Ąžuolai").context["page"][0]
    assert "already a pair: Ąžuolai" in pair(jonas, ona).text
    assert pair(ona, ona).status_code == 400
    pair(aldona, jonas)
    assert (found("azuol"), found("jonas"), found("ald")) == (
        ["Ąžuolai"],
        ["Ąžuolai", "Aldona & Jonas"],
        ["Aldona & Jonas"],
    )
    organiser.post(f"{MANAGE}pairs/{named.id}/", {"name": ""})
    organiser.post(f"{MANAGE}players/{ona}/", {"name": "Onutė"})
    assert found("onute") == ["Jonas & Onutė"]


def test_tables_are_numbered_on_in_the_clubs_language(cast):
    organiser = cast.browser()
    for _ in range(2):
        organiser.post(f"{MANAGE}tables/", {"count": 2, "csrfmiddlewaretoken": "a" * 64})
    organiser.post(f"{MANAGE}tables/{cast.club.tables.get(name='Table 2').id}/", {"name": "Table 7"})
    change_club(SYSTEM, cast.club, language="lt")
    organiser.post(f"{MANAGE}tables/?lang=en", {"count": 1})
    tables = cast.organiser.get(f"{cast.path}tables/")["results"]
    assert [(t["name"], t["open"]) for t in tables] == [
        ("Table 1", True),
        ("Table 7", False),
        ("Stalas 8", True),
    ]
    organiser.post(f"{MANAGE}tables/close/")
    assert not cast.club.tables.filter(open=True).exists()


def test_a_card_carries_the_key_and_the_code_until_it_is_replaced(cast, settings):
    organiser, phone, table = cast.browser(), cast.phone, cast.table
    assert (
        "works only on this computer" in organiser.get(f"{MANAGE}tables/cards/", HTTP_HOST="localhost").text
    )
    settings.PUBLIC_URL = "https://avinas.example"
    drawn = segno.make_qr(f"https://avinas.example{keys.path_of(table)}", error="m").svg_inline()
    marks = [re.search(r' d="([^"]+)"', drawn)[1], keys.code_of(table)]
    page = organiser.get(f"{MANAGE}tables/cards/").text
    assert all(part in page for part in [*marks, "avinas.example/code", "Nuskaitykite", "Scan with"])
    assert "works only on this computer" not in page
    page = organiser.post(f"{MANAGE}tables/{table.id}/replace/", follow=True).text
    assert not any(part in page for part in marks)
    phone.get("me/", status=401)
