"""Slips of the finger, and of attention, that must not cost or double a hand."""

import time

import pytest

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


def test_every_undone_hand_can_be_put_back(phone, on_server):
    for name in ["Undo"] * 3 + ["Put it back"] * 3:
        phone.tap(name)
    phone.has_sent_everything()
    assert on_server() == THREE_HANDS


def test_undo_after_a_change_takes_back_the_change_and_not_the_last_hand(phone, on_server):
    for choice, said in [("Remove", "removed"), ("Correct", "corrected"), ("Insert", "inserted")]:
        phone.tap("Change 2")
        phone.tap(choice)
        if choice != "Remove":
            phone.sevens("Ona", 4)
        phone.tap("Save the change")
        phone.sees(f"Hand 2 is {said}", ".bar")
        phone.has_sent_everything()
        phone.tap("Undo")
        phone.has_sent_everything()
        assert on_server() == THREE_HANDS


def test_hands_that_another_phone_entered_before_a_rematch_are_recognised(cast, match, new_phone, on_server):
    # In a private club, a table's key cannot read a match once the next has begun.
    cast.organiser.patch(cast.path, {"public": True})
    late, other = new_phone(), new_phone()
    late.lose_signal()
    for phone in (late, other):
        for _ in range(2):
            phone.auction("Ona", won=False, margin="No points")
    other.tap("Play again")
    other.has_sent_everything()
    late.regain_signal()
    for number in ("1", "2"):
        late.sees(number, ".versions .hand-number")
        late.tap("same hand")
    late.has_sent_everything()
    assert on_server() == ["a 6 marks", "a 6 marks"]
