import pytest

from tests.browser import check_page
from tests.cast import CAT_FOR_B, auction, sevens

pytestmark = pytest.mark.once


def test_a_second_phone_follows_takes_over_and_is_asked_about_an_equal_hand(new_phone, on_server):
    first, second = new_phone(), new_phone()
    first.sevens("Ona", 2)
    second.shows_hands("2 rams to Aldona and Petras")
    second.sevens("Jonas", 2)
    second.sees("Another phone has already entered this hand")
    second.tap("Yes, it is the same hand")
    second.has_sent_everything()
    assert on_server() == ["b 2 rams"]
    second.sevens("Jonas", 2)
    second.tap("This was a new hand")
    second.auction("Petras")
    first.shows_hands("2 rams to Aldona and Petras", "2 rams to Aldona and Petras", "1 mark to Ona and Jonas")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Yes, it is the same hand", ["b 2 rams", "a 1 marks"]),
        ("This was a new hand", ["b 2 rams", "b 2 rams", "a 1 marks"]),
    ],
)
def test_two_phones_that_agree(cast, match, new_phone, on_server, answer, expected):
    phone = new_phone()
    phone.lose_signal()
    cast.phone.post(f"{match}hands/", sevens("a", 2))
    phone.sevens("Ona", 2)
    phone.auction("Petras")
    phone.regain_signal()
    phone.sees("Another phone has already entered this hand")
    assert on_server() == ["b 2 rams"]
    phone.tap(answer)
    phone.has_sent_everything()
    assert on_server() == expected


def test_undoing_a_duplicate_leaves_the_other_phones_hand(cast, match, new_phone, on_server):
    phone = new_phone()
    phone.lose_signal()
    cast.phone.post(f"{match}hands/", sevens("a", 2))
    phone.sevens("Ona", 2)
    phone.sees("No signal. 1 waiting")
    phone.tap("Undo")
    phone.regain_signal()
    phone.shows_hands("2 rams to Aldona and Petras")
    phone.has_sent_everything()
    assert on_server() == ["b 2 rams"]


def test_two_phones_that_disagree(new_phone, on_server):
    first, second = new_phone(), new_phone()
    written = []
    for count, answer, kept in (
        (2, "The other phone is right", ["b 2 rams"]),
        (3, "This phone is right", ["a 6 rams"]),
        (4, "Both hands were played", ["b 4 rams", "a 8 rams"]),
    ):
        second.lose_signal()
        second.sevens("Ona", count, won=False)
        second.auction("Petras")
        first.sevens("Ona", count)
        first.has_sent_everything()
        second.regain_signal()
        second.sees(f"{count} rams to Aldona and Petras", ".versions dd >> nth=0")
        second.sees(f"{2 * count} rams to Ona and Jonas", ".versions dd >> nth=1")
        if not written:
            check_page(second.page)
        second.tap(answer)
        second.has_sent_everything()
        written += [*kept, "a 1 marks"]
        assert on_server() == written
        first.sees(f"Hand {len(written) + 1} ·")


def test_a_hand_that_arrives_between_two_taps_is_compared(cast, match, new_phone, on_server):
    phone = new_phone()
    phone.tap("Ona", exact=True)
    cast.phone.post(f"{match}hands/", sevens("a", 2))
    phone.shows_hands("2 rams to Aldona and Petras")
    phone.tap("3 sevens")
    phone.tap("Declarers won")
    phone.sees("Two phones disagree")
    assert on_server() == ["b 2 rams"]


def test_two_corrections_of_one_hand(cast, match, new_phone, on_server):
    [hand] = cast.phone.post(f"{match}hands/", auction("a"))["hands"]
    phone = new_phone()
    phone.lose_signal()
    phone.tap("Change 1")
    phone.tap("Correct this hand")
    phone.sevens("Ona", 3)
    phone.tap("Save the change")
    cast.phone.put(f"{match}hands/{hand['id']}/", sevens("a", 4))
    phone.regain_signal()
    phone.sees("4 rams to Aldona and Petras", ".versions")
    phone.tap("This phone is right")
    phone.has_sent_everything()
    assert on_server() == ["b 3 rams"]


def test_two_phones_start_the_same_rematch(cast, match, new_phone):
    phone = new_phone()
    for hand in CAT_FOR_B:
        played = cast.phone.post(f"{match}hands/", hand)
    phone.sees("Ona and Jonas won!")
    phone.lose_signal()
    phone.tap("Play again")
    phone.sevens("Ona", 2)
    rematch = cast.phone.post(f"{cast.path}matches/", {"sides": cast.sides, "after": played["id"]})
    phone.regain_signal()
    phone.tap("It is the same match")
    phone.has_sent_everything()
    assert cast.phone.get(f"matches/{rematch['id']}/")["rams"] == {"a": 0, "b": 2}
    assert len(cast.organiser.get(f"{cast.path}matches/")["results"]) == 2
