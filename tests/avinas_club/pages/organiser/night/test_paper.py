"""Typing in paper sheets."""

from datetime import date

import pytest

from avinas_club.pages.organiser.night import paper
from games.models import Match
from leagues.operations.seasons import add_season
from tests.avinas_club.pages.organiser.night.conftest import TESTS
from tests.cast import sevens

NEXT = "Save, and take the next sheet"
SEATS = {"a1": "Ona", "a2": "Jonas", "b1": "Aldona", "b2": "Petras"}


def row(match, **typed):
    return {f"{match.id.hex}-{name}": value for name, value in typed.items()}


@pytest.mark.parametrize(
    ("typed", "winner", "reason"),
    [
        ({"marks_a": 12, "marks_b": 5}, "b", "marks"),
        ({"marks_a": 12, "marks_b": 5, "rams_b": 3}, "a", "rams"),
        ({"marks_a": 0, "marks_b": 12, "rams_a": 2}, "a", "cat"),
        ({"marks_a": 4, "marks_b": 4, "ending": "Cut short"}, "", "draw"),
        ({"ending": "Winners: second side"}, "b", "reported"),
        ({"ending": "False bid: second side"}, "a", "false_bid"),
        ({"ending": "False bid: first side", "marks_a": 3, "marks_b": 7}, "b", "false_bid"),
    ],
)
def test_a_sheet_is_decided_by_the_rules_and_shown_again_as_typed(cast, manage, typed, winner, reason):
    cast.organiser.patch(cast.path, {"rules": {"false_bid": "match"}})
    assert cast.players
    manage("matches", "paper").press(NEXT, **SEATS, **typed)
    match = Match.objects.get()
    assert (match.status, match.winner, match.reason) == ("finished", winner, reason)
    manage("matches", match.id).press("Save the sheet")
    assert Match.objects.get().version == match.version


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ({"marks_a": 12}, "Type the marks of both sides"),
        ({"marks_a": 7, "marks_b": 5}, "Neither side has 12 marks"),
        ({"marks_a": 12, "marks_b": 5, "rams_a": 1, "rams_b": 1}, "Both sides cannot have standing rams"),
        ({"marks_a": 12, "marks_b": 5, "b2": "Ona"}, "A player can take only one place"),
        ({"marks_a": 12, "marks_b": 5, "day": "2199-01-01"}, "This day has not come yet"),
        ({"marks_a": 12, "marks_b": 5, "day": "0001-01-01"}, "Check the year"),
        ({"marks_a": "x", "marks_b": 5}, "Enter a whole number"),
    ],
)
def test_an_impossible_sheet_is_refused_and_nothing_typed_is_lost(cast, manage, typed, why):
    assert cast.players
    page = manage("matches", "paper").press(NEXT, **SEATS | typed)
    assert why in page.text
    assert page.form(NEXT).values["marks_a"] == [str(typed["marks_a"])]
    assert page.form(NEXT).values["a1"] == [cast.players[0]]
    assert not Match.objects.exists()


def test_a_double_click_saves_one_sheet_and_the_next_keeps_its_day_and_season(cast, manage):
    season = add_season(TESTS, cast.club, "Winter", date(2020, 1, 1), date(2020, 3, 31))[0]
    assert cast.players
    page = manage("matches", "paper")
    for _ in range(2):
        following = page.press(NEXT, **SEATS, marks_a=12, marks_b=1, day="2020-02-03", season="Winter")
    assert season.matches.get().played_at.isoformat() == "2020-02-03T17:00:00+00:00"
    following.press(NEXT, a1="Ona", b1="Jonas", marks_a=12, marks_b=1)
    assert season.matches.filter(played_at__date="2020-02-03").count() == 2


@pytest.mark.parametrize(("role", "status"), [("organiser", "finished"), ("scorer", "unconfirmed")])
def test_only_an_organisers_typing_needs_no_confirmation(cast, manage, organiser, role, status):
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    assert cast.players
    client = organiser if role == "organiser" else cast.browser(role)
    manage("matches", "paper", client=client).press(NEXT, **SEATS, marks_a=12, marks_b=1)
    assert Match.objects.get().status == status


def test_a_rounds_good_sheets_are_saved_while_a_bad_one_waits(cast, manage, new_event):
    event = new_event(size=6)
    good, bad, empty = event.matches.order_by("slot")
    page = manage("events", event.id).follow("Type in paper sheets")
    page = page.press("Save the sheets", **row(good, marks_a=12, marks_b=2), **row(bad, marks_a=2, marks_b=2))
    assert "1 sheet is saved." in page.text
    assert "Neither side has 12 marks" in page.text
    page = page.press("Save the sheets", **row(bad, ending="Cut short"))
    reasons = dict(event.matches.values_list("id", "reason"))
    assert reasons == {good.id: "marks", bad.id: "draw", empty.id: ""}


def test_the_last_sheet_of_a_round_leads_on_to_the_next_draw(manage, new_event):
    event = new_event(size=4)
    first, last = event.matches.order_by("slot")
    page = manage("events", event.id, "rounds", 1, "paper")
    page = page.press("Save the sheets", **row(first, marks_a=12, marks_b=2))
    assert "Draw round 2" in page.press("Save the sheets", **row(last, marks_a=1, marks_b=12)).text


def test_a_row_left_alone_undoes_nobodys_work(cast, manage, new_event):
    event = new_event(size=6)
    typed, corrected, played = event.matches.order_by("slot")
    cast.scorer.put(f"matches/{corrected.id}/result/", {"winner": "a"})
    page = manage("events", event.id, "rounds", 1, "paper")
    cast.scorer.put(f"matches/{corrected.id}/result/", {"winner": "b"})
    cast.scorer.post(f"matches/{played.id}/hands/", sevens())
    page.press("Save the sheets", **row(typed, marks_a=1, marks_b=12))
    assert list(event.matches.order_by("slot").values_list("winner", flat=True)) == ["a", "b", ""]


def test_a_full_page_of_sheets_fits_in_one_request(manage, new_event, settings, monkeypatch):
    event, page_size = new_event(size=6), paper.PAGE
    monkeypatch.setattr(paper, "PAGE", 2)
    page = manage("events", event.id, "rounds", 1, "paper")
    assert len(page.form("Save the sheets").values) / 2 * page_size <= settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
    last = event.matches.get(slot=2)
    page.follow("Next page").press("Save the sheets", **row(last, marks_a=1, marks_b=12))
    assert event.matches.get(status="finished") == last
