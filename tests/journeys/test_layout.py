"""No word is broken or cut off: long names, both languages and a wide font, from a small phone to paper."""

from datetime import timedelta
from itertools import product

import pytest
from playwright.sync_api import expect

from games.keys import path_of
from leagues.operations.seasons import change_season
from players.changes import SYSTEM
from players.operations.people import change_player, rename_pair
from tests.avinas_club.pages.public.hall import ORGANISER, Hall
from tests.avinas_club.pages.public.test_player import earlier_night
from tests.browser import check_page
from tests.cast import CAT_FOR_B, Cast, publish_all, sevens
from tests.leagues.nights import League, Night

pytestmark = pytest.mark.once
FIRST_NAMES = ["Žibutė", "Aleksandra", "Konstantinas", "Ona", "Gediminas", "Ramunė", "Česlovas", "Vilhelmina"]
SURNAMES = [
    *(
        "Kazlauskienė-Petrauskaitė",
        "Vaitkevičiūtė-Jankauskienė",
        "Bartaševičius",
        "Stankevičienė-Žukauskaitė",
    ),
    *("Mikalauskas", "Ramanauskienė", "Urbonavičius", "Šimkevičiūtė-Balčiūnienė", "Grigaliūnas", "Butkus"),
    *("Marcinkevičienė", "Dambrauskas", "Paulauskaitė", "Navickas", "Aleknavičiūtė", "Rimkus"),
]
SCREENS = [(320, 640), (360, 720), (870, 700), (1280, 800)]
PROJECTORS = [(1024, 768), (1280, 720), (1920, 1080)]
# A4 within its margins.
PAPER = (703, 1032)
WIDE_FONT = """() => ["--sans", "--serif"].forEach(
  (name) => document.documentElement.style.setProperty(name, '"DejaVu Sans", Verdana, sans-serif'))"""
# A line may break after a hyphen. A word is cut off if it leaves its own box, or a page that does not scroll to it.
FAULTS = """() => {
  const faults = new Set(), range = document.createRange();
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const scrolled = (box) => box && getComputedStyle(box).overflowX !== "visible";
  for (let text; (text = texts.nextNode()); ) {
    let box = text.parentElement;
    if (!text.data.trim() || box.closest(".visually-hidden, .skip-link, svg, code") || !box.checkVisibility()) continue;
    while (getComputedStyle(box).display === "inline") box = box.parentElement;
    const own = box.getBoundingClientRect(), frame = box.closest(".scroll, .window");
    const mayScroll = scrolled(frame) && !box.closest(".folding, .standings .who");
    const edge = mayScroll ? Infinity : scrolled(frame) ? frame.getBoundingClientRect().right : innerWidth;
    for (const word of text.data.matchAll(/[\\p{L}\\d]+/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const parts = Array.from(range.getClientRects()).filter((part) => part.width > 0);
      const where = `${word[0]} in ${box.localName}.${box.className || box.parentElement.className}`;
      if (parts.some((part) => Math.abs(part.top - parts[0].top) > 4)) faults.add(`broken: ${where}`);
      if (parts.some((part) => part.right > Math.min(own.right, edge) + 1.5)) faults.add(`cut off: ${where}`);
    }
  }
  return Array.from(faults);
}"""


@pytest.fixture
def cast(transactional_db):
    return Cast(public=True)


def with_long_names(club):
    names = (f"{first} {last}" for last, first in product(SURNAMES, FIRST_NAMES))
    for player, name in zip(club.players.order_by("name"), names, strict=False):
        change_player(SYSTEM, player, name=name)
    for pair in club.pairs.order_by("name")[1:]:
        rename_pair(SYSTEM, pair, "")
    publish_all()


def faults_at(page, sizes):
    found = []
    for width, height in sizes:
        page.set_viewport_size({"width": width, "height": height})
        found += [f"{page.url} at {width}: {fault}" for fault in page.evaluate(FAULTS)]
    return found


def test_the_check_notices_a_broken_word_and_one_that_is_cut_off(new_page):
    page = new_page()
    box = '<p class="{0}" style="width: 40px; overflow-wrap: {0}">Kazlauskienė</p>'
    page.set_content(box.format("anywhere") + box.format("normal"))
    assert page.evaluate(FAULTS) == [
        "broken: Kazlauskienė in p.anywhere",
        "cut off: Kazlauskienė in p.normal",
    ]


def test_every_word_is_whole_on_every_screen_and_on_paper(cast, new_page):
    hall = Hall(cast, 5)
    tie_breaks = ["head_to_head", "buchholz_cut", "sonneborn_berger", "ram_difference"]
    change_season(ORGANISER, hall.season, best_nights=2, tie_breaks=tie_breaks)
    earlier_night(hall, 14, (1, 2), (1, 3), (2, 4))
    earlier_night(hall, 7, (4, 1), (4, 2), (5, 3))
    hall.play()
    playing, cat = hall.draw()
    for match, hand in ((playing, sevens()), *((cat, hand) for hand in CAT_FOR_B)):
        hall.hand(match, hand)
    cup = Night(cast, "round_robin", keys=map(str, hall.entrants[:4]), groups=2, playoff={"size": 2})
    for _ in range(2):
        cup.play(cup.draw()["matches"])
    league = League(cast, size=2, boards=2)
    league.play(league.draw()["ties"])
    notice = Night(
        cast, size=0, sign_up={}, starts_on=cast.club.tonight + timedelta(7), place="Šilagalio mokykla"
    )
    with_long_names(cast.club)
    screens = [
        *("", "standings/", "players/", "ratings/", "ratings/?by=pairs", "ratings/records/", "matches/"),
        *(f"players/{cat.a1_id}/", f"pairs/{cat.pair_b_id}/", f"matches/{cat.id}/"),
        *(
            f"events/{hall.event.id}/",
            cup.path,
            league.path,
            f"teams/{league.keys[0]}/",
            f"{notice.path}sign-up/",
        ),
    ]
    papers = [f"seasons/{hall.season.id}/print/", f"events/{hall.event.id}/rounds/2/seating/"]
    papers += [f"{cup.path}print/{what}/" for what in ("protocol", "diplomas", "bracket")]
    page, faults = new_page(), []
    page.context.add_cookies(
        [{"name": "me", "value": str(playing.a1_id), "domain": "localhost", "path": "/"}]
    )
    for language, path in product(("lt", "en"), screens + papers):
        page.emulate_media(media="print" if path in papers else "screen")
        page.goto(f"{hall.home}{path}{'?&'['?' in path]}lang={language}")
        page.wait_for_function("() => !document.getElementById('me') || document.querySelector('.me')")
        page.evaluate(WIDE_FONT)
        # A search shows every part of an event's page.
        page.evaluate("document.body.classList.add('finding')")
        page.evaluate("document.querySelectorAll('details').forEach((details) => { details.open = true; })")
        faults += faults_at(page, [PAPER] if path in papers else SCREENS)
    assert not faults, "\n".join(faults)


def test_thirty_tables_take_four_screens_with_every_word_whole(cast, new_page):
    hall = Hall(cast, 60)
    hall.play()
    for match in hall.draw()[:10]:
        hall.hand(match, sevens())
    with_long_names(cast.club)
    page, faults = new_page(), []
    for language, slide in product(("lt", "en"), ("seating", "tables", "standings")):
        page.goto(f"{hall.home}projector/?show={slide}&lang={language}")
        page.evaluate(WIDE_FONT)
        for width, height in PROJECTORS:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("dispatchEvent(new Event('resize'))")
            faults += faults_at(page, [(width, height)])
            assert slide == "standings" or int(page.locator("#page-count").inner_text().split()[-1]) <= 4
    assert not faults, "\n".join(faults)


def test_a_player_chooses_their_name_and_is_told_where_to_go(cast, new_page):
    hall = Hall(cast, 12)
    change_player(SYSTEM, cast.club.players.get(pk=hall.players[0]), name="Žibutė")
    match = next(match for match in hall.draw() if hall.players[0] in match.seats.values())
    hall.play(hall.matches)
    page, sheet = new_page(), new_page()
    page.goto(hall.home)
    page.get_by_role("link", name="Find my table and my place").click()
    page.get_by_label("Find a name").fill("zibu")
    check_page(page)
    page.get_by_role("button", name="This is me").click()
    expect(page.locator(".me")).to_contain_text("Last result")
    sheet.goto(path_of(match))
    expect(sheet.locator(".panel #afterwards")).to_contain_text("If another round is drawn")

    match = next(match for match in hall.draw() if hall.players[0] in match.seats.values())
    place = match.table.name if match.table else "Waits for a table"
    expect(sheet.locator("#afterwards li", has_text="Žibutė")).to_contain_text(place)
    expect(page.locator(".me .seat strong")).to_have_text(place)
    check_page(page, dark=True), check_page(sheet)
    page.get_by_role("link", name="Standings", exact=True).click()
    own = page.locator("tr.mine")
    expect(own).to_contain_text("Pair 01")
    assert page.locator(".standings tbody").bounding_box()["height"] < 12 * 52
    own.locator("summary").click()
    expect(own.get_by_text("Played 1")).to_be_visible()
    page.get_by_label("Find a name").fill("ZIBUTE")
    expect(page.locator(".standings tbody tr:visible")).to_have_count(1)
    check_page(page)
