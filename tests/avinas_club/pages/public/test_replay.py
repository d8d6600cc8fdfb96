"""The page of a recorded hand."""

import re
from random import Random
from uuid import uuid4

import pytest
from django.test import Client
from django.utils.html import strip_tags

from avinas_club.api.referee import RECORD_EXAMPLE
from scoring.cards import Record, play_match
from tests.cast import PASSED, Cast
from tests.scoring.cards.tables import EVERY_TABLE_AND_PACK, SWEEP, SWEEP_PLAYS
from tests.scoring.cards.test_referee import SHOWS_DIAMONDS, SHOWS_HEARTS, play_on, two_players

SWEPT = {"dealer": "b2", "deal": SWEEP, "plays": SWEEP_PLAYS.replace("|", "").split()}


def entered(cast, record, **fields):
    match = cast.match(dealer=record["dealer"], hands=[{"record": record}], **fields)
    return match, f"/c/club/matches/{match['id']}/hands/{match['hands'][0]['id']}/"


def text_of(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.content.decode().replace("><", "> <")).split())


def test_it_shows_the_calls_and_each_trick_with_the_running_points(cast):
    text = text_of(cast.browser("viewer").get(entered(cast, RECORD_EXAMPLE)[1]))
    assert "3 marks to Aldona and Petras." in text
    assert "Dealt by Petras Ona bids 7 trumps Aldona passes Jonas passes Petras passes" in text
    totals = re.findall(r"Ona takes (\d+) points. Ona and Jonas (\d+) Aldona and Petras 0", text)
    assert totals == [("18", "18"), ("3", "21"), ("28", "49"), ("32", "81")]
    assert "Play stopped here." in text


def test_each_trick_shows_what_was_still_held(cast):
    page = cast.browser().get(entered(cast, SWEPT | {"knock": "counter"})[1])
    assert "The declarers knocked. The defenders answered the knock." in text_of(page)
    html = page.content.decode()
    assert 'aria-label="seven of hearts, a trump, shown in the deal"' in html
    seventh = html.split('id="trick-7"')[1].split("<details")[1].split("</details>")[0]
    assert re.findall(r'aria-label="(.*?)"', seventh)[:4] == [
        "jack of spades, a trump, played to this trick",
        "jack of hearts, a trump",
        "nine of clubs, played to this trick",
        "eight of clubs",
    ]


def test_it_speaks_lithuanian(cast):
    page = cast.browser().get(entered(cast, RECORD_EXAMPLE)[1] + "?lang=lt")
    for words in ("skelbia 7 kozirius", "Ona paima 18 akių.", "Ona paima 3 akis.", "vynai"):
        assert words in text_of(page)
    assert 'aria-label="kryžių dama, koziris">\n  <b>D</b>' in page.content.decode()


@pytest.mark.parametrize(
    ("change", "rules", "words"),
    [
        ({"calls": ["pass"] * 4, "trump": None, "plays": []}, {}, "Nothing is written"),
        ({"calls": [8, "pass", "pass", "pass"]}, {}, "held fewer trumps than the bid"),
        (
            {"plays": [*RECORD_EXAMPLE["plays"], "JD", "KC", "KH", "KD"]},
            {"auction_stop": "at_61"},
            "Ona takes 14 points. Not counted",
        ),
    ],
)
def test_other_endings(cast, change, rules, words):
    record = {name: value for name, value in (RECORD_EXAMPLE | change).items() if value is not None}
    assert words in text_of(cast.browser().get(entered(cast, record, rules=rules)[1]))


def test_two_players_change_trumps_with_their_later_cards(cast):
    game = two_players(SHOWS_HEARTS, SHOWS_DIAMONDS)
    play_on(game, 32)
    _, url = entered(cast, Record.of(game).as_dict(), sides={"a": cast.players[:1], "b": cast.players[1:2]})
    text = text_of(cast.browser().get(url))
    assert "Trick 9 The other cards are taken up. Trumps: ♦ diamonds." in text
    assert "Trick 16" in text


def test_the_dummy_is_named_and_recorded_hands_lead_to_each_other(cast):
    seating, rules = EVERY_TABLE_AND_PACK["a-alone-36"]
    hands = [{"record": record.as_dict()} for _, record in play_match(Random(1), seating, "a1", rules)[:4]]
    hands[2] = PASSED
    match = cast.match(sides={"a": cast.players[:1], "b": cast.players[2:4]}, rules={"pack": 36}, hands=hands)
    urls = [f"/c/club/matches/{match['id']}/hands/{hand['id']}/" for hand in match["hands"]]
    browser = cast.browser()
    page = browser.get(urls[1])
    assert "<dt>Jonelis</dt>" in page.content.decode()
    assert re.findall(r'rel="(?:prev|next)" href="(.*?)"', page.content.decode()) == [urls[0], urls[3]]
    assert browser.get(urls[2]).status_code == 404


def test_it_says_when_the_sheet_has_moved_from_under_the_record(cast):
    (match, url), browser = entered(cast, RECORD_EXAMPLE), cast.browser()
    assert "another dealer or table" not in text_of(browser.get(url))
    two = {"sides": {"a": cast.players[:1], "b": cast.players[2:3]}, "dealer": "b1"}
    cast.organiser.patch(f"matches/{match['id']}/", two)
    text = text_of(browser.get(url))
    assert "another dealer or table" in text
    assert "a1 bids 7 trumps b1 passes a2 passes" in text


def test_it_is_seen_by_those_who_may_see_the_match(cast):
    match, url = entered(cast, RECORD_EXAMPLE)
    cast.organiser.patch(cast.path, {"public": False})
    stranger = Cast("other", public=True).browser()
    assert Client().get(url).status_code == 302
    assert stranger.get(url).status_code == 404
    assert stranger.get(url.replace("/c/club/", "/c/other/")).status_code == 404
    cast.organiser.patch(cast.path, {"public": True})
    assert Client().get(url).status_code == 200
    assert Client().get(url.replace(match["id"], str(uuid4()))).status_code == 404


def test_names_stay_text(cast):
    cast.organiser.patch(f"players/{cast.players[0]}/", {"name": "<i>Ona</i>"})
    html = cast.browser().get(entered(cast, RECORD_EXAMPLE)[1]).content.decode()
    assert "&lt;i&gt;Ona&lt;/i&gt; takes 18 points" in html
    assert "<i>" not in html
