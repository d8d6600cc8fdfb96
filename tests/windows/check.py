"""Runs the Windows bundle under Wine, on loopback: `make windows-check`. Wine is not Windows."""

import gzip
import json
import shutil
import subprocess
import tempfile
import time
from itertools import islice
from pathlib import Path

import requests

from deploy.windows import build
from tests.hall import Volunteer
from tests.releases.keep import FOLDER, SECRET_KEY
from tests.services import wait_for
from tests.windows.wine import Window, Wine, install_tools

STARTED = time.monotonic()
CAT_FOR_B = [{"kind": "auction", "declarer": "b1", "won": False, "margin": "no_points"}] * 2


def passed(what):
    print(f"{time.monotonic() - STARTED:4.0f} s  ok  {what}", flush=True)


def published(ona, what):
    answer = ona.api(f"clubs/club/{what}")
    return not answer["stale"] and len(answer["results"]) == 2


def first_evening(wine, launcher):
    window = Window(wine, launcher)
    window.wait_until_ready()
    [link] = wine.drive.glob("users/*/AppData/Local/avinas-club/hall-link")
    ona = Volunteer(link.read_text())
    assert "Phones connected: 0" in ona.found_club(), ona.text
    assert "fall asleep" not in ona.text
    assert "Neuždarykite" in window.text, window.text
    passed("a first start, with the data in the user's folder and sleep held off")

    again = Window(wine, launcher)
    assert again.process.wait(120) == 0, again.text
    wait_for(lambda: f":{window.port}/hall/" in again.text, 10, "the first one's address")
    passed("a second start points to the first")

    changes = f"{window.url}/api/v1/clubs/club/changes/"
    with ona.session.get(changes, headers={"Accept": "text/event-stream"}, stream=True, timeout=60) as stream:
        lines = stream.iter_lines()
        assert next(lines) == b": live"
        a, b = (ona.api("clubs/club/players/", {"name": name})["id"] for name in ("Birutė", "Žygis"))
        assert any(b"changed" in line for line in islice(lines, 6))
    passed("a stream")
    match = ona.api("clubs/club/matches/", {"sides": {"a": [a], "b": [b]}})
    for hand in CAT_FOR_B:
        match = ona.api(f"matches/{match['id']}/hands/", hand)
    assert match["outcome"], match
    wait_for(
        lambda: published(ona, "standings/?by=players") and published(ona, "ratings/"), 180, "the tables"
    )
    card = ona.api("clubs/club/tables/", {"name": "1"})["url"]
    assert "Žaidimo taisyklės" in requests.get(f"{card}?lang=lt").text
    for page in ("api/v1/schema/", "api/v1/docs/"):
        assert requests.get(f"{window.url}/{page}").ok
    passed("a match, its fresh standings and ratings, and a table's page in Lithuanian")

    (stick := wine.drive / "Atmintukas ąčę").mkdir()
    ona.send(action="copy", folder=wine.windows_path(stick))
    assert "The backup is made" in ona.send(action="back-up"), ona.text
    ona.api("clubs/club/players/", {"name": "Rasa"})
    [copy] = stick.glob("*/evening-*.zip")
    assert "is restored" in ona.send(action="upload", files={"file": (copy.name, copy.read_bytes())}), (
        ona.text
    )
    assert ona.players() == ["Birutė", "Žygis"]
    passed("a backup, its copy in another folder, and its restore")

    assert "has stopped" in ona.send(action="stop")
    window.wait_until_all_has_ended()
    assert window.process.wait(30) == 0, window.text
    assert len([*stick.glob("*/evening-*.zip")]) == 2
    passed("Stop backs up and ends every process")
    return link.parent


def upgrade(wine, launcher, data):
    shutil.rmtree(data)
    data.mkdir()
    (data / "avinas.sqlite3").write_bytes(gzip.decompress((FOLDER / "1.0/avinas.sqlite3.gz").read_bytes()))
    (data / "secret-key").write_text(SECRET_KEY)
    seen = json.loads((FOLDER / "1.0/seen.json").read_text("utf-8"))
    # Wine's cmd would die of Ctrl+C and take the window along, hiding whether the program had heard it.
    window = Window(wine, launcher, through_cmd=False)
    window.wait_until_ready()
    for path in (path for path in seen["answers"] if path.startswith("matches/") and path.count("/") == 2):
        now = requests.get(
            f"{window.url}/api/v1/{path}", headers={"Authorization": f"Bearer {seen['token']}"}
        )
        assert [hand["id"] for hand in now.json()["hands"]] == [
            hand["id"] for hand in seen["answers"][path]["hands"]
        ]
    assert len([*data.glob("backups/before-upgrade-*.zip")]) == 1
    passed("a start on release 1.0's data, which is backed up first")
    window.press_ctrl_c()
    window.wait_until_all_has_ended()
    wait_for(lambda: "sustabdyta" in window.text, 10, "its last word")
    passed("Ctrl+C ends every process")


def closing_the_window(wine, launcher):
    window = Window(wine, launcher)
    window.wait_until_ready()
    window.close()
    window.wait_until_all_has_ended()
    passed("closing the window ends every process")


def piped_output(wine, folder):
    command = ["wine", folder / "program/python.exe", "-m", "avinas_club", "restore", "Ąžuolas.zip"]
    done = subprocess.run(command, env=wine.env, cwd=wine.drive, input=b"", capture_output=True, timeout=120)
    assert "Ąžuolas".encode() in done.stderr, done
    passed("Lithuanian letters in piped output")


def main():
    install_tools()
    with tempfile.TemporaryDirectory() as prefix, Wine(Path(prefix)) as wine:
        folder = wine.drive / "Mūsų klubas" / "Ąžuolų salė (2)"
        shutil.unpack_archive(build.ZIP, folder)
        launcher = folder / "Avinas Club.cmd"
        upgrade(wine, launcher, first_evening(wine, launcher))
        closing_the_window(wine, launcher)
        piped_output(wine, folder)


if __name__ == "__main__":
    main()
