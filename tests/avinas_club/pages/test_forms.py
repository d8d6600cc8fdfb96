"""A form acts once, on what it showed, and outlives a sign-in."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from threading import Barrier

import pytest
from django.contrib.sessions.models import Session
from django.db import connections
from django.test import Client

from avinas_club.pages import presses
from players.models import Link, Player, User
from players.operations.links import invite, link_path, password_link
from tests.avinas_club.pages.organiser.night.conftest import manage, new_event, organiser  # noqa: F401
from tests.avinas_club.pages.organiser.night.test_paper import row
from tests.avinas_club.pages.organiser.night.visitor import Page, visit
from tests.avinas_club.pages.organiser.setup.visits import NEW, account
from tests.cast import PASSWORD, sevens

# ruff: noqa: F811
pytestmark = pytest.mark.django_db
FINISHED = "This match has finished since you opened the page."


def twin_of(page):
    """The same browser, which has not had the answer to its first press."""
    copy = Page(Client(), page.response)
    copy.client.cookies = deepcopy(page.client.cookies)
    return copy


def twice(page, button, **fields):
    second = twin_of(page)
    first, second = page.press(button, **fields), second.press(button, **fields)
    assert (second.status, second.address) == (200, first.address)
    assert "notice error" not in second.html
    return second


def seats(event):
    return [match.sides for match in event.matches.order_by("slot")]


def swap_in(event):
    first, second = (Player.objects.get(pk=sides["a"][0]).name for sides in seats(event))
    return {"one": first, "another": second}


def test_a_double_click_swaps_once(manage, new_event):
    event = new_event()
    before, page = seats(event), manage("events", event.id, "rounds", 1)
    assert "They have changed places." in twice(page, "Swap their places", **swap_in(event)).text
    assert [sides["a"] for sides in seats(event)] == [before[1]["a"], before[0]["a"]]


@pytest.mark.django_db(transaction=True)
def test_presses_that_arrive_together_act_once(manage, new_event):
    event = new_event()
    before, page, fields = seats(event), manage("events", event.id, "rounds", 1), swap_in(event)
    start = Barrier(4)

    def press(twin):
        start.wait()
        try:
            return twin.press("Swap their places", **fields).text
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(press, [twin_of(page) for _ in range(4)]))
    assert [text.count("They have changed places.") for text in texts] == [1] * 4
    assert [sides["a"] for sides in seats(event)] == [before[1]["a"], before[0]["a"]]


def test_a_double_click_seats_one_substitute(manage, new_event):
    match = new_event().matches.first()
    page = twice(manage("matches", match.id), "Seat the substitute", leaves=match.a1.name, name="Guest")
    assert "The substitute is seated." in page.text
    assert Player.objects.filter(name="Guest").count() == 1


def test_a_double_click_makes_one_link_or_token_and_ends_a_role_without_an_error(cast, manage):
    member = cast.club.memberships.create(user=User.objects.create_user("ona"), role="scorer")
    twice(manage("people"), "Make an invitation link")
    twice(manage("people", member.id), "Make a password link")
    assert Link.objects.count() == 2
    assert "sent twice, and done once" in twice(manage("tokens"), "Make a token", name="Site").text
    assert cast.club.tokens.filter(name="Site").count() == 1
    assert (
        "ona has no role in this club now." in twice(manage("people", member.id), "Yes, end this role").text
    )


def test_a_double_click_on_a_one_time_link_signs_in(cast):
    page = visit(Client(), link_path(invite(cast.club, "scorer")))
    assert twice(page, "Accept the invitation", **account()).address == "/c/club/manage/"
    page = visit(Client(), link_path(password_link(User.objects.get(username="ona"))))
    late, stranger = twin_of(page), twin_of(page)
    new = {"password": NEW + "!", "again": NEW + "!"}
    assert "Your password is changed." in twice(page, "Save and sign in", **new).text
    stranger.client.cookies.clear()
    assert stranger.press("Save and sign in", **new).address.startswith("/sign-in/")
    User.objects.filter(username="ona").update(password="changed since")
    assert late.press("Save and sign in", **new).address.startswith("/sign-in/")


def test_the_same_button_on_a_fresh_page_acts_again(manage, new_event):
    match = new_event().matches.first()
    assert manage("matches", match.id).press("Lock").press("Unlock").press("Lock").offers("Unlock")


def test_a_press_whose_process_died_is_not_done_again_blindly(cast, manage, monkeypatch):
    page = manage("people")
    page.press("Make an invitation link")
    Session.objects.filter(pk__startswith="press-").update(session_data="")
    monkeypatch.setattr(presses, "PATIENCE", 0.1)
    assert "It may have been done all the same." in page.press("Make an invitation link").text
    assert Link.objects.count() == 1


def test_a_sheet_does_not_reverse_a_match_that_finished_meanwhile(cast, manage, new_event):
    event = new_event()
    finished, playing = event.matches.order_by("slot")
    page = manage("events", event.id, "rounds", 1, "paper")
    cast.scorer.put(f"matches/{finished.id}/result/", {"winner": "a"})
    cast.scorer.post(f"matches/{playing.id}/hands/", sevens())
    typed = row(finished, marks_a=12, marks_b=1) | row(playing, marks_a=12, marks_b=1)
    page = page.press("Save the sheets", **typed)
    assert FINISHED in page.text
    assert list(event.matches.order_by("slot").values_list("winner", flat=True)) == ["a", "b"]
    page.press("Save the sheets")
    assert event.matches.get(pk=finished.pk).winner == "b"


@pytest.mark.parametrize(
    ("on_board", "button", "fields"),
    [
        (True, "Make the ruling", {"ruling": "Void"}),
        (False, "Make the ruling", {"ruling": "Void"}),
        (False, "Save the sheet", {"marks_a": 12, "marks_b": 1}),
    ],
)
def test_nor_does_any_other_form(cast, manage, new_event, on_board, button, fields):
    event = new_event(size=2)
    match = event.matches.get()
    page = manage("events", event.id) if on_board else manage("matches", match.id)
    cast.scorer.put(f"matches/{match.id}/result/", {"winner": "a"})
    assert FINISHED in page.press(button, **fields).text
    assert (event.matches.get().status, event.matches.get().winner) == ("finished", "a")


def test_a_button_does_not_take_away_a_sheet_that_it_did_not_show(cast, manage):
    id = cast.match(result={"winner": "a"})["id"]
    page = manage("matches", id)
    cast.scorer.put(f"matches/{id}/result/", {"winner": "b"})
    assert "This match has changed since" in page.press("Take the paper sheet away").text
    assert cast.club.matches.get().winner == "b"


def test_any_form_of_a_stored_thing_notices_a_change(cast, manage):
    page = manage("settings")
    cast.organiser.patch(cast.path, {"rules": {"target_marks": 6}})
    page = page.press("Save the settings", name="Renamed")
    assert "This has been changed since you opened the page." in page.text
    assert "The settings are saved." in page.press("Save the settings").text


@pytest.mark.parametrize(
    ("section", "button", "fields", "said"),
    [
        ("players", "Add to the list", {"names": "Ona <b>\nJonas"}, "2 players were added."),
        ("tables", "Close all tables", {}, "All tables are closed."),
    ],
)
def test_signing_in_again_in_mid_form_loses_nothing(cast, manage, section, button, fields, said):
    assert cast.table
    page = manage(section)
    Session.objects.all().delete()
    page = page.press(button, **fields).press("Sign in", username="club-organiser", password=PASSWORD)
    assert said in page.press("Send it now").text
    assert page.client.session.get_expiry_age() > 24 * 3600


@pytest.mark.parametrize(("origin", "offered"), [("http://testserver", True), ("http://other.test", False)])
def test_so_does_signing_in_on_another_tab(organiser, manage, origin, offered):
    browser = Client(enforce_csrf_checks=True, headers={"Origin": origin})
    browser.cookies = organiser.cookies
    page = manage("players", client=browser)
    browser.cookies["csrftoken"] = "a" * 32
    page = page.press("Add to the list", names="Ona")
    assert (page.status, page.offers("Send it now")) == (403, offered)
    assert not offered or "1 player was added." in page.press("Send it now").text


def test_who_came_takes_a_thousand_ticks(cast, manage, new_event):
    event = new_event("mixer", 0, drawn=False)
    Player.objects.bulk_create(Player(club=cast.club, name=f"Player {n}") for n in range(1000))
    page = manage("events", event.id, "people")
    assert "1000 players are here." in page.press("Save", present=[f"Player {n}" for n in range(1000)]).text
