"""The page that a night is run from, and changing a draw."""

import re
from datetime import timedelta

from django.utils import timezone

from games.models import EnteredHand
from tests.cast import CAT_FOR_B, Api, auction, sevens


def finish(cast, event):
    for match in event.matches.filter(status="scheduled"):
        cast.scorer.put(f"matches/{match.id}/result/", {"winner": "a"})


def card(page, match):
    return re.search(rf'id="match-{match.id}".*?</article>', page.html, re.DOTALL)[0]


def test_rounds_follow_one_another_to_the_end(cast, manage, new_event):
    event = new_event(size=5, drawn=False, round_limit=2)
    page = manage("events", event.id)
    for _ in range(2):
        drawn = page.press("Draw round 1")
    assert (event.rounds.count(), drawn.offers("Draw round 2")) == (1, False)
    assert "Bye: P" in drawn.text
    finish(cast, event)
    page = drawn.reload().press("Draw round 2")
    assert "Round 2 Finished: 0 of 2" in page.text
    assert page.follow("1", nth=0).offers("Unlock the round")
    finish(cast, event)
    assert "All the rounds are played." in page.reload().text


def test_a_night_without_a_set_number_of_rounds_is_closed_from_its_page(cast, manage, new_event):
    event = new_event()
    finish(cast, event)
    page = manage("events", event.id).press("Close the event")
    assert page.address == f"/c/club/manage/events/{event.id}/"
    assert "Print the table" in page.text
    assert not page.offers("Draw round 2")


def test_too_few_is_said_in_words(manage, new_event):
    assert "at least two pairs" in manage("events", new_event(size=1, drawn=False).id).text
    assert "Nobody is ticked off yet" in manage("events", new_event(size=0, drawn=False).id).text


def test_a_draw_is_taken_back_only_while_it_is_the_one_shown_and_untouched(cast, manage, new_event):
    event = new_event()
    old = manage("events", event.id)
    new = old.press("Take the draw back").press("Draw round 1")
    assert "out of date" in old.press("Take the draw back").text
    cast.scorer.post(f"matches/{event.matches.first().id}/hands/", sevens())
    refused = new.press("Take the draw back")
    assert "the draw stands" in refused.text
    assert not refused.offers("Take the draw back")


def test_each_table_shows_its_score_silence_and_dispute(cast, manage, new_event):
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    event = new_event(size=4)
    playing, ended = event.matches.order_by("slot")
    for hand in (sevens("a", 3), auction("b")):
        cast.scorer.post(f"matches/{playing.id}/hands/", hand)
    EnteredHand.objects.update(entered_at=timezone.now() - timedelta(minutes=12, seconds=5))
    for hand in CAT_FOR_B:
        cast.scorer.post(f"matches/{ended.id}/hands/", hand)
    cast.scorer.post(f"matches/{ended.id}/dispute/", {"side": "b", "winner": "a", "note": "Hand 2!"}, 200)
    page = manage("events", event.id).press("Call time")
    assert re.findall(r'<td class="number">(\d+)', card(page, playing)) == ["1", "0", "0", "3"]
    assert "2 hands · last entry 12 min ago" in page.text
    assert "Hand 2!" in card(page, ended)
    page = page.press("Confirm the result").press("End as it stands").press("Confirm the result")
    assert page.offers("Draw round 2")


def test_the_page_is_sent_again_only_when_it_would_look_different(cast, organiser, manage, new_event):
    event = new_event("mixer", 8)
    address, match = manage("events", event.id).address, event.matches.first()
    changes = [
        lambda: cast.scorer.post(f"matches/{match.id}/hands/", sevens()),
        lambda: EnteredHand.objects.update(entered_at=timezone.now() - timedelta(minutes=3)),
        lambda: cast.scorer.put(f"matches/{match.id}/result/", {"winner": "a"}),
        lambda: cast.organiser.patch(f"matches/{match.id}/", {"locked": True}),
        lambda: cast.organiser.post(f"events/{event.id}/entrants/", {"player": cast.players[0]}),
    ]
    for change in changes:
        seen = {"If-None-Match": organiser.get(address)["ETag"]}
        assert organiser.get(address, headers=seen).status_code == 304
        change()
        assert organiser.get(address, headers=seen).status_code == 200


def test_a_late_arrival_takes_the_seat_of_one_who_left(manage, new_event):
    event = new_event("mixer", 4)
    page = manage("events", event.id, "people").press(
        "Save and go on", present=["P01", "P02", "P03"], guests="Rūta"
    )
    assert "Gone, but still drawn for 1 match: P04" in page.text
    assert "Waiting for the next round: Rūta" in page.text
    page = page.follow("Change the draw").press("Swap their places", one="P04", another="Rūta")
    page = page.follow("Back to the tables")
    assert "Rūta" in card(page, event.matches.get())
    assert "P04" not in page.text


def test_two_tables_are_swapped(manage, new_event):
    event = new_event()
    page = manage("events", event.id, "rounds", 1)
    assert "two different matches" in page.press("Swap the tables", one="Table 1", another="Table 1").text
    page.press("Swap the tables", one="Table 1", another="Table 2")
    assert list(event.matches.order_by("slot").values_list("table__name", flat=True)) == [
        "Table 2",
        "Table 1",
    ]


def test_a_round_is_locked_and_unlocked(cast, manage, new_event):
    event = new_event()
    finish(cast, event)
    page = manage("events", event.id).press("Lock the round")
    assert not event.matches.filter(locked=False).exists()
    page.press("Unlock the round")
    assert not event.matches.filter(locked=True).exists()


def test_a_tie_in_a_knockout_is_awarded_from_the_same_page(cast, manage, new_event):
    event = new_event("knockout", 2)
    level = {"marks": {"a": 3, "b": 3}, "rams": {"a": 0, "b": 0}, "cut_short": True}
    cast.scorer.put(f"matches/{event.matches.get().id}/result/", level)
    page = manage("events", event.id)
    assert "needs a winner" in page.text
    assert "All the rounds are played." in page.press("Make the ruling", ruling="Awarded to P03").text


def test_a_leagues_fixtures_are_dated_and_each_has_its_own_link(manage, new_event):
    event = new_event("round_robin", 4, drawn=False)
    page = manage("events", event.id).follow("Date all the fixtures")
    page = page.press("Draw the fixtures", starts_at="2027-03-19T18:30", every_days=7)
    # The clocks go forward before the third.
    assert re.findall(r"Round \d · (.+? \d\d:\d\d)", page.text) == [
        f"{day} 2027, 18:30" for day in ("19 Mar", "26 Mar", "2 Apr")
    ]
    keys = re.findall(r'value="http://testserver/m/([^/]+)/"', page.html)
    for key, match in zip(keys, event.matches.order_by("round__number", "slot"), strict=True):
        Api(key).get(f"matches/{match.id}/")
    page.follow("Change the date or the draw", nth=1).press("Save", starts_at="2027-03-27T12:00")
    assert "Round 2 · 27 Mar 2027, 12:00" in page.reload().text
