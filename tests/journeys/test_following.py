"""The public pages, the projector, the embedded table and the printouts, in a real browser."""

import html
import re
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from games.operations.endings import set_result
from games.operations.matches import mend_match
from games.operations.table_plan import sweep_waiting_matches
from scoring.paper import PaperResult
from tests.avinas_club.pages.public.hall import ORGANISER, Hall, publish_standings, won_by_a
from tests.browser import LAPTOP, check_page
from tests.cast import Cast, sevens

pytestmark = pytest.mark.once
PROJECTOR = {"width": 1280, "height": 720}
ON_SCREEN = """(selector) => Array.from(document.querySelectorAll(`.slide.current ${selector}`))
  .filter((item) => {
    const box = item.getBoundingClientRect(), frame = item.closest(".window").getBoundingClientRect();
    return box.left >= frame.left - 1 && box.right <= frame.right + 1 && box.bottom <= frame.bottom + 1;
  })
  .map((item) => item.textContent.trim())"""
POLL = """() => new Promise((resolve, reject) => {
  const { send } = XMLHttpRequest.prototype;
  let sent;
  XMLHttpRequest.prototype.send = function () { send.call(sent = this); };
  document.dispatchEvent(new Event("live:refresh"));
  XMLHttpRequest.prototype.send = send;
  if (sent) sent.addEventListener("loadend", () => resolve(sent.status));
  else reject(new Error("the page asked for nothing"));
})"""


@pytest.fixture
def cast(transactional_db):
    return Cast(public=True)


@pytest.fixture
def clubs_own_site(tmp_path):
    """Serves one page from another port, which to a browser is another origin."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, daemon=True).start()

    def publish(markup):
        (tmp_path / "index.html").write_text(f'<!doctype html><meta charset="utf-8">{markup}')
        return f"http://127.0.0.1:{server.server_port}/"

    yield publish
    server.shutdown()
    server.server_close()


def as_organiser(cast, page):
    session = cast.browser().session.session_key
    page.context.add_cookies([{"name": "sessionid", "value": session, "domain": "localhost", "path": "/"}])
    return page


def opened(new_page, path, **options):
    """With a clock that moves only when the test moves it."""
    page = new_page(**options)
    # It can only be stopped at a later time, and is stopped before the page can set a timer.
    page.clock.install(time=time.time() - 3600)
    page.clock.pause_at(time.time())
    page.goto(path)
    return page


def poll(page):
    """The status of one refresh, once the page has dealt with it. The network is done sooner than that."""
    return page.evaluate(POLL)


def set_hidden(page, hidden):
    page.evaluate(
        """(value) => {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def test_a_page_refreshes_itself_without_disturbing_its_reader(cast, new_page):
    hall = Hall(cast, 8)
    matches = hall.draw()
    page = opened(new_page, f"{hall.page}#standings")
    page.locator("#legend summary").click()
    page.locator(f"#row-{matches[-1].pair_a_id} a").focus()
    assert poll(page) == 304

    hall.play(matches)
    page.clock.fast_forward(6000)
    first = page.locator(".standings tbody tr").first
    expect(first).to_contain_text(f"{matches[-1].pair_a.name} Ahead on ram difference: +4 against +3")
    expect(first.locator("a")).to_be_focused()
    expect(page.locator("#legend")).to_have_attribute("open", "")
    assert page.evaluate("scrollY") > 500
    assert poll(page) == 304


def test_a_page_does_not_go_back_to_an_older_copy(cast, new_page):
    hall = Hall(cast)
    match = hall.draw()[0]
    page = opened(new_page, hall.page)
    older = page.request.get(hall.page).text()
    hall.hand(match, sevens())
    assert poll(page) == 200
    expect(page.locator("#round")).to_contain_text("1 ram")
    page.route(f"**{hall.page}", lambda route: route.fulfill(body=older, content_type="text/html"), times=1)
    assert (poll(page), poll(page)) == (200, 304)
    expect(page.locator("#round")).to_contain_text("1 ram")


def test_a_form_being_filled_in_is_left_alone_while_the_rest_changes(cast, new_page):
    hall = Hall(cast)
    page = new_page()
    field = '<form id="{0}" action="/{0}/"><label>{0} <input name="id" value="{1}"></label></form>'
    version = {"value": "old"}

    def with_forms(route):
        response = route.fetch()
        forms = field.format("typed", version["value"]) + field.format("untouched", version["value"])
        route.fulfill(response=response, body=response.text().replace("<h1", f"{forms}<h1"))

    page.route(f"**{hall.page}", with_forms)
    page.goto(hall.page)
    page.get_by_label("typed").fill("half a note")
    page.locator("h1").click()
    version["value"] = "new"
    hall.draw()
    page.evaluate("document.dispatchEvent(new Event('live:refresh'))")
    expect(page.locator("#round h2")).to_have_text("Round 1")
    expect(page.get_by_label("untouched")).to_have_value("new")
    expect(page.get_by_label("typed")).to_have_value("half a note")
    page.unroute_all(behavior="ignoreErrors")


def test_a_hidden_or_paused_page_asks_nothing_and_catches_up_at_once(cast, new_page):
    hall = Hall(cast)
    match = hall.draw()[0]
    page = opened(new_page, f"{hall.home}matches/{match.id}/")
    page.evaluate(
        "() => { window.sent = 0; const send = XMLHttpRequest.prototype.send;"
        "XMLHttpRequest.prototype.send = function () { sent++; send.call(this); }; }"
    )
    pause = page.get_by_role("button", name="Pause refreshing")
    stops = [(lambda: set_hidden(page, True), lambda: set_hidden(page, False)), (pause.click, pause.click)]
    for hands, (stop, resume) in enumerate(stops, 1):
        stop()
        before = page.evaluate("sent")
        hall.hand(match, sevens())
        page.clock.run_for(60_000)
        assert page.evaluate("sent") == before
        resume()
        expect(page.locator(".hand")).to_have_count(hands)
        assert page.evaluate("sent") > before


@pytest.mark.parametrize("path", ["matches/{match}/", "players/{player}/"])
def test_a_player_s_card_follows_them_on_a_page_that_does_not(cast, new_page, path):
    hall = Hall(cast, 6)
    first, other, third = hall.draw()
    page = new_page()
    page.context.add_cookies([{"name": "me", "value": str(third.a1_id), "domain": "localhost", "path": "/"}])
    page.clock.install()
    page.goto(hall.home + path.format(match=other.id, player=third.a1_id))
    seat = page.locator(".seat strong:visible")
    expect(page.locator("#me .me")).to_be_attached()
    expect(seat).to_have_text("Waits for a table")
    check_page(page, dark=True)
    hall.play([first])
    sweep_waiting_matches()
    page.clock.fast_forward(10_000)
    expect(seat).to_have_text(first.table.name)


@pytest.mark.parametrize("on_paper", [False, True])
def test_the_projector_takes_turns_while_a_match_waits_and_calls_it_to_its_table(cast, new_page, on_paper):
    hall = Hall(cast, 8)
    first, second, _, elsewhere = hall.draw()
    mend_match(ORGANISER, elsewhere.id, awaits_table=False)
    for match in [first] if on_paper else [first, second]:
        hall.hand(match, sevens())
    page = opened(new_page, f"{hall.home}projector/?seconds=10", viewport=PROJECTOR)
    title = page.locator(".slide.current h2")
    expect(title).to_contain_text("Where to sit")
    if on_paper:
        page.clock.set_system_time(page.evaluate("Date.now()") / 1000 + 600)
    page.clock.fast_forward(10_000)
    expect(title).to_contain_text("At the tables")
    hall.play([first])
    sweep_waiting_matches()
    poll(page)
    expect(title).to_have_text("Round 1 · Where to sit")
    page.clock.fast_forward(10_000)
    expect(title).to_have_text("Round 1 · Where to sit")


def test_the_projector_pages_through_a_big_field_and_says_when_the_server_is_lost(cast, new_page):
    hall = Hall(cast, 33)
    seating = "Round 1 · Where to sit 14 matches have no table, and get the next that are free."
    page = opened(new_page, f"{hall.home}projector/?seconds=10", viewport=PROJECTOR, timezone_id="Asia/Tokyo")
    expect(page.locator(".slide.current h2")).to_have_text("Standings")
    hall.draw()
    assert poll(page) == 200
    expect(page.locator(".slide.current h2")).to_have_text(seating)

    seen = {"seating": [], "tables": [], "standings": []}
    names = {"seating": ".seat-line > span", "tables": ".side > span", "standings": ".flow .rank-name"}
    for _ in range(9):
        page.clock.fast_forward(10_000)
        expect(page.locator(".slide.current h2")).to_have_text(seating)
    while not page.locator("#page-count").inner_text().split(" · ")[1].startswith("1 /"):
        page.keyboard.press("ArrowLeft")
    # No table is seen to begin where the score is kept on paper, so the seating gives way in the end.
    page.clock.set_system_time(page.evaluate("Date.now()") / 1000 + 600)
    slides = []
    while True:
        slide = page.locator(".slide.current").get_attribute("id").split("-")[0]
        if slide == "seating" and seen["standings"]:
            break
        slides.append(slide)
        seen[slide] += page.evaluate(ON_SCREEN, names[slide])
        assert len(slides) < 20
        page.clock.fast_forward(10_000)
    field = [f"Pair {number:02}" for number in range(1, 34)]
    assert sorted(seen["standings"]) == field
    assert seen["seating"] == [f"Name {number:02}" for number in range(1, 67)]
    assert len(set(seen["tables"])) == len(seen["tables"]) == 32
    assert all(slides.count(slide) > 1 for slide in seen)
    size = page.locator(".seat-line").first.evaluate("(line) => parseFloat(getComputedStyle(line).fontSize)")
    assert size >= PROJECTOR["height"] / 24

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Space")
    page.clock.fast_forward(60_000)
    assert page.evaluate(ON_SCREEN, names["standings"])[-1] == seen["standings"][-1]

    lost = page.locator('[data-live-trouble="lost"]')
    page.context.set_offline(True)
    for _ in range(20):
        page.clock.fast_forward(16_000)
        if lost.is_visible():
            break
    expect(lost).to_contain_text(re.compile(r"No connection to the server\.\s+.* at \d\d:\d\d"))
    page.context.set_offline(False)
    expect(lost).to_be_hidden()


def test_another_site_embeds_the_table_and_reads_the_api(cast, new_page, live_server, clubs_own_site):
    hall = Hall(cast)
    hall.play()
    organiser = cast.browser().get(f"{hall.home}manage/embed/", SERVER_PORT=live_server.thread.port).text
    code = html.unescape(re.search(r"<textarea[^>]*>(.*)</textarea>", organiser)[1])
    page = new_page(viewport=LAPTOP)
    page.goto(clubs_own_site(code.replace("testserver", "localhost")))
    expect(page.frame_locator("iframe").locator("tbody tr")).to_have_count(4)
    read = """async (address) => {
      const first = await fetch(address);
      const again = await fetch(address, { headers: { "If-None-Match": first.headers.get("ETag") } });
      return [(await first.json()).results.length, again.status];
    }"""
    assert page.evaluate(read, f"{live_server.url}/api/v1/clubs/club/standings/") == [4, 304]


def test_every_page_suits_a_small_phone_and_a_screen_reader(cast, new_page):
    hall = Hall(cast, 5, "knockout")
    hall.play()
    hall.hand(hall.draw()[0], sevens())
    cast.organiser.patch(
        f"players/{hall.players[0]}/", {"name": "Nebeprisikiškiakopūsteliaudavusioji Žemaitė"}
    )
    cast.organiser.patch(f"pairs/{hall.entrants[0]}/", {"name": ""})
    publish_standings()
    page = as_organiser(cast, new_page(locale="lt"))
    alike = (f"{hall.page}projector/", "/standings/", "fixtures", "/standings/print/", "/print/sheet/")
    for path in [*(path for path in hall.pages() if not path.endswith(alike)), f"{hall.home}manage/embed/"]:
        page.goto(path)
        check_page(page, dark=path == hall.page)


def test_the_print_button_waits_for_the_newest_results(cast, new_page):
    hall = Hall(cast, 2)
    set_result(ORGANISER, hall.draw()[0].id, PaperResult.from_dict(won_by_a(1)))
    page = new_page()
    page.goto(f"{hall.page}print/")
    expect(page.get_by_role("button", name="Print")).to_be_disabled()
    publish_standings()
    expect(page.get_by_role("button", name="Print")).to_be_enabled(timeout=15_000)
    expect(page.locator("tbody .points")).to_have_text(["2", "0"])


def test_the_clubs_sections_share_one_line_on_a_phone(cast, new_page):
    page = as_organiser(cast, new_page(locale="lt"))
    page.goto(f"/c/{cast.club.slug}/manage/")
    for width in (360, 390, 430):
        page.set_viewport_size({"width": width, "height": 720})
        tops = [link.bounding_box()["y"] for link in page.locator(".nav.club a").all()]
        assert tops == [tops[0]] * 5, width


def test_printouts_take_the_pages_that_they_should(cast, new_page):
    hall = Hall(cast, 12)
    hall.play()
    hall.draw()
    page = as_organiser(cast, new_page(locale="lt"))
    for path, pages in {"rounds/2/sheets/": 3, "rounds/2/seating/": 1, "print/?by=players": 1}.items():
        page.goto(hall.page + path)
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == pages, (path, paper)
