"""What only a real browser can show of two phones. `tests/phone` has the rest."""

import pytest

from games.keys import path_of
from tests.browser import check_page

pytestmark = pytest.mark.once

NARROW = {"width": 320, "height": 640}
LONG_NAMES = [
    "Konstantinas Kazlauskas",
    "Bronislava Petrauskienė",
    "Aleksandravičius",
    "Apolonija Žemaitienė",
]
# The words that lie on two lines.
BROKEN = """() => {
  const texts = document.createTreeWalker(document.getElementById("table"), NodeFilter.SHOW_TEXT);
  const broken = [];
  for (let text; text = texts.nextNode();) {
    if (text.parentElement.closest(".visually-hidden")) continue;
    for (const word of text.data.matchAll(/\\p{L}+/gu)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (new Set(Array.from(range.getClientRects(), (box) => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


def test_a_second_phone_follows_the_stream_and_is_asked_about_an_equal_hand(
    cast, served, new_phone, on_server
):
    first, second = (new_phone(served.url + path_of(cast.table)) for _ in range(2))
    # Its timers stand still, but for those of no length, so it cannot be polling.
    second.page.evaluate(
        "() => { const later = setTimeout; window.setTimeout = (run, ms) => ms ? 0 : later(run); }"
    )
    for count in (1, 2):
        first.sevens("Ona", count)
        second.sees(f"Hand {count + 1} ·")
    second.sevens("Jonas", 2)
    second.sees("Another phone has already entered this hand")
    second.tap("Yes, it is the same hand")
    second.has_sent_everything()
    assert on_server() == ["b 1 rams", "b 2 rams"]


def test_two_sheets_become_one_on_the_narrowest_phone_in_lithuanian(cast, new_phone, on_server):
    for id, name in zip(cast.players, LONG_NAMES, strict=False):
        cast.organiser.patch(f"players/{id}/", {"name": name})
    away, here = (new_phone(locale="lt", viewport=NARROW) for _ in range(2))
    away.lose_signal()
    for count, phones in ((1, [away]), (2, [away, here]), (3, [away, here]), (4, [away, here])):
        for phone in phones:
            for name in ("Konstantinas", f"{count} septynak", "Puolantieji laimėjo"):
                phone.tap(name)
    here.sees("Viskas išsiųsta")
    assert here.page.inner_text(".bar-last").startswith("4 avinai")
    assert here.page.evaluate(BROKEN) == []
    away.regain_signal()
    away.page.wait_for_selector(".compared")
    assert away.page.evaluate(BROKEN) == []
    check_page(away.page, dark=True)
    assert on_server() == ["b 2 rams", "b 3 rams", "b 4 rams"]
    away.page.click(".answers .primary")
    away.sees("Viskas išsiųsta")
    assert on_server() == ["b 1 rams", "b 2 rams", "b 3 rams", "b 4 rams"]
