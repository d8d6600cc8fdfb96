"""A club of 20,000 matches, scored hand by hand, comes in through a real server's pages and goes out again.

A few matches are played through the API. Their export is multiplied with fresh ids and times, which are what
does not compress.
"""

import argparse
import gzip
import io
import json
import re
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from random import Random
from uuid import UUID

import requests

from benchmarks.harness import Line
from benchmarks.imports import PATIENCE, largest_process, repeating
from tests.services import Server, Site

PLAYED, SEVENS_IN_A_MATCH = 5, 32
AN_ID, A_TIME = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"), re.compile(r":\d\d:\d\d\.\d+Z")
SIGN_IN = (
    "from django.test import Client; user = User.objects.create_user('organiser'); client = Client();"
    "Membership.objects.create(user=user, club=Club.objects.get(), role='organiser');"
    "client.force_login(user); print(client.session.session_key)"
)


def exported(port: int, bearer: str) -> bytes:
    connection = Line(port).connection
    connection.request("GET", "/api/v1/clubs/club/export/", headers={"Authorization": bearer})
    return connection.getresponse().read()


def played(port: int, bearer: str, chance: Random) -> bytes:
    line = Line(port)

    def post(path: str, body: object) -> str:
        return str(line.ask(path, body, 201, Authorization=bearer).json()["id"])

    sides = {side: [post("clubs/club/players/", {"name": f"{side}{n}"}) for n in (1, 2)] for side in "ab"}
    for _ in range(PLAYED):
        hands = f"matches/{post('clubs/club/matches/', {'sides': sides})}/hands/"
        for _ in range(SEVENS_IN_A_MATCH):
            facts = {
                "declarer": chance.choice("ab"),
                "sevens": chance.randint(1, 3),
                "won": chance.random() < 0.6,
            }
            post(hands, {"kind": "sevens", **facts})
        for _ in range(4):
            post(hands, {"kind": "auction", "declarer": "a", "won": True, "margin": "no_points"})
    return exported(port, bearer)


def multiplied(export: bytes, count: int, chance: Random) -> tuple[bytes, int]:
    """The compressed file, and its plain size."""
    club = json.loads(export)
    matches = [json.dumps(match, separators=(",", ":")) for match in club.pop("matches")]
    kept, packed = set(AN_ID.findall(head := json.dumps(club))), io.BytesIO()
    with gzip.open(packed, "wb", 6) as file:
        file.write(f'{head[:-1]},"matches":['.encode())
        for number in range(count):
            text = matches[number % PLAYED]
            ids = {
                id: str(UUID(int=chance.getrandbits(128))) for id in sorted(set(AN_ID.findall(text)) - kept)
            }
            times = {
                at: f":{chance.randrange(60):02}:{chance.uniform(10, 59):.6f}Z" for at in A_TIME.findall(text)
            }
            for old, new in (ids | times).items():
                text = text.replace(old, new)
            file.write(("," * bool(number) + text).encode())
        file.write(b"]}")
        size = file.tell()
    return packed.getvalue(), size


def a_server(stack: ExitStack) -> tuple[Server, str]:
    site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())), None, AVINAS_THROTTLE="off")
    return stack.enter_context(Server(site)), f"Bearer {site.found_club()}"


class Organiser:
    """Signed in, and using the pages' forms as a browser would."""

    def __init__(self, server: Server) -> None:
        self.pages, self.browser = f"{server.url}/c/club/manage/", requests.Session()
        self.browser.trust_env = False
        self.browser.cookies["sessionid"] = server.site.run("shell", "-v0", "-c", SIGN_IN).stdout.split()[-1]

    def _get(self, url: str) -> requests.Response:
        (page := self.browser.get(url, timeout=PATIENCE)).raise_for_status()
        return page

    def _send(self, url: str, until: str, **files: bytes) -> str:
        form = {"csrfmiddlewaretoken": self.browser.cookies["csrftoken"]}
        page = self.browser.post(url, form, files=files, timeout=PATIENCE)
        deadline = time.monotonic() + PATIENCE
        while "<progress" in page.text and time.monotonic() < deadline:
            time.sleep(1)
            page = self._get(page.url)
        if until not in page.text:
            raise RuntimeError(f"{page.url} ({page.status_code}) does not offer {until}")
        return page.url

    def bring_in(self, data: bytes) -> None:
        preview = self._send(self._get(f"{self.pages}import/").url, "confirm/", file=data)
        self._send(f"{preview}confirm/", "undo/")

    def take_out(self) -> int:
        return len(self._get(f"{self.pages}export/club.json.gz").content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=20_000)
    count, chance = parser.parse_args().matches, Random(1)
    with ExitStack() as stack:
        server, bearer = a_server(stack)
        data, size = multiplied(played(server.port, bearer, chance), count, chance)
    print(f"{count:,} matches: {size / 1e6:.0f} MB plain, {len(data) / 1e6:.1f} MB compressed", flush=True)
    with ExitStack() as stack:
        organiser = Organiser(server := a_server(stack)[0])
        steps: dict[str, Callable[[], int | None]] = {
            "in": lambda: organiser.bring_in(data),
            "out": organiser.take_out,
        }
        for name, step in steps.items():
            sizes: list[int] = []
            with repeating(lambda: sizes.append(largest_process(server)), 0.1):  # noqa: B023
                started, written = time.perf_counter(), step()
            file = f", {written / 1e6:.1f} MB written" if written else ""
            print(
                f"{name:3} {time.perf_counter() - started:5.0f} s, peak {max(sizes) / 1e6:.0f} MB{file}",
                flush=True,
            )


if __name__ == "__main__":
    main()
