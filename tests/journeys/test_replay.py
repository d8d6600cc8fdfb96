from random import Random

import pytest

from scoring.cards import play_match
from scoring.rules import HouseRules
from tests.browser import check_page

pytestmark = pytest.mark.once


def test_from_the_sheet_to_a_replay_and_back_on_a_phone(new_page, cast):
    cast.organiser.patch(cast.path, {"public": True})
    played = play_match(Random(1), rules=HouseRules(pack=36))[:2]
    match = cast.match(rules={"pack": 36}, hands=[{"record": record.as_dict()} for _, record in played])
    page = new_page()
    page.goto(f"/c/club/matches/{match['id']}/")
    page.get_by_role("link", name="Cards 1").click()
    page.locator("#trick-1").get_by_text("Who held what").click()
    assert page.locator("#trick-1 details").get_by_role("img").count() == 36
    check_page(page, dark=True)
    page.get_by_role("link", name="Hand 2").click()
    assert page.locator("h1").inner_text() == "Hand 2, card by card"
    page.get_by_role("link", name="Back to the sheet").click()
    assert page.url.endswith(f"/matches/{match['id']}/")
