"""The table's page as the server sends it: who gets in, its headers and weight, and the plain forms."""

import gzip
import json
import logging
import re
from datetime import timedelta
from html import unescape
from uuid import uuid4

import pytest
from django.templatetags.static import static
from django.test import Client
from django.utils import timezone, translation

from avinas_club.pages.assets import STATIC_FOLDER
from avinas_club.pages.sheet.words import say
from avinas_club.pages.table.phrases import PHRASES
from common.addresses import HALL_ADDRESS
from games.keys import key_of, path_of
from games.models import Match
from tests.cast import CAT_FOR_B, Cast, sevens

HAND = {"action": "enter", "declarer": "a1", "sevens": "2", "result": "won"}


@pytest.fixture
def match(cast):
    return Match.objects.get(pk=cast.match(table=cast.table.id)["id"])


def given(response):
    return json.loads(re.search(r'id="given"[^>]*>(.*?)</script>', response.text)[1])


def hidden(response):
    """The hidden fields of the page's first form."""
    form = re.search(r"<form.*?</form>", response.text, re.DOTALL)[0]
    return {name: unescape(value) for name, value in re.findall(r'"hidden" name="(\w+)" value="(.*?)"', form)}


def test_a_key_opens_only_its_own_kind_of_page(cast, match, client):
    assert given(client.get(path_of(cast.table)))["opens_with"] == str(match.id)
    assert given(client.get(path_of(match)))["scope"] == f"match:{match.id}"
    for path in (
        f"/m/{key_of(cast.table)}/",
        f"/t/{key_of(match)}/",
        f"/t/{cast.organiser.bearer}/",
        "/t/ž/",
    ):
        response = client.get(path)
        assert (response.status_code, "Ona" in response.text) == (404, False)


def test_links_expire_and_a_table_shows_no_old_match(cast, client):
    match = Match.objects.get(pk=cast.match(table=cast.table.id, hands=CAT_FOR_B)["id"])
    assert given(client.get(path_of(cast.table)))["opens_with"] == str(match.id)
    Match.objects.update(ended_at=timezone.now() - timedelta(hours=1))
    assert given(client.get(path_of(cast.table)))["opens_with"] is None
    Match.objects.update(ended_at=timezone.now() - timedelta(hours=49))
    assert "This link has expired" in client.get(path_of(match)).text
    assert given(client.get(path_of(cast.table)))["matches"] == []


def test_signed_in_scoring_takes_a_scorer_of_the_club_and_a_csrf_token(cast, match, client):
    path = f"/matches/{match.id}/score/"
    assert client.get(path).url.startswith("/sign-in/")
    assert cast.browser("viewer").get(path).status_code == 403
    assert Cast("other").browser().get(path).status_code == 404
    scorer = Client(enforce_csrf_checks=True)
    scorer.force_login(cast.user("scorer"))
    page = scorer.get(path, {"back": "//elsewhere.example/"})
    assert (given(page)["key"], page.context["back"]) == (None, "")
    assert scorer.post(path, HAND | {"id": uuid4()}).status_code == 403
    assert scorer.post(path, HAND | hidden(page)).status_code == 302


def test_a_wrong_code_is_refused(cast, client):
    for code in ("", "K7M-4QD-X2P", "\x00", "Ž" * 9):
        assert client.post("/code/", {"code": code}).status_code == 400


def test_the_policy_is_strict_and_no_key_leaks(cast, match, client):
    response = client.get(path_of(cast.table))
    policy = response["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert set(re.findall(r" ('[^']+'|\S+:\S*|\*)", policy)) == {"'none'", "'self'"}
    assert response["Referrer-Policy"] == "strict-origin"
    assert "private" in response["Cache-Control"]
    assert not re.search(r'(src|href)="(https?:)?//', response.text)


def test_the_log_names_a_failed_page_without_its_key(cast, monkeypatch):
    def fail(request, *arguments):
        raise ValueError(request.path)

    monkeypatch.setattr("avinas_club.pages.table.views.scoring_page", fail)
    console = next(handler for handler in logging.getLogger().handlers if handler.name == "console")
    lines = []
    monkeypatch.setattr(console, "emit", lambda record: lines.append(console.format(record)))
    response = Client(raise_request_exception=False).get(path_of(cast.table))
    assert (response.status_code, "Something went wrong" in response.text) == (500, True)
    assert "/t/avk_" in lines[0]
    assert key_of(cast.table)[4:20] not in "".join(lines)


def test_a_first_load_is_under_100_kb(cast, monkeypatch):
    # In a hall it has one script more.
    monkeypatch.setenv(HALL_ADDRESS, "10.0.0.5")
    cast.add_players(*(f"Žaidėjas {uuid4()}" for _ in range(100)))
    cast.match(table=cast.table.id, hands=[sevens("ab"[n % 2], 1 + n % 4) for n in range(40)])
    client = Client(headers={"Accept-Encoding": "gzip"})
    files = given(Client().get(path_of(cast.table)))["offline_files"]
    responses = [client.get(path) for path in [path_of(cast.table), *files, static("js/moving.js")]]
    assert {response.status_code for response in responses} == {200}
    assert (
        sum(len(b"".join(response)) + len(response.serialize_headers()) for response in responses) < 100_000
    )


def test_only_a_signed_in_organiser_is_offered_the_correction_of_a_locked_match(cast, client):
    played = cast.match(table=cast.table.id, hands=[sevens()])
    cast.organiser.patch(f"matches/{played['id']}/", {"locked": True})
    asked = f"?hand={played['hands'][0]['id']}"
    pages = (
        cast.browser().get(f"/matches/{played['id']}/score/{asked}"),
        client.get(path_of(cast.table) + asked),
    )
    assert [given(page)["may_overrule"] for page in pages] == [True, False]
    assert ['value="correct"' in page.text for page in pages] == [True, False]


def test_no_template_string_spans_lines_whose_indentation_would_be_dropped():
    lines = [line for path in STATIC_FOLDER.rglob("*.js") for line in path.read_text("utf-8").splitlines()]
    assert [line for line in lines if line.count("`") % 2] == []


def test_a_script_is_compressed_only_for_those_who_ask(client):
    path = static("js/table/main.js")
    plain, packed = client.get(path), client.get(path, headers={"Accept-Encoding": "gzip"})
    lines = [line.strip() for line in b"".join(plain).splitlines()]
    code = [b"" if line.startswith((b"//", b"/*")) else line for line in lines]
    assert gzip.decompress(packed.content).splitlines() == code != lines
    assert plain["Vary"] == packed["Vary"] == "Accept-Encoding"
    assert int(packed["Content-Length"]) == len(packed.content)


def test_everything_that_the_page_loads_is_kept_for_offline(client):
    response = client.get("/score/")
    loaded = set(re.findall(r'"(/static/[^"]+\.(?:js|css|svg))"', response.text.split('id="given"')[0]))
    assert loaded <= set(given(response)["offline_files"])


def test_every_phrase_that_the_script_names_exists():
    source = "".join(path.read_text() for path in (STATIC_FOLDER / "js" / "table").rglob("*.js"))
    named = set(re.findall(r'say\("(\w+)"', source))
    assert len(named) > 50
    assert named <= PHRASES.keys()


def test_lithuanian_plurals():
    with translation.override("lt"):
        counted = [say("rams", n=n) for n in (1, 2, 10, 11, 21)]
    assert counted == ["1 avinas", "2 avinai", "10 avinų", "11 avinų", "21 avinas"]


def test_language_is_the_visitors_choice_then_the_browsers_then_the_clubs(db):
    path = path_of(Cast(language="lt").table)

    def language(client, query=""):
        return re.search(r'<html lang="(\w+)"', client.get(path + query).text)[1]

    assert language(Client(headers={"Accept-Language": "pl, en;q=0.5"})) == "lt"
    english = Client(headers={"Accept-Language": "en-GB"})
    assert [language(english, query) for query in ("", "?lang=xx", "?lang=lt", "")] == [
        "en",
        "en",
        "lt",
        "lt",
    ]


def test_the_rules_page_has_the_published_tables(client):
    page = client.get("/rules/")
    assert page.context["rams"][2][1:] == ([4, 8, 12, 16], [8, 16, 24, 32])
    assert [row[1:] for row in page.context["marks"]] == [(1, 2), (2, 4), (3, 6)]
    assert "Kaip žaidžiamas Avinas" in client.get("/rules/?lang=lt").text


def test_a_plain_form_sent_twice_is_one_hand_and_an_old_page_is_caught(cast, match, client):
    path = path_of(match)
    first, old = hidden(client.get(path)), hidden(client.get(path))
    for _ in range(2):
        assert client.post(path, HAND | first).status_code == 302
    assert "already entered" in client.post(path, HAND | old).text
    refused = client.post(path, HAND | old | {"sevens": "3", "id": uuid4()})
    assert (refused.status_code, refused.context["hand_form"]["sevens"].value()) == (409, "3")
    assert client.post(path, HAND | hidden(refused) | {"sevens": "3"}).status_code == 302
    assert [hand["sevens"] for hand in cast.organiser.get(f"matches/{match.id}/")["hands"]] == [2, 3]


def test_plain_forms_change_hands_end_the_match_and_start_the_next(cast, client):
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    started = cast.match(table=cast.table.id, hands=[sevens(), sevens()])
    one, two = (hand["id"] for hand in started["hands"])
    address = f"matches/{started['id']}/"

    def send(**fields):
        response = client.post(path_of(cast.table), {"id": uuid4(), "match": started["id"], **fields})
        assert response.status_code == 302, response.context["refusal"]
        assert client.get(response.url).status_code == 200

    send(**HAND | {"action": "correct", "hand": two, "sevens": "4"})
    send(**HAND | {"action": "insert", "hand": two, "sevens": "0", "margin": "under_31"})
    send(action="remove", hand=one)
    cast.organiser.put(f"{address}ruling/", {"kind": "time"})
    send(action="end", after=two)
    send(action="dispute", side="b", winner="a", note="<b>no</b>")
    assert cast.organiser.get(address)["status"] == "disputed"
    for side in "ab":
        send(action="confirm", side=side, winner="a")
    ended = cast.organiser.get(address)
    assert (ended["status"], ended["rams"]["b"], ended["marks"]["b"]) == ("finished", 4, 2)
    send(action="start", a1=cast.players[0], b1_guest="Rasa", dealer="b1", after=started["id"])
    following = Match.objects.get(b1__name="Rasa", b1__guest=True)
    assert f'href="?match={started["id"]}"' in client.get(path_of(cast.table)).text
    send(action="take_back", match=following.id)
    assert Match.objects.count() == 1
    late = client.post(path_of(cast.table), HAND | {"id": uuid4(), "match": uuid4()})
    assert (late.status_code, "no longer at this table" in late.text) == (409, True)


@pytest.mark.parametrize(
    "fields",
    [
        {"action": "dance"},
        {"id": "x"},
        {"declarer": "c"},
        {"sevens": "5"},
        {"result": ""},
        {"result": "false_bid"},
        {"margin": "normal", "sevens": "0", "knock": "knock"},
        {"declarer_points": "119"},
        {"declarer_points": "9" * 5000},
        {"action": "remove", "hand": "\x00"},
        {"action": "start", "a1": "nobody"},
        {"action": "start", "a1_guest": "ona", "b1_guest": "Rasa", "dealer": "a1"},
        {"action": "confirm", "side": "c"},
    ],
)
def test_a_bad_plain_form_is_explained_and_writes_nothing(cast, match, client, fields):
    response = client.post(path_of(cast.table), HAND | {"id": uuid4()} | fields)
    assert (response.status_code, 'role="alert"' in response.text) == (400, True)
    assert Match.objects.get().version == match.version


def test_a_loose_sheet_travels_in_its_plain_forms(client):
    page = client.post(
        "/score/", {"a1": "<i>Ona</i>", "a2": "jonelis", "b1": "Jonas", "b2": "Rasa", "dealer": "b1"}
    )
    for fields in (HAND, {"passed": ""}, HAND, {"action": "remove"}):
        page = client.post("/score/", hidden(page) | fields)
    assert page.context["match"]["rams"] == {"a": 0, "b": 4}
    assert "&lt;i&gt;Ona&lt;/i&gt; and Jonelis" in page.text
    refused = client.post(
        "/score/", hidden(page) | HAND | {"declarer": "a2", "sevens": "0", "margin": "normal"}
    )
    assert (refused.status_code, len(refused.context["match"]["hands"])) == (400, 2)
    for fields in (
        {"kept": "forged"},
        {"a1": "Ona", "b1": "Jonelis", "dealer": "a1"},
        {"a1": "Ona", "b1": "Rasa", "dealer": "b2"},
        {},
    ):
        assert client.post("/score/", fields).status_code == 400
