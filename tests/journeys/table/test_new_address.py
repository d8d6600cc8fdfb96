"""The laptop gets another address while a phone still holds hands."""

import pytest

from common.addresses import HALL_ADDRESS
from games.keys import path_of
from tests.journeys.table.phone import Phone

pytestmark = pytest.mark.once


def test_waiting_hands_are_carried_to_the_new_address_and_sent_once(
    new_page, cast, on_server, live_server, monkeypatch, settings
):
    monkeypatch.setenv(HALL_ADDRESS, "127.0.0.1")
    settings.ALLOWED_HOSTS = ["*"]
    port, page = live_server.url.rpartition(":")[2], new_page(service_workers="block")
    page.clock.install()
    old = Phone(page, f"http://localhost:{port}{path_of(cast.table)}")
    old.sevens("Ona")
    old.has_sent_everything()
    page.context.route("http://localhost:*/**", lambda route: route.abort())
    old.sevens("Ona", 2)
    old.sevens("Aldona", 3)
    old.sees("No signal", ".bar")
    assert old.button("New address?").is_hidden()
    page.clock.run_for(50_000)

    def carry(typed):
        page.once("dialog", lambda dialog: dialog.accept(typed))
        with page.expect_popup() as opened:
            old.tap("New address?")
        opened.value.locator(".bar", has_text="Everything is sent").wait_for()
        assert opened.value.url == f"http://127.0.0.1:{port}{path_of(cast.table)}"

    carry("127.0.0.1")
    written = on_server()
    assert len(written) == 3
    carry(f" http://127.0.0.1:{port}/ ")
    assert on_server() == written
    old.regain_signal()
    old.has_sent_everything()
    assert on_server() == written

    page.goto(f"{path_of(cast.table)}?carry#cut%20off")
    old.sees("were not carried over", "#carried:visible")
