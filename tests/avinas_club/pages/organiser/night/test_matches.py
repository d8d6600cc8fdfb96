"""One match in the organiser's hands."""

import html
import re

import pytest

from games.models import HistoryEntry, Match
from players.models import Player
from tests.cast import CAT_FOR_B, Api, auction, sevens


def history(page):
    return page.text.partition("History")[2]


@pytest.mark.parametrize(
    ("ruling", "status", "winner", "reason"),
    [
        ("Forfeited by Ona and Jonas", "finished", "b", "forfeit"),
        ("Forfeited by Aldona and Petras", "finished", "a", "forfeit"),
        ("Forfeited by both sides", "finished", "", "double_forfeit"),
        ("Awarded to Aldona and Petras", "finished", "b", "awarded"),
        ("Void", "void", "", ""),
    ],
)
def test_a_ruling_is_made_noted_and_taken_back(cast, manage, ruling, status, winner, reason):
    page = manage("matches", cast.match()["id"]).press("Make the ruling", ruling=ruling, note="<b>Bus</b>")
    assert Match.objects.values_list("status", "winner", "reason").get() == (status, winner, reason)
    assert f"club-organiser {ruling}" in history(page)
    assert "&lt;b&gt;Bus" in page.html
    page = page.press("Take the ruling back")
    assert Match.objects.get().status == "playing"
    assert f"Taken back: {ruling}" in history(page)


def test_ending_is_refused_if_a_hand_came_in_after_the_page_was_drawn(cast, manage):
    id = cast.match(hands=[sevens()])["id"]
    page = manage("matches", id)
    cast.organiser.post(f"matches/{id}/hands/", sevens("b", 3))
    page = page.press("End as it stands")
    assert "Another hand has just been entered" in page.text
    page = page.press("End as it stands")
    assert Match.objects.values_list("status", "winner").get() == ("finished", "b")
    page.press("Resume play")
    assert Match.objects.get().status == "playing"


def test_a_result_that_changed_since_the_page_was_drawn_is_not_confirmed(cast, manage):
    cast.organiser.patch(cast.path, {"require_confirmation": True})
    id = cast.match(result={"winner": "a"})["id"]
    page = manage("matches")
    cast.scorer.put(f"matches/{id}/result/", {"winner": "b"})
    page = page.press("Confirm the result")
    assert "no longer the one that you saw" in page.text
    assert page.press("Confirm the result").address == "/c/club/manage/matches/"
    assert Match.objects.values_list("status", "winner").get() == ("finished", "b")


def test_a_guest_substitutes_and_history_keeps_who_played_each_hand(cast, manage):
    id = cast.match()["id"]
    cast.organiser.post(f"matches/{id}/hands/", sevens("a2", 2))
    page = manage("matches", id).press("Seat the substitute", leaves="Jonas", name="Rūta")
    cast.organiser.post(f"matches/{id}/hands/", auction("a2"))
    told = history(page.reload())
    assert "Rūta took the place of Jonas." in told
    assert "Hand 1. Declared by Jonas. Won with 2 sevens shown: 2 rams." in told
    assert "Hand 2. Declared by Rūta." in told
    assert "set up: Ona and Jonas against Aldona and Petras" in told


def test_a_refused_substitute_leaves_no_guest_behind_and_keeps_what_was_typed(cast, manage):
    id = cast.match()["id"]
    page = manage("matches", id, client=cast.browser("scorer"))
    cast.organiser.patch(f"matches/{id}/", {"locked": True})
    page = page.press("Seat the substitute", leaves="Jonas", name="Rūta")
    assert (page.status, page.form("Seat the substitute").values["name"]) == (400, ["Rūta"])
    assert not Player.objects.filter(name="Rūta").exists()


def test_history_tells_of_corrections_and_names_the_phone(cast, manage):
    path = f"matches/{cast.match(table=cast.table.id)['id']}/"
    hand = cast.phone.post(f"{path}hands/", sevens("a", 1))["hands"][0]["id"]
    cast.scorer.put(f"{path}hands/{hand}/", sevens("a", 3))
    cast.phone.post(f"{path}hands/", {"kind": "passed", "before": hand})
    cast.scorer.delete(f"{path}hands/{hand}/")
    told = history(manage(path.strip("/")))
    assert "The phone at Table 1 Hand 1." in told
    assert re.search(r"Hand 1 was corrected. It was: .*: 1 ram. It is now: .*: 3 rams.", told)
    assert "A forgotten hand was put in as hand 1. Everyone passed" in told
    assert re.search(r"Hand 2 was removed. It was: .*: 3 rams.", told)


def test_history_from_an_edited_club_file_is_still_shown(cast, manage):
    id = cast.match()["id"]
    odd = [[1], "text", {"sides": 3}, {"kind": "new", "number": 1, "played_at": "then", "marks": 2}]
    rows = [
        (action, facts)
        for action in ("hand_corrected", "ruling_set", "result_set", "mended")
        for facts in odd
    ]
    HistoryEntry.objects.bulk_create(
        HistoryEntry(match_id=id, version=version, action=action, actor="?", before=facts, after=facts)
        for version, (action, facts) in enumerate(rows, 2)
    )
    told = history(manage("matches", id))
    assert told.count("Avinas Club") == len(rows)
    assert "It was changed." in told
    assert "set up: Ona and Jonas against Aldona and Petras" in told


def test_mending_sends_only_what_was_changed_and_reads_the_clubs_clock(cast, manage):
    id = cast.match(played_at="2026-07-01T16:00:31Z", hands=[sevens()])["id"]
    page = manage("matches", id)
    assert page.form("Save").values["played_at"] == ["2026-07-01T19:00"]
    sides = {**cast.sides, "a": cast.players[4:6]}
    cast.organiser.patch(f"matches/{id}/", {"sides": sides})
    page = page.press("Save", dealer="Aldona")
    match = cast.organiser.get(f"matches/{id}/")
    assert (match["sides"], match["dealer"], match["played_at"]) == (sides, "b1", "2026-07-01T16:00:31Z")
    page = page.press("Save", played_at="2026-01-05T23:30", b2="—")
    match = cast.organiser.get(f"matches/{id}/")
    assert (match["played_at"], match["names"]["b"]) == ("2026-01-05T21:30:00Z", ["Aldona"])
    assert "Date and time: 5 Jan 2026, 23:30." in history(page)


def test_unlocking_stays_on_the_page_and_the_correction_goes_back(cast, manage):
    cast.organiser.patch(f"matches/{cast.match(hands=CAT_FOR_B)['id']}/", {"locked": True})
    page = manage("matches").follow("More…")
    page = page.press("Unlock").press("Save the sheet", marks_a=12, marks_b=3)
    assert page.address == "/c/club/manage/matches/"
    assert Match.objects.values_list("winner", "reason").get() == ("b", "marks")


def test_the_scoring_link_opens_the_match_until_it_is_replaced(cast, manage):
    id = cast.match()["id"]
    page = manage("matches", id)
    key = re.search(r'value="http://testserver/m/([^/]+)/"', html.unescape(page.html))[1]
    Api(key).get(f"matches/{id}/")
    page.press("Replace the link")
    Api(key).get(f"matches/{id}/", status=401)
