"""Redraws the hosting page's pictures from the running product: `make screenshot`."""

import tempfile
from http.client import HTTPConnection
from pathlib import Path

from docs.images.screenshot import SCREEN, seat_players
from tests.chromium import launched_chromium
from tests.hall import PASSWORD, Hall
from tests.journeys.table.phone import Phone
from tests.services import Site

HERE = Path(__file__).parent
# The hall is on loopback; the pictures show an address as a router would give it.
ADDRESS = "192.168.1.20:8000"


def first_run(page, hall):
    page.goto(hall.link)
    page.fill("[name=name]", "Jurbarko klubas")
    page.fill("[name=slug]", "club")
    page.fill("[name=username]", "ona")
    for name in ("password", "again"):
        page.fill(f"[name={name}]", PASSWORD)
    page.locator("main").screenshot(path=HERE / "hall-first.png")
    page.get_by_role("button", name="Create and begin").click()


def control(page, hall):
    for number in range(2, 8):
        line = HTTPConnection("127.0.0.1", hall.port, source_address=(f"127.0.0.{number}", 0))
        line.request("GET", "/healthz", headers={"Host": ADDRESS})
        line.getresponse().read()
    page.get_by_role("button", name="Back up now").click()
    page.get_by_text("The backup is made").wait_for()
    page.goto(hall.link)
    page.screenshot(path=HERE / "hall.png")


def stranded_phone(page, card):
    page.clock.install()
    phone = Phone(page, card)
    phone.lose_signal()
    phone.sevens("Rasa", 2)
    phone.sees("No signal", ".bar")
    page.clock.run_for(50_000)
    page.evaluate("scrollTo(0, 0)")
    page.mouse.move(0, 0)
    page.screenshot(path=HERE / "hall-phone.png")


def main():
    with tempfile.TemporaryDirectory() as folder, launched_chromium() as browser:
        site = Site(Path(folder), AVINAS_PUBLIC_URL=f"http://{ADDRESS}")
        with Hall(site, "--no-browser") as hall:
            page = browser.new_page(viewport={"width": 1200, "height": 820}, locale="en")
            first_run(page, hall)
            control(page, hall)
            token = site.run("create_token", "--club", "club", "--role", "organiser").stdout.strip()
            card = seat_players(hall, token).replace(f"http://{ADDRESS}", hall.url)
            stranded_phone(browser.new_page(viewport=SCREEN, locale="en", service_workers="block"), card)


if __name__ == "__main__":
    main()
