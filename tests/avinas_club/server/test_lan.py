import io
import socket
from types import SimpleNamespace

import pytest
import requests
import segno
from django.core.management import CommandError, call_command

from avinas_club.server import lan
from common import addresses as own
from tests.services import Server, Site, free_port


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def connect(monkeypatch, interfaces, down=()):
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=a)] for name, a in interfaces.items()}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        "psutil.net_if_stats", lambda: {n: SimpleNamespace(isup=n not in down) for n in entries}
    )


def test_the_wifi_comes_first_unless_the_cards_carry_another_of_our_addresses(monkeypatch):
    interfaces = {
        "lo": "127.0.0.1",
        "vEthernet (WSL)": "172.20.0.1",
        "Ethernet": "10.0.0.5",
        "Ethernet 2": "169.254.3.4",
        "Ethernet 3": "10.9.9.9",
        "Wi-Fi": "192.168.1.20",
    }
    connect(monkeypatch, interfaces, down=["Ethernet 3"])
    addresses = own.own_addresses()
    assert addresses == ["192.168.1.20", "10.0.0.5", "172.20.0.1"]
    assert lan.best_address(addresses) == "192.168.1.20"
    own.note_cards_printed("http://10.0.0.5:8000")
    assert lan.best_address(addresses) == "10.0.0.5"


def test_no_network_and_https_are_refused_by_name(monkeypatch, settings):
    connect(monkeypatch, {"lo": "127.0.0.1"})
    monkeypatch.setattr("avinas_club.management.commands.serve.EVERYWHERE", "127.0.0.1")
    with pytest.raises(CommandError, match="on no network"):
        call_command("serve", "--lan", "--port", free_port())
    settings.HTTPS = True
    with pytest.raises(CommandError, match="unset AVINAS_PUBLIC_URL"):
        call_command("serve", "--lan", "--port", free_port())


def test_printing_cards_records_their_address(cast):
    browser, page = cast.browser(), "/c/club/manage/tables/"
    browser.get(f"{page}{cast.table.id}/card/", HTTP_HOST="10.0.0.5:8000")
    browser.post(f"{page}cards/", HTTP_HOST="localhost:8000")
    browser.post(f"{page}{cast.table.id}/card/", HTTP_HOST="10.0.0.6:8000")
    browser.get(f"{page}cards/", HTTP_HOST="10.0.0.6:8000")
    assert own.address_on_cards() == "http://10.0.0.5:8000"
    assert "WARNING" in "".join(lan.hall_lines("http://10.0.0.5:8001", [], coloured=False))
    browser.post(f"{page}cards/", HTTP_HOST="10.0.0.5:8001")
    assert "WARNING" not in "".join(lan.hall_lines("http://10.0.0.5:8001", [], coloured=False))


@pytest.mark.parametrize("page", ["", "tables/", "tables/cards/"])
def test_the_organisers_pages_warn_too(cast, monkeypatch, settings, page):
    browser = cast.browser()

    def text():
        return browser.get(f"/c/club/manage/{page}?lang=en").text

    settings.PUBLIC_URL = "http://10.0.0.6:8000"
    connect(monkeypatch, {"Wi-Fi": "10.0.0.6"})
    own.note_cards_printed("http://10.0.0.5:8000")
    assert "no longer" not in text()
    monkeypatch.setenv(own.HALL_ADDRESS, "10.0.0.6")
    assert "were printed for http://10.0.0.5:8000" in text()
    own.note_cards_printed("http://10.0.0.6:8000")
    assert "no longer" not in text()
    connect(monkeypatch, {"Wi-Fi": "10.0.0.7"})
    assert "no longer at 10.0.0.6" in text()


def test_losing_the_address_during_a_night_is_said_once(monkeypatch):
    looks = iter([["10.0.0.5"], [], ["10.0.0.6"], ["10.0.0.5"]])
    monkeypatch.setattr(lan, "own_addresses", lambda: next(looks))
    monkeypatch.setattr(lan, "LOOK_EVERY", 0)
    said = []
    with pytest.raises(StopIteration):
        lan.watch_address("10.0.0.5", said.append)
    assert ["WARNING" in text for text in said] == [True, False]


# There is no fork there, so web processes start afresh.
LIKE_WINDOWS = """
import multiprocessing
multiprocessing.set_start_method("spawn")
del os.fork
"""


@pytest.mark.once
def test_serving_a_hall(tmp_path):
    own.note_cards_printed("http://192.168.1.20:8000")
    site = Site(tmp_path).migrated().tuned(LIKE_WINDOWS)
    token = site.found_club()
    with Server(site, "--lan", "--host", "127.0.0.1") as server:
        table = requests.post(
            f"{server.url}/api/v1/clubs/club/tables/",
            json={"name": "1"},
            headers={"Authorization": f"Bearer {token}", "Host": "localhost"},
        )
        output = server.output
    assert table.json()["url"].startswith(f"{server.url}/t/")
    assert f"printed for http://192.168.1.20:8000, but the address is now {server.url}." in output
    segno.make_qr(f"{server.url}/").terminal(code := io.StringIO(), compact=True)
    assert code.getvalue() in output
