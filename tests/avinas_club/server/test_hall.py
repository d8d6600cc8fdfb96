"""Who may use the control page, how it follows the address, and when backups are made and forgotten."""

import os
import re
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.test import Client
from django.utils import timezone

from avinas_club.server import lan
from avinas_club.server.backups.saving import backups_folder
from avinas_club.server.hall import keeping, phones
from avinas_club.server.hall.notes import Note
from common.addresses import HALL_SECRET, note_cards_printed
from players.models import User
from tests.avinas_club.server.test_lan import connect
from tests.browser import LAPTOP, check_page
from tests.hall import PASSWORD


@pytest.fixture(autouse=True)
def _in_a_hall(settings, tmp_path, monkeypatch):
    settings.DATA_DIR, settings.PUBLIC_URL, settings.ALLOWED_HOSTS = tmp_path, "", ["*"]
    monkeypatch.setattr(os, "environ", {**os.environ, HALL_SECRET: "launchers", lan.ROAMING_PORT: "8000"})
    monkeypatch.setattr(lan, "_chosen", "")
    monkeypatch.setattr("avinas_club.server.hall.control.wifi_name", lambda: "Kultūros namai")
    connect(monkeypatch, {"Wi-Fi": "10.0.0.5"})
    lan.follow_address()


@pytest.fixture
def owner(cast):
    user = cast.user()
    User.objects.filter(pk=user.pk).update(is_superuser=True)
    return user


def test_there_is_no_such_page_under_serve(client, owner):
    client.force_login(owner)
    del os.environ[HALL_SECRET]
    assert [client.get(path).status_code for path in ("/hall/", "/hall/?key=")] == [404, 404]


def test_the_page_says_when_there_is_no_backup(client, owner):
    client.force_login(owner)
    assert "None has been made yet" in client.get("/hall/?lang=en").text


def test_neither_loopback_nor_an_organisers_role_nor_the_secret_works_the_controls(cast):
    owner = User.objects.create_user("owner", is_superuser=True)
    stranger, organiser, launched = Client(REMOTE_ADDR="127.0.0.1"), cast.browser(), Client()
    stranger.get("/hall/?key=guessed")
    stranger.cookies["hall"] = "guessed"
    launched.get("/hall/?key=launchers")
    for action in ("stop", "back-up", "forgot"):
        assert stranger.post("/hall/", {"action": action, "owner": owner.pk}).url.startswith("/sign-in/")
        assert organiser.post("/hall/", {"action": action, "owner": owner.pk}).status_code == 403
        assert launched.post("/hall/", {"action": action, "owner": cast.club.pk}).status_code == 400
    assert (Note.STOP.path.exists(), owner.password_links.count()) == (False, 0)
    assert keeping.backups_in(backups_folder()) == []


@pytest.mark.once
def test_a_forgotten_password_is_reset_and_the_page_follows_the_address(
    transactional_db, owner, new_page, monkeypatch
):
    page = new_page(LAPTOP)
    page.goto("/hall/?key=launchers")
    assert "key" not in page.url
    check_page(page)
    page.get_by_role("button", name="Choose a new password").click()
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_text("Phones must be on the wifi Kultūros namai").wait_for()
    note_cards_printed("http://10.0.0.5:8000")
    (backups_folder() / "before-upgrade-20260101-200000.zip").touch()
    page.get_by_text("If a phone cannot get through").click()
    connect(monkeypatch, {"Wi-Fi": "10.0.0.6", "Ethernet": "10.1.0.7"})
    lan.follow_address()
    page.get_by_text("were printed for http://10.0.0.5:8000").wait_for()
    assert page.locator(".typed").inner_text() == "10.0.0.6:8000"
    page.get_by_text("Download or restore").click()
    page.get_by_text("Copy them to a memory stick").click()
    check_page(page, dark=True)
    page.get_by_role("button", name="10.1.0.7").click()
    page.locator(".typed", has_text="10.1.0.7:8000").wait_for()


def test_the_address_on_the_cards_is_taken_again_when_it_comes_back(monkeypatch, settings):
    note_cards_printed("http://10.0.0.5:8000")
    seen = []
    for interfaces in ({}, {"Wi-Fi": "10.0.0.6"}, {"Wi-Fi": "10.0.0.6", "Ethernet": "10.0.0.5"}):
        connect(monkeypatch, interfaces)
        lan.follow_address()
        seen.append(settings.PUBLIC_URL)
    assert seen == ["http://10.0.0.5:8000", "http://10.0.0.6:8000", "http://10.0.0.5:8000"]


def test_a_phone_counts_while_its_stream_is_open_and_only_at_the_present_address(rf, monkeypatch, settings):
    hall, later = phones.Phones(), timezone.now() + 2 * phones.LATELY

    def request(sender):
        return hall.serving(rf.get("/", REMOTE_ADDR=sender, HTTP_HOST="10.0.0.5:8000"))

    with request("10.0.0.20"):
        for sender in ("10.0.0.5", "127.0.0.1", "10.0.0.20", "10.0.0.21"):
            with request(sender):
                pass
        assert hall.connected() == 2
        monkeypatch.setattr(timezone, "now", lambda: later)
        assert hall.connected() == 1
        settings.PUBLIC_URL = "http://10.0.0.6:8000"
        assert (hall.connected(), hall.last_through()) == (0, None)


def test_the_wifis_name_is_read_from_what_windows_says():
    answer = "    AP BSSID   : aa:bb\r\n    SSID       : Salė 5G\r\n"
    assert re.search(phones.ASK_FOR_WIFI["win32"][1], answer, re.MULTILINE)[1].strip() == "Salė 5G"


def test_a_backup_follows_a_quiet_quarter_hour_once_and_a_failure_is_shown(cast, monkeypatch):
    made, keeper, start = [], keeping.Keeper(), timezone.now()
    monkeypatch.setattr(keeping, "save_dated", made.append)

    def count_at(minute):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(minutes=minute))
        keeper.look()
        return len(made)

    assert count_at(0) == 0
    cast.match()
    assert [count_at(minute) for minute in (10, 24, 25, 60)] == [0, 0, 1, 1]
    cast.add_players("Vėlyvas")
    monkeypatch.setattr(keeping, "save_dated", lambda start: (backups_folder() / "no/such").touch())
    keeper.look(at_once=True)
    assert Note.BACKUP_FAILED.path.exists()
    monkeypatch.setattr(keeping, "save_dated", made.append)
    assert (count_at(80), Note.BACKUP_FAILED.path.exists()) == (2, False)


def test_old_backups_go_but_never_the_newest_nor_a_persons_own(db, monkeypatch):
    def named(kind, days):
        (path := backups_folder() / f"{kind}-{timezone.now() - timedelta(days):%Y%m%d-%H%M%S}.zip").touch()
        return path

    monkeypatch.setattr(keeping, "save_dated", lambda start: None)
    own, old = (
        [named("avinas", 900), named("before-restore", 900)],
        [named("evening", 91 + n) for n in range(11)],
    )
    keeping.back_up()
    assert [path.exists() for path in old] == [True] * 10 + [False]
    recent = [named("evening", 89 - n) for n in range(12)]
    keeping.back_up()
    assert set(backups_folder().iterdir()) == {*own, *recent}


def test_copies_wait_for_the_chosen_stick_under_any_letter_and_go_to_no_other(tmp_path, monkeypatch):
    e, f = tmp_path / "E", tmp_path / "F"
    drives = [SimpleNamespace(mountpoint=str(path), opts="rw,removable") for path in (e, f)]
    monkeypatch.setattr("psutil.disk_partitions", lambda: drives)
    e.mkdir()
    keeping.copy_to(e)
    away = e.rename(tmp_path / "pocket")
    e.mkdir()
    (backups_folder() / "evening-20260101-200000.zip").write_text("whole")
    keeping.copy_out()
    away.rename(f)
    keeping.copy_out()
    assert ([*e.iterdir()], [path.read_text() for path in f.glob("*/*")]) == ([], ["whole"])
