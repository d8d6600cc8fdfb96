"""The table's page: bytes of a first load, and tap to paint on a slow phone."""

import select
import socket
import socketserver
import statistics
import tempfile
import threading
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page

from benchmarks.harness import Line
from tests.chromium import launched_chromium
from tests.services import Server, Site

SLOWDOWN = 4
TAPS = 20
SHEETS = (0, 40)
PLAYERS = 60
LIMITS = {"bytes": 100_000, "tap": 100}
# From the click's own timestamp until the frame that shows the new line has been painted.
TIME_THE_NEXT_TAP = """() => { window.tap = new Promise((done) => {
  const lines = () => document.querySelectorAll(".play-hands .hand").length;
  const before = lines();
  addEventListener("click", (click) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    const shown = lines() === before + 1;
    channel.port1.onmessage = () => done(shown ? performance.now() - click.timeStamp : null);
    channel.port2.postMessage(0);
  }), { once: true });
}); }"""


class Meter(socketserver.ThreadingTCPServer):
    """A relay on loopback that counts every byte the server sends, headers and service worker included."""

    daemon_threads = True

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.port = port
        self.sizes: list[int] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, browser: Any, address: Any) -> None:
        with socket.create_connection(("127.0.0.1", self.port)) as server:
            while True:
                source = select.select([browser, server], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                (server if source is browser else browser).sendall(data)
                if source is server:
                    self.sizes.append(len(data))


def seated_table(line: Line, token: str, hands: int) -> str:
    """The path of a table whose match has so many hands, none of which ends it."""

    def create(what: str, **body: object) -> Any:
        return line.ask(f"clubs/club/{what}/", body, 201, Authorization=f"Bearer {token}").json()

    ids = [create("players", name=f"Player {number}")["id"] for number in range(1, PLAYERS + 1)]
    table = create("tables", name="Table")
    played = [{"kind": "sevens", "declarer": "ab"[n % 2], "sevens": 2, "won": True} for n in range(hands)]
    create("matches", sides={"a": ids[:2], "b": ids[2:4]}, table=table["id"], hands=played)
    return str(urlsplit(table["url"]).path)


def phone(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 360, "height": 640}, locale="en", has_touch=True)
    page.goto(url)
    page.wait_for_selector("#question")
    return page


def enter_hand(page: Page, number: int) -> float:
    """Milliseconds from the last of the three taps to the paint."""
    for name in (f"Player {1 + number % 4}", "1 seven"):
        page.locator(".panel").get_by_role("button", name=name).tap()
    page.wait_for_selector(".shield", state="detached")
    page.evaluate(TIME_THE_NEXT_TAP)
    page.locator(".result.won").tap()
    return float(page.evaluate("window.tap"))


def first_load(browser: Browser, server: Server, path: str) -> int:
    with Meter(server.port) as meter:
        page = phone(browser, f"http://127.0.0.1:{meter.server_address[1]}{path}")
        page.wait_for_timeout(3000)
        page.close()
        meter.shutdown()
        return sum(meter.sizes)


def tap_times(browser: Browser, url: str) -> list[float]:
    page = phone(browser, url)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    times = [enter_hand(page, number) for number in range(TAPS)]
    page.close()
    return times


def report(what: str, times: list[float], limit: int) -> None:
    print(
        f"{what:<44} median {statistics.median(times):5.0f} ms   worst {max(times):5.0f} ms   limit {limit}"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), AVINAS_THROTTLE="off")
        token = site.found_club()
        with Server(site) as server, launched_chromium() as browser:
            line = Line(server.port)
            path = seated_table(line, token, 40)
            size = first_load(browser, server, path)
            print(f"{'First load, at hand 40':<44} {size} bytes   limit {LIMITS['bytes']}")
            for hands in SHEETS:
                times = tap_times(browser, server.url + seated_table(Line(server.port), token, hands))
                report(f"Tap to paint from hand {hands + 1}, CPU slowed {SLOWDOWN}x", times, LIMITS["tap"])


if __name__ == "__main__":
    main()
