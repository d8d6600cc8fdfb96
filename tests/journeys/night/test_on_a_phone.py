"""The organiser's pages at their narrowest, in the language with the longer words."""

from datetime import date

import pytest
from playwright.sync_api import expect

from games.callers import system
from games.operations.tables import add_table
from leagues.operations.adjustments import adjust
from leagues.operations.drawing import draw_round
from leagues.operations.entrants import set_attendance
from leagues.operations.events import add_event
from leagues.operations.seasons import add_season
from players.changes import SYSTEM
from players.operations.people import add_pair, add_player
from tests.browser import check_page
from tests.cast import CAT_FOR_B, sevens

pytestmark = pytest.mark.once
NAMES = ["Ona", "Jonas", "Aldona Kazlauskienė-Petrauskienė", "Petras", "Birutė", "Vytautas", "Zita"]


@pytest.fixture
def league(cast, transactional_db):
    """Seven pairs in their first round: one table in play, one in dispute, one not begun."""
    caller, club = system("tests"), cast.club
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    players = [
        add_player(SYSTEM, club, name + suffix)[0].id for name in NAMES for suffix in ("", " B.")
    ] + cast.players
    pairs = [add_pair(SYSTEM, club, players[n : n + 2])[0].id for n in range(0, 14, 2)]
    for name in ("Prie lango", "Prie durų"):
        add_table(SYSTEM, club, name)
    season = add_season(caller, club, "Žiema", date(2020, 1, 1), date(2199, 1, 1))[0]
    event = add_event(caller, club, "Žiemos lyga", "round_robin", season=season.id)[0]
    set_attendance(caller, event, pairs)
    adjust(caller, event, -1, "Pavėlavo", pair=pairs[0])
    playing, disputed, _ = draw_round(caller, event, 1)[0].matches
    cast.scorer.post(f"matches/{playing.id}/hands/", sevens("a1", 3))
    for hand in CAT_FOR_B:
        cast.scorer.post(f"matches/{disputed.id}/hands/", hand)
    cast.scorer.post(f"matches/{disputed.id}/dispute/", {"side": "b", "winner": "a", "note": "Ne taip"}, 200)
    return event


@pytest.fixture
def signed_in(cast, league, new_page):
    session = cast.browser().cookies["sessionid"].value
    cookies = [{"name": "sessionid", "value": session, "domain": "localhost", "path": "/"}]
    return lambda **options: new_page(storage_state={"cookies": cookies}, **options)


def test_every_page_fits_and_can_be_read_and_tapped(league, signed_in):
    page, event = signed_in(locale="lt"), f"events/{league.id}/"
    parts = ("", "people/", "settings/", "fixtures/", "rounds/1/", "rounds/1/paper/")
    others = ("events/", "matches/paper/", f"matches/{league.matches.get(status='disputed').id}/")
    for path in (*(event + part for part in parts), *others, f"seasons/{league.season_id}/"):
        page.goto(f"/c/club/manage/{path}")
        page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
        check_page(page, dark=path == event)


def test_the_first_tables_score_is_on_a_small_phones_first_screen(league, signed_in):
    page = signed_in(locale="lt", viewport={"width": 360, "height": 640})
    page.goto(f"/c/club/manage/events/{league.id}/")
    expect(page.locator("#board .score").first).to_be_in_viewport(ratio=1)


def test_a_loose_sheet_is_typed_without_the_mouse(cast, signed_in):
    add_player(SYSTEM, cast.club, "Žilvinas")
    page = signed_in()
    page.goto("/c/club/manage/matches/paper/")
    expect(page.get_by_label("First side: player")).to_be_focused()
    for text in ("zil", "zit", "pet", "", "12", "", "3", "2"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    expect(page.locator(".totals-names")).to_have_text(["Žilvinas, Zita", "Petras (1)"])
    page.keyboard.press("Enter")
    expect(page.locator(".messages")).to_contain_text("Žilvinas and Zita won!")
    expect(page.get_by_label("First side: player")).to_be_focused()


def test_a_link_is_copied_a_format_shows_its_own_fields_and_taking_back_asks(league, signed_in):
    page = signed_in(permissions=["clipboard-read"])
    page.goto(f"/c/club/manage/events/{league.id}/fixtures/")
    page.get_by_role("button", name="Copy the link").last.click()
    assert (
        page.evaluate("navigator.clipboard.readText()")
        == page.get_by_label("Scoring link").last.input_value()
    )

    page.goto("/c/club/manage/events/new/")
    page.get_by_role("radio", name="Mixer").check()
    expect(page.get_by_label("Seed it from the table of")).to_be_hidden()
    page.get_by_role("radio", name="Knockout").check()
    expect(page.get_by_label("Seed it from the table of")).to_be_visible()

    page.goto(f"/c/club/manage/events/{league.id}/")
    page.get_by_role("button", name="Draw round 2").click()
    for answer, rounds in (("dismiss", 2), ("accept", 1)):
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        page.get_by_role("button", name="Take the draw back").click()
        expect(page.get_by_role("button", name=f"Draw round {rounds + 1}")).to_be_visible()
        assert league.rounds.count() == rounds
