"""What only a real browser can show of a lost signal. `tests/phone` has the rest."""

import pytest

from games.keys import path_of
from games.operations.tables import replace_table_key
from players.changes import SYSTEM
from tests.browser import PHONE, check_page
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
    phone.sees("5 waiting to be sent")
    signal[0] = True
    phone.has_sent_everything()
    second_tab.has_sent_everything()
    page.context.unroute_all(behavior="ignoreErrors")
    matches = cast.organiser.get(f"{cast.path}matches/")["results"]
    assert [(m["status"], m["hands_played"], m["names"]["b"]) for m in matches] == [
        ("playing", 1, ["Rasa"]),
        ("finished", 2, ["Rasa"]),
    ]


def test_a_replaced_card_lists_what_waits_and_a_refusal_is_accessible(cast, new_phone, on_server):
    phone = new_phone()
    phone.lose_signal()
    phone.sevens("Ona", 2)
    replace_table_key(SYSTEM, cast.table)
    phone.regain_signal()
    phone.sees("This table’s card has been replaced.")
    phone.sees("Hand 1: 2 rams to Aldona and Petras", ".notice .entries")
    check_page(phone.page)
    phone.page.reload()
    phone.sees("Hand 1: 2 rams to Aldona and Petras", "#stranded")
    Phone(phone.page, path_of(cast.table)).has_sent_everything()
    assert on_server() == ["b 2 rams"]
