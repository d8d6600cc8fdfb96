"""No hand is lost or doubled when the signal, the answer, the key or the match goes."""

import pytest
from playwright.sync_api import expect

from games.keys import path_of
from games.operations.tables import replace_table_key
from players.changes import SYSTEM
from tests.browser import PHONE, check_page
from tests.cast import CAT_FOR_B, sevens
from tests.chromium import chromium_path
from tests.journeys.table.phone import Phone

pytestmark = pytest.mark.once


def test_offline_reload_close_the_browser_and_reconnect(cast, on_server, chromium, live_server, tmp_path):
    def launch(offline):
        return chromium.browser_type.launch_persistent_context(
            tmp_path,
            executable_path=chromium_path(),
            base_url=live_server.url,
            viewport=PHONE,
            offline=offline,
        )

    with launch(offline=False) as browser:
        phone = Phone(browser.new_page(), path_of(cast.table))
        phone.sevens("Ona", 1)
        phone.has_sent_everything()
        phone.page.evaluate("""async () => {
          await navigator.serviceWorker.ready;
          while (!await caches.match(location.pathname)) await new Promise((go) => setTimeout(go, 50));
        }""")
        checked = browser.new_cdp_session(phone.page).send("Page.getInstallabilityErrors")
        assert checked["installabilityErrors"] == []
        browser.set_offline(True)
        phone.sevens("Ona", 2)
        phone.auction("Petras")
        phone.sees("No signal. 2 waiting to be sent")
        phone.reload()
        phone.sees("2 waiting to be sent")
    assert on_server() == ["b 1 rams"]

    with launch(offline=True) as browser:
        # The server is broken too, so the page can only come from the service worker's cache.
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("avinas_club.pages.table.views.scoring_page", None)
            phone = Phone(browser.new_page(), path_of(cast.table))
        phone.shows_hands(
            "1 ram to Aldona and Petras", "2 rams to Aldona and Petras", "1 mark to Ona and Jonas"
        )
        browser.set_offline(False)
        phone.has_sent_everything()
    assert on_server() == ["b 1 rams", "b 2 rams", "a 1 marks"]


def test_on_plain_http_two_matches_wait_in_order_and_a_second_tab_shares_them(cast, new_page, live_server):
    assert cast.players
    page = new_page()
    hall = "http://laptop.test"
    signal = [True]

    def to_the_server(route):
        if "/api/" in route.request.url and not signal[0]:
            return route.abort()
        return route.fulfill(response=route.fetch(url=route.request.url.replace(hall, live_server.url)))

    page.context.route(f"{hall}/**", to_the_server)
    phone = Phone(page, hall + path_of(cast.table))
    assert page.evaluate("[isSecureContext, 'serviceWorker' in navigator]") == [False, False]
    signal[0] = False
    phone.tap("Ona", exact=True)
    page.get_by_label("Find a name").fill("Rasa")
    phone.tap("Add a guest")
    phone.tap("Only two")
    phone.tap("Start the match")
    for _ in range(2):
        phone.auction("Rasa", won=False, margin="No points")
    phone.tap("Play again")
    second_tab = Phone(page.context.new_page(), page.url)
    second_tab.sevens("Ona", 4)
    phone.sees("6 waiting to be sent")
    signal[0] = True
    phone.has_sent_everything()
    second_tab.has_sent_everything()
    page.context.unroute_all(behavior="ignoreErrors")
    matches = cast.organiser.get(f"{cast.path}matches/")["results"]
    assert [(m["status"], m["hands_played"], m["names"]["b"]) for m in matches] == [
        ("playing", 1, ["Rasa"]),
        ("finished", 2, ["Rasa"]),
    ]


def test_a_lost_answer_doubles_nothing_and_can_be_undone(new_phone, on_server):
    phone = new_phone()
    sent = []

    def lose_the_answer(route):
        sent.append(route.request.post_data_json)
        route.fetch()
        route.fulfill(body="<h1>Sign in to the hall's wifi</h1>", content_type="text/html")

    phone.page.context.route("**/api/**/hands/", lose_the_answer)
    phone.sevens("Ona", 2)
    phone.sees("No signal. 1 waiting to be sent")
    assert (on_server(), sent[0]["after"]) == (["b 2 rams"], None)
    phone.sevens("Ona", 2)
    phone.regain_signal()
    phone.has_sent_everything()
    assert on_server() == ["b 2 rams", "b 2 rams"]

    phone.page.context.route("**/api/**/hands/", lose_the_answer)
    phone.auction("Ona")
    phone.sees("No signal. 1 waiting to be sent")
    assert len(on_server()) == 3
    phone.tap("Undo")
    phone.regain_signal()
    phone.has_sent_everything()
    assert on_server() == ["b 2 rams", "b 2 rams"]


def test_hands_wait_for_the_new_card_when_the_key_is_replaced(cast, new_phone, on_server):
    phone = new_phone()
    phone.lose_signal()
    phone.sevens("Ona", 2)
    replace_table_key(SYSTEM, cast.table)
    phone.regain_signal()
    phone.sees("This table’s card has been replaced.")
    phone.sees("Hand 1: 2 rams to Aldona and Petras", ".notice .entries")
    phone.page.reload()
    phone.sees("Hand 1: 2 rams to Aldona and Petras", "#stranded")
    Phone(phone.page, path_of(cast.table)).has_sent_everything()
    assert on_server() == ["b 2 rams"]


def test_hands_wait_while_the_match_is_locked_and_the_next_match_goes_on(cast, match, new_phone, on_server):
    phone = new_phone()
    phone.lose_signal()
    phone.sevens("Ona", 2)
    cast.organiser.patch(match, {"locked": True})
    phone.regain_signal()
    phone.sees("Not accepted. This match is locked.")
    check_page(phone.page)
    cast.organiser.patch(match, {"locked": False})
    phone.tap("Try again")
    phone.has_sent_everything()
    assert on_server() == ["b 2 rams"]

    phone.lose_signal()
    phone.sevens("Ona", 3)
    cast.organiser.put(f"{match}result/", {"winner": "a"})
    following = cast.match(table=cast.table.id)["id"]
    phone.regain_signal()
    phone.tap("Open it")
    phone.sevens("Ona", 4)
    phone.sees("Hand 2: 3 rams to Aldona and Petras", ".notice .entries")
    expect(phone.page.locator(".play-hands .badge")).to_have_count(0)
    assert cast.organiser.get(f"matches/{following}/")["rams"]["b"] == 4
    phone.tap("Discard")
    phone.sees("Discard this for good? Hand 2: 3 rams")
    phone.page.locator(".panel").get_by_role("button", name="Discard").click()
    phone.has_sent_everything()


def test_a_hand_that_came_after_the_ending_can_reopen_the_match(cast, match, new_phone, on_server):
    phone = new_phone()
    phone.lose_signal()
    phone.sevens("Ona", 2)
    cast.organiser.put(f"{match}ruling/", {"kind": "time"})
    cast.phone.put(f"{match}end/", {"after": None})
    phone.regain_signal()
    phone.tap("Go on with the match")
    phone.has_sent_everything()
    assert on_server() == ["b 2 rams"]


def test_agreeing_to_a_result_that_has_changed_is_reported_and_not_retried(cast, match, new_phone):
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    *_, last = [cast.organiser.post(f"{match}hands/", hand)["hands"][-1] for hand in CAT_FOR_B]
    phone = new_phone()
    phone.lose_signal()
    phone.tap("We agree", "Ona and Jonas")
    cast.organiser.put(f"{match}hands/{last['id']}/", sevens())
    phone.regain_signal()
    phone.sees("Not accepted. The result is no longer the one that you saw.")
    phone.has_sent_everything()
    phone.sees("Who declared?")


def test_a_browser_that_saves_nothing_says_so_and_still_sends(cast, new_page, on_server):
    page = new_page(service_workers="block")
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    phone = Phone(page, path_of(cast.table))
    phone.sees("This browser is not saving anything.")
    phone.sevens("Ona", 2)
    phone.has_sent_everything()
    assert on_server() == ["b 2 rams"]


def test_a_server_in_trouble_is_not_blamed_on_the_signal(new_phone, on_server):
    phone = new_phone()
    phone.page.context.route("**/api/**", lambda route: route.fulfill(status=503, body="away"))
    phone.sevens("Ona", 2)
    phone.sees("Server trouble. 1 waiting to be sent")
    phone.regain_signal()
    phone.has_sent_everything()
    assert on_server() == ["b 2 rams"]
