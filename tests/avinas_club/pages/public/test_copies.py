import gzip
import threading
from types import SimpleNamespace

import pytest
from django.test import Client

from avinas_club.pages import copies
from avinas_club.pages.copies import LIFE, OLDEST, SHARE, SharedPage
from players.changes import SYSTEM
from players.operations.people import rename_pair
from tests.cast import sevens


@pytest.fixture
def clock(monkeypatch):
    """Moves only when told to."""
    clock = SimpleNamespace(now=1000.0, cpu=0.0)
    monkeypatch.setattr(
        copies, "time", SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.cpu)
    )
    return clock


def taking(clock, seconds):
    def render():
        clock.now += seconds
        clock.cpu += seconds
        return b"page"

    return render


def test_a_page_that_changes_all_the_time_keeps_to_its_share(clock):
    page, began, ages = SharedPage(), clock.now, []
    for change in range(30_000):
        clock.now += 0.02
        copy = page.latest(str(change), taking(clock, 0.3))
        ages.append(clock.now - copy.made)
    assert clock.cpu / (clock.now - began) == pytest.approx(SHARE, rel=0.05)
    assert max(ages) < 0.3 / SHARE


@pytest.mark.parametrize(("seconds", "pause"), [(0.02, 0.5), (0.3, 7), (5, OLDEST + 0.1)])
def test_every_change_is_shown_while_there_is_time_for_it(clock, seconds, pause):
    page = SharedPage()
    for change in map(str, range(100)):
        assert page.latest(change, taking(clock, seconds)).tag == change
        clock.now += pause


def test_no_copy_is_kept_for_ever(clock):
    page = SharedPage()
    page.latest("same", lambda: b"old")
    assert page.latest("same", lambda: b"new").gzipped == b"old"
    clock.now += LIFE + 1
    assert page.latest("same", lambda: b"new").gzipped == b"new"


@pytest.mark.parametrize("age", [0, OLDEST + 1])
def test_others_get_the_last_copy_while_one_renders(clock, age):
    page, meanwhile = SharedPage(), []
    page.latest("old", lambda: b"old")
    clock.now += age

    def render():
        other = threading.Thread(target=lambda: meanwhile.append(page.latest("newer", lambda: b"twice")))
        other.start()
        other.join(30)
        return b"new"

    assert page.latest("new", render).gzipped == b"new"
    assert [copy.gzipped for copy in meanwhile] == [b"old"]


def test_a_page_out_of_time_lags_behind_hands_but_not_behind_names_or_for_members(hall, monkeypatch):
    monkeypatch.setattr(copies, "SHARE", 1e-9)
    monkeypatch.setattr(copies, "ALLOWANCE", 0)
    match = hall.draw()[0]
    first = Client().get(hall.page, headers={"Accept-Encoding": "gzip"})
    hall.hand(match, sevens())
    assert Client().get(hall.page).content == gzip.decompress(first.content)
    assert Client().get(hall.page, headers={"If-None-Match": first["ETag"]}).status_code == 304
    assert b"1 ram" not in gzip.decompress(first.content)
    assert "1 ram" in hall.cast.browser("viewer").get(f"{hall.page}?lang=en").text
    rename_pair(SYSTEM, match.pair_a, "The Oaks")
    assert "The Oaks" in Client().get(hall.page).text
