"""Pages that follow a stream, and the organiser's pages for links and webhooks: Chromium and the real server."""

import pytest
from playwright.sync_api import expect

from games.keys import path_of
from tests.avinas_club.pages.public.hall import Hall, publish_standings
from tests.browser import check_page
from tests.cast import CAT_FOR_B, Cast, sevens
from tests.following import Receiver, server_on_test_database
from tests.journeys.test_following import set_hidden

pytestmark = pytest.mark.once
SOON = {"timeout": 30_000}
# Notes every request of the page's scripts.
NOTING = """{
  window.asked = { pages: 0, streams: [] };
  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (method, address) {
    if (address.includes("/changes/")) asked.streams.push(this);
    else asked.pages += 1;
    open.call(this, method, address);
  };
}"""
LIVE = "() => asked.streams.some((stream) => stream.readyState === 3)"


@pytest.fixture(scope="module")
def server(django_db_setup):
    with server_on_test_database(AVINAS_WEBHOOKS_PRIVATE="on") as server:
        yield server


@pytest.fixture
def cast(transactional_db):
    return Cast(public=True)


def following(page, address):
    """Returns once the stream is open, and the fetch that goes with that is done."""
    page.add_init_script(NOTING)
    with page.expect_request_finished(lambda request: "x-live" in request.headers):
        page.goto(address)
    page.wait_for_function(LIVE)
    return page


def signed_in(cast, page):
    cookie = {"name": "sessionid", "value": cast.browser().session.session_key}
    page.context.add_cookies([cookie | {"domain": "127.0.0.1", "path": "/"}])
    return page


def test_a_page_fetches_only_when_what_it_shows_has_changed(cast, server, new_page):
    hall = Hall(cast)
    one, two = hall.draw()
    match = following(new_page(), f"{server.url}{hall.home}matches/{one.id}/")
    table = following(new_page(), f"{server.url}{hall.home}standings/")
    board = following(signed_in(cast, new_page()), f"{server.url}{hall.home}manage/events/{hall.event.id}/")
    hall.hand(two, CAT_FOR_B[0]), hall.hand(one, sevens())
    expect(match.locator(".hand")).to_have_count(1, **SOON)
    expect(board.locator("#live article", has_text="1 hand")).to_have_count(2, **SOON)
    assert [page.evaluate("asked.pages") for page in (match, table)] == [2, 1]
    hall.hand(two, CAT_FOR_B[1])
    publish_standings()
    expect(table.locator("tbody tr").first).to_contain_text(two.pair_a.name, **SOON)
    assert match.evaluate("asked.pages") == 2


def test_a_hidden_page_closes_its_stream_and_any_page_catches_up_after_a_restart(cast, server, new_page):
    hall = Hall(cast)
    match = hall.draw()[0]
    page = following(new_page(), f"{server.url}{hall.home}matches/{match.id}/")
    set_hidden(page, True)
    assert not page.evaluate(LIVE)
    hall.hand(match, sevens())
    set_hidden(page, False)
    expect(page.locator(".hand")).to_have_count(1, **SOON)
    server.stop()
    hall.hand(match, sevens())
    server.start()
    expect(page.locator(".hand")).to_have_count(2, **SOON)
    page.wait_for_function(LIVE, timeout=120_000)


def test_a_finished_sheet_hears_that_the_next_draw_has_locked_it(cast, server, new_page):
    hall, page = Hall(cast), new_page(service_workers="block")
    match, other = hall.draw()
    for hand in CAT_FOR_B:
        hall.hand(match, hand)
    hall.play([other])
    page.add_init_script(NOTING)
    page.goto(server.url + path_of(match))
    undo = page.get_by_role("button", name="Undo")
    expect(page.locator("#afterwards")).to_contain_text("If another round is drawn", **SOON)
    page.wait_for_function("() => asked.streams.filter((stream) => stream.readyState === 3).length === 2")
    # A new page takes one more look after a second, which would find the lock by chance.
    page.wait_for_timeout(2500)
    expect(undo).to_be_enabled()
    hall.draw()
    expect(undo).to_be_disabled(**SOON)


def test_a_page_polls_where_a_proxy_holds_the_stream_back(cast, server, new_page):
    hall, page, held = Hall(cast), new_page(), []
    match = hall.draw()[0]
    page.route("**/changes/**", lambda route: held.append(route))
    page.clock.install()
    page.goto(f"{server.url}{hall.home}matches/{match.id}/")
    hall.hand(match, sevens())
    page.clock.fast_forward(6000)
    expect(page.locator(".hand")).to_have_count(1, **SOON)
    assert held


def test_an_organiser_makes_a_viewing_link_that_a_wall_screen_follows_until_it_is_revoked(
    server, new_page, transactional_db
):
    cast = Cast()
    hall, organiser = Hall(cast), signed_in(cast, new_page())
    organiser.goto(f"{server.url}/c/club/manage/")
    organiser.get_by_role("link", name="Viewing links").click()
    organiser.get_by_label("Who or what is it for?").fill("The screen in the hall")
    organiser.get_by_role("button", name="Make a viewing link").click()
    expect(organiser.locator(".qr")).to_be_visible()
    check_page(organiser)
    wall = following(new_page(), organiser.locator("code.address").inner_text())
    assert wall.url == f"{server.url}/c/club/projector/"
    hall.draw()
    expect(wall.locator(".slide.current h2")).to_have_text("Round 1 · Where to sit", **SOON)
    organiser.get_by_role("link", name="All viewing links").click()
    check_page(organiser)
    organiser.once("dialog", lambda dialog: dialog.accept())
    organiser.get_by_role("button", name="Revoke").click()
    expect(organiser.locator(".messages")).to_contain_text("no longer works")
    cast.add_players("Zita")
    expect(wall.locator('[data-live-trouble="gone"]')).to_be_visible(**SOON)


def test_an_organiser_adds_a_webhook_tests_it_and_sends_again(cast, server, new_page):
    page = signed_in(cast, new_page())
    with Receiver(500) as receiver:
        page.goto(f"{server.url}/c/club/manage/webhooks/")
        page.locator("summary").click()
        check_page(page)
        page.get_by_label("The address to send to").fill(receiver.url)
        page.get_by_role("button", name="Add a webhook").click()
        assert page.get_by_label("The webhook’s secret").input_value().startswith("whsec_")
        page.get_by_role("link", name=receiver.url).click()
        page.get_by_role("button", name="Send a test").click()
        expect(page.locator("#live li")).to_contain_text("did not accept it", **SOON)
        check_page(page)
        receiver.status = 200
        page.get_by_role("button", name="Send again").click()
        expect(page.locator("#live .badge")).to_have_text("Delivered", **SOON)
    assert len({headers["webhook-id"] for _, headers, _ in receiver.got}) == 1
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete it").click()
    expect(page.locator(".empty")).to_contain_text("No webhooks")
