"""Redraws table.png from the running product, with made-up players: `make screenshot`."""

import base64
import tempfile
from pathlib import Path

from benchmarks.harness import Line
from tests.chromium import launched_chromium
from tests.journeys.table.phone import Phone
from tests.services import Server, Site

SCREEN = {"width": 372, "height": 700}
FRAME = "width: 372px; margin: 14px; border: 9px solid #20241f; border-radius: 30px"


def seat_players(server, token):
    def create(what, **body):
        return Line(server.port).ask(f"clubs/club/{what}/", body, 201, Authorization=f"Bearer {token}").json()

    ids = [create("players", name=name)["id"] for name in ("Ona", "Jonas", "Rasa", "Petras")]
    table = create("tables", name="Table 3")
    create("matches", sides={"a": ids[:2], "b": ids[2:]}, table=table["id"])
    return table["url"]


def screens(browser, url):
    page = browser.new_page(viewport=SCREEN, device_scale_factor=2, locale="en")
    phone = Phone(page, url)

    def screen():
        page.wait_for_selector(".sending:not(.behind)")
        page.mouse.move(0, 0)
        return page.screenshot()

    phone.sevens("Rasa", 2)
    phone.auction("Ona", won=False, margin="2 to 30")
    phone.sevens("Jonas", 3, knock="Knocked")
    phone.auction("Petras", margin="2 to 30")
    yield screen()
    phone.tap("Petras", exact=True)
    phone.tap("2 sevens")
    yield screen()
    phone.tap("Declarers won")
    phone.auction("Jonas", won=False, margin="No points")
    phone.has_sent_everything()
    page.emulate_media(color_scheme="dark")
    Phone(page, f"{url}?lang=lt")
    yield screen()


def side_by_side(browser, pictures, name):
    shots = [base64.b64encode(png).decode() for png in pictures]
    page = browser.new_page(viewport={"width": 1400, "height": 800}, device_scale_factor=1.25)
    phones = "".join(f'<img style="{FRAME}" src="data:image/png;base64,{shot}">' for shot in shots)
    page.set_content(f'<div style="display: inline-flex">{phones}</div>')
    page.locator("div").screenshot(path=Path(__file__).with_name(name), omit_background=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.run("create_club", "club", "--name", "Made-up club")
        token = site.run("create_token", "--club", "club", "--role", "organiser").stdout.strip()
        with Server(site) as server, launched_chromium() as browser:
            side_by_side(browser, screens(browser, seat_players(server, token)), "table.png")


if __name__ == "__main__":
    main()
