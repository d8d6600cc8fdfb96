"""Whatever is entered, undone or changed while requests and answers go missing ends up on the server."""

from random import Random

import pytest

pytestmark = pytest.mark.once

# By script rather than by pointer, for speed. A hand inserted beside its equal is asked about, and is new.
PRESS = """(labels) => {
  const press = (label) => Array.from(document.querySelectorAll("button"))
    .filter((button) => button.textContent.startsWith(label) && !button.disabled).slice(0, 1)
    .map((button) => button.click()).length;
  press("This was a new hand");
  const done = labels.every(press);
  press("Yes, undo");
  return done;
}"""


@pytest.mark.parametrize("seed", [1, 2])
def test_the_server_ends_with_the_sheet_that_was_meant(new_phone, on_server, seed):
    random, wifi = Random(seed), Random(-seed)
    phone = new_phone()

    def flaky(route):
        luck = wifi.random()
        if luck < 0.4:
            return route.continue_()
        if luck < 0.7 and route.request.method != "GET":
            route.fetch()
        return route.abort()

    phone.page.context.route("**/api/**", flaky)
    meant, before_change = [], None
    for _ in range(40):
        count = random.randint(1, 4)
        hand, taps = f"b {count} rams", ["Ona", str(count), "Declarers won"]
        action = (
            random.choice(["add", "add", "add", "undo", "correct", "insert", "remove"]) if meant else "add"
        )
        place = random.randrange(max(0, len(meant) - 3), len(meant)) if meant else 0
        change = f"Change {place + 1}"
        earlier = list(meant)
        if action == "add":
            meant.append(hand)
        elif action == "undo":
            meant = meant[:-1] if before_change is None else before_change
            taps = ["Undo"]
        elif action == "correct":
            meant[place] = hand
            taps = [change, "Correct", *taps, "Save"]
        elif action == "insert":
            meant.insert(place, hand)
            taps = [change, "Insert", *taps, "Save"]
        else:
            del meant[place]
            taps = [change, "Remove", "Save"]
        before_change = earlier if taps[-1] == "Save" else None
        assert phone.page.evaluate(PRESS, taps), (action, phone.page.inner_text("#table"))
        phone.page.wait_for_timeout(random.choice([0, 60]))
    phone.regain_signal()
    phone.page.wait_for_function(f"() => ({PRESS})([]) && !document.querySelector('.behind')")
    assert on_server() == meant
