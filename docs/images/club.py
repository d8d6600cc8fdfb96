"""Redraws player.png and dashboard.png from the demo club: `make screenshot`."""

import tempfile
from pathlib import Path

from playwright.sync_api import Browser

from docs.images.screenshot import SCREEN, side_by_side
from tests.chromium import launched_chromium
from tests.services import Server, Site


def pictures(browser: Browser, home: str) -> None:
    page = browser.new_page(viewport=SCREEN, device_scale_factor=2, locale="en")
    page.goto(f"{home}players/")
    page.locator("li", has_text="Irena").get_by_role("button").click()
    page.wait_for_selector(".me")
    shots = [page.screenshot()]
    page.goto(f"{home}standings/")
    page.locator(".mine summary").click()
    shots.append(page.screenshot())
    page.emulate_media(color_scheme="dark")
    page.goto(f"{home}?lang=lt")
    page.wait_for_selector(".me")
    page.locator("#race").evaluate("(race) => race.scrollIntoView()")
    side_by_side(browser, [*shots, page.screenshot()], "player.png")

    page = browser.new_page(viewport={"width": 1200, "height": 1000}, locale="en")
    page.goto(home)
    first, last = (page.locator(id).bounding_box() for id in ("#playing", "#highlights"))
    clip = {"x": 0, "y": first["y"], "width": 1200, "height": last["y"] + last["height"] + 20 - first["y"]}
    page.screenshot(path=Path(__file__).with_name("dashboard.png"), clip=clip, full_page=True)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Site(Path(folder)), "--demo") as server,
        launched_chromium() as browser,
    ):
        pictures(browser, f"{server.url}/c/demo/")
