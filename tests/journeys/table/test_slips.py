"""Slips of the finger, and of attention, that must not cost or double a hand."""

import time

import pytest

from games.keys import path_of

pytestmark = pytest.mark.once

THREE_HANDS = ["b 1 rams", "b 2 rams", "b 3 rams"]


@pytest.fixture
def phone(new_phone, match):
    phone = new_phone()
    for count in (1, 2, 3):
        phone.sevens("Ona", count)
    phone.has_sent_everything()
    return phone


@pytest.mark.parametrize(
    ("name", "expected"), [("Everyone passed", [*THREE_HANDS, "nothing"]), ("Undo", THREE_HANDS[:2])]
)
def test_a_slow_double_tap_counts_once(phone, on_server, name, expected):
    page = phone.page
    page.wait_for_selector(".shield", state="detached")
    page.clock.install()
    page.clock.pause_at(time.time() + 60)
    box = phone.button(name).bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.clock.run_for(800)
    page.clock.resume()
    phone.has_sent_everything()
    assert on_server() == expected


def test_the_browsers_back_button_goes_one_step_back_and_then_leaves(cast, new_phone, match):
    phone = new_phone("/score/")
    page = phone.page
    page.goto(page.url.replace("/score/", path_of(cast.table)))
    phone.tap("Ona", exact=True)
    phone.tap("2 sevens")
    for question in ("How many sevens were shown?", "Who declared?"):
        page.evaluate("history.back()")
        phone.sees(question, "#question")
    page.evaluate("setTimeout(() => history.back())")
    page.wait_for_url("**/score/")
