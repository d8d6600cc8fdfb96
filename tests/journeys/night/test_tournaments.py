"""A league's evening on two captains' phones, and a tournament as a player and a printer meet it."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from games.models import Match
from players.changes import SYSTEM
from players.operations.clubs import change_club
from tests.browser import check_page
from tests.leagues.nights import League, Night

pytestmark = pytest.mark.once


def test_two_captains_finish_a_tie(cast, transactional_db, new_page):
    change_club(SYSTEM, cast.club, require_confirmation=True)
    tie = League(cast, size=2, boards=2).draw()["ties"][0]
    home, away = new_page(), new_page()
    for page, side in ((home, "a"), (away, "b")):
        page.goto(urlsplit(tie["urls"][side]).path)
    check_page(home)

    first = home.locator("#board-1")
    first.get_by_text("Type the result").click()
    first.get_by_label("Marks").first.fill("4")
    first.get_by_label("Marks").last.fill("12")
    first.get_by_label("Rams").last.fill("3")
    first.get_by_role("button", name="Save the result").click()
    expect(first).to_contain_text("You have agreed")
    away.get_by_role("button", name="We agree").click()
    expect(away.get_by_role("heading", level=1)).to_contain_text("1:0")

    away.get_by_role("link", name="Score hand by hand").click()
    expect(away.locator("#table:not(.plain)")).to_be_visible()
    cast.scorer.put(f"matches/{tie['matches'][1]}/result/", {"winner": "b"})
    # A captain is asked only for their own side.
    away.get_by_role("button", name="We agree").click()
    home.locator("#board-2").get_by_role("button", name="We agree").click()
    expect(home.locator("#decided")).to_be_visible(timeout=15_000)
    assert [match.status for match in Match.objects.all()] == ["finished"] * 2


def test_a_phone_shows_one_part_at_a_time_and_a_bracket_prints_on_whole_pages(
    cast, transactional_db, new_page
):
    change_club(SYSTEM, cast.club, public=True)
    cup = Night(cast, "knockout", 17, playoff={"third_place": True})
    playing = cup.numbers(cup.draw()["matches"][0])[0]
    page = new_page()
    page.goto(f"/c/club/events/{cup.id}/")
    expect(page.locator("#bracket")).to_be_hidden()
    page.locator("#parts").get_by_text("Bracket").click()
    expect(page.locator("#round")).to_be_hidden()
    check_page(page)
    page.get_by_label("Find a name").fill(f"pair {playing:03}")
    expect(page.locator("#round .matches > li:visible")).to_have_count(1)

    page.get_by_role("link", name="Print the bracket").click()
    page.wait_for_url("**/print/bracket/")
    sizes = re.findall(rb"/MediaBox \[0 0 (\S+) (\S+)\]", page.pdf(format="A4", prefer_css_page_size=True))
    assert [float(width) > float(height) for width, height in sizes] == [True] * 3
