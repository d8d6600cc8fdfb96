"""`avinas hall`, as the volunteer meets it."""

import gzip
import os
import pty
import re
import signal
import socket
import subprocess
import zipfile
from http.client import HTTPConnection

import psutil
import pytest
import requests

from tests.hall import PASSWORD, Hall, Volunteer
from tests.releases.keep import FOLDER
from tests.services import Site, free_port, wait_for

pytestmark = pytest.mark.once


def names_in(folder, pattern="*.zip"):
    return sorted(path.name for path in folder.glob(pattern))


def test_from_the_first_start_to_stop_and_then_to_another_laptop(tmp_path):
    browser, opened, stick = tmp_path / "browser", tmp_path / "opened", tmp_path / "Atmintukas ą"
    browser.write_text(f'#!/bin/sh\necho "$1" >> {opened}\n')
    browser.chmod(0o755)
    stick.mkdir()
    site = Site(tmp_path / "data", BROWSER=str(browser)).migrated()
    with Hall(site) as hall:
        wait_for(lambda: opened.read_text().split() == [hall.link])
        subprocess.run(hall.command(), env=site.env, check=True, timeout=60)
        assert opened.read_text().split() == [hall.link] * 2

        ona = Volunteer(hall.link)
        assert "Phones connected: 0" in ona.found_club()
        assert "fall asleep" not in ona.text
        phone = HTTPConnection("127.0.0.1", hall.port, source_address=("127.0.0.2", 0))
        phone.request("GET", "/")
        assert phone.getresponse().status == 200
        phone.close()
        assert "Phones connected: 1" in ona.open(ona.page.url)
        assert "A phone got through" in ona.text

        assert "no such folder" in ona.send(action="copy", folder=stick / "gone")
        assert "They are copied to" in ona.send(action="copy", folder=stick)
        ona.api("clubs/club/players/", {"name": "Birutė"})
        ona.send(action="back-up")
        early = ona.backups()[0]
        ona.api("clubs/club/players/", {"name": "Žygis"})
        assert "cut off, damaged" in ona.send(action="upload", files={"file": ("a.zip", b"PK")})
        assert "out of date" in ona.open(f"{hall.url}/hall/?download=../secret-key")
        assert "is restored" in ona.send(action="restore", name=early)
        assert ona.players() == ["Birutė"]
        [replaced] = [name for name in ona.backups() if name.startswith("before-restore")]
        download = ona.session.get(f"{hall.url}/hall/?download={replaced}").content
        card = ona.api("clubs/club/tables/", {"name": "1"})["url"].removeprefix(hall.url)

        family = hall.family()
        assert "has stopped" in ona.send(action="stop")
        assert hall.process.wait(60) == 0
        assert psutil.wait_procs(family, 20)[1] == []
    [copies] = stick.iterdir()
    assert names_in(copies) == names_in(site.folder / "backups")
    last = names_in(copies, "evening-*")[-1]
    assert last > early

    with Hall(Site(tmp_path / "other").migrated(), "--no-browser") as hall:
        ona = Volunteer(hall.link)
        ona.found_club()
        assert "is restored" in ona.send(
            action="upload", files={"file": (last, (copies / last).read_bytes())}
        )
        assert requests.get(hall.url + card).status_code == 200
        ona.open(f"{hall.url}/sign-in/?next=/hall/")
        ona.send(username="ona", password=PASSWORD)
        ona.send(action="upload", files={"file": (replaced, download)})
        assert ona.players() == ["Birutė", "Žygis"]
        ona.api("clubs/club/players/", {"name": "Rasa"})
        hall.process.send_signal(signal.SIGHUP)
        assert hall.process.wait(60) == 0
    with zipfile.ZipFile(max((tmp_path / "other/backups").glob("evening-*"))) as backup:
        assert b"Rasa" in backup.read("avinas.sqlite3")
        assert backup.read("secret-key").decode() == (site.folder / "secret-key").read_text()


def test_an_upgrade_is_backed_up_first_and_that_backup_mends_a_damaged_database(tmp_path):
    site, database = Site(tmp_path), tmp_path / "avinas.sqlite3"
    database.write_bytes(gzip.decompress((FOLDER / "1.0/avinas.sqlite3.gz").read_bytes()))
    with Hall(site, "--no-browser") as hall:
        [before] = tmp_path.glob("backups/before-upgrade-*")
        assert b"players_changecounter" not in zipfile.ZipFile(before).read("avinas.sqlite3")
    with database.open("r+b") as file:
        file.write(b"not a database at all")
    said = subprocess.run(
        hall.command(), env=site.env, capture_output=True, text=True, input="\n", timeout=60
    )
    assert (said.returncode, len(said.stderr.splitlines())) == (1, 2)
    assert re.search("sugadinta.\n.* is damaged", said.stderr)

    keyboard, window = pty.openpty()
    hall = Hall(site, "--no-browser")
    hall.options["stdin"] = window
    os.write(keyboard, b"\n\n")
    with socket.create_server(("127.0.0.1", hall.port)), pytest.MonkeyPatch.context() as patch:
        patch.setattr(hall, "ready", lambda: "/hall/?key=" in hall.output)
        with hall:
            assert f"Prievadą {hall.port} naudoja" in hall.output
            assert f"Another program is using port {hall.port}" in hall.output
            assert "Press Enter to go back to the backup of" in hall.output
            assert re.search(r"Restored the backup .*clubs: [1-9]", hall.output)
            assert wait_for(lambda: requests.get(hall.link.split("/hall/")[0] + "/readyz").ok)
    os.close(keyboard), os.close(window)


def test_a_full_disk_is_said_in_both_languages(tmp_path):
    full = "def fsync(file):\n    raise OSError(28, 'No space left on device')\nos.fsync = fsync"
    site = Site(tmp_path).migrated().tuned(full)
    done = site.run("hall", "--host", "127.0.0.1", "--port", str(free_port()), "--no-browser", check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert re.search("Diskas pilnas.*\nThe disk is full", done.stderr)
