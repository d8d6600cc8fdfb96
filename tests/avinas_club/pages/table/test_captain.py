from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.models import Match
from tests.avinas_club.pages.organiser.night.visitor import visit
from tests.cast import Cast
from tests.leagues.nights import League

SAVE = "Save the result"


@pytest.fixture
def league(db):
    cast = Cast()
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    return League(cast, size=4, boards=2)


@pytest.fixture
def tie(league):
    return league.draw()["ties"][0]


def captain(tie, side):
    return visit(Client(enforce_csrf_checks=True), tie["urls"][side])


def board(tie, index=0):
    return Match.objects.get(pk=tie["matches"][index])


def totals(tie, index=0, **typed):
    return {f"result:{tie['matches'][index]}-{name}": value for name, value in typed.items()}


def test_a_captain_names_a_reserve_but_nobody_twice_and_no_opponent(league, tie):
    page, number = captain(tie, "a"), league.keys.index(tie["teams"]["a"])
    assert len(page.form("Save the players").options["0-0"]) == 5
    page = page.press("Save the players", **{"1-1": "Reserve"})
    assert board(tie, 1).a2.name == f"Reserve {number}"
    refused = page.press("Save the players", **{"0-0": "Reserve"})
    assert "only one place" in refused.text
    assert board(tie).a1.name.startswith("Player")


def test_one_captain_types_a_result_and_the_other_agrees_or_disputes(tie):
    home = captain(tie, "a")
    refused = home.press(SAVE, **totals(tie, marks_a=3, marks_b=5))
    assert "Neither side has 12 marks" in refused.text
    home = refused.press(SAVE, **totals(tie, marks_b=12, rams_b=4))
    assert (board(tie).status, board(tie).confirmed_a, board(tie).confirmed_b) == ("unconfirmed", True, False)
    assert not home.offers("We agree")

    away = captain(tie, "b").press("Send the dispute", **{f"dispute:{tie['matches'][0]}-note": "Ours"})
    assert board(tie).dispute == {"side": "b", "note": "Ours"}
    home.reload().press(SAVE, **totals(tie, rams_b=2))
    assert "has changed since you opened" in away.press("We agree").text
    assert " 1:0 " in away.reload().press("We agree").text
    assert (board(tie).status, board(tie).rams_b) == ("finished", 2)


def test_the_link_opens_its_own_boards_and_nothing_else(league, tie):
    sheet = captain(tie, "b").follow("Score hand by hand")
    assert '"own_side": "b"' in sheet.html
    assert sheet.follow("Back").offers(SAVE)
    other = league.rounds[0]["ties"][1]["matches"][0]
    assert sheet.client.get(sheet.address.replace(tie["matches"][0], other)).status_code == 404
    assert sheet.client.get(f"/c/{league.cast.club.slug}/").status_code in (302, 404)


def test_a_replaced_or_expired_link_says_so(league, tie):
    league.api.post(f"ties/{tie['id']}/rotate-key/", {"side": "a"}, 200)
    assert "It may have been replaced" in Client().get(tie["urls"]["a"]).text
    league.decide(tie, "ab")
    Match.objects.exclude(ended_at=None).update(ended_at=timezone.now() - timedelta(days=3))
    assert "This link has expired" in Client().get(tie["urls"]["b"]).text
