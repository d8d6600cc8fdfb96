"""What the hall is told when there are more matches than tables."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.keys import key_of
from games.operations.table_plan import sweep_waiting_matches
from games.operations.tables import add_table, change_table, open_tables
from players.changes import SYSTEM
from tests.avinas_club.pages.public.hall import Hall, part, source, text
from tests.cast import Cast, sevens
from tests.leagues.nights import League

WAITS = "Waits for a table"
EVERYWHERE, NOWHERE = [True] * 9, [False] * 9


@pytest.fixture
def cast(db):
    return Cast(public=True)


@pytest.fixture
def hall(cast):
    """In its second round, whose third match has no table."""
    hall = Hall(cast, 6)
    hall.play()
    hall.draw()
    return hall


def told(hall):
    match, projector = hall.matches[2], f"{hall.home}projector/"
    earlier = next(m for m in hall.event.matches.filter(round__number=1) if match.a1_id in m.seats.values())
    link = Client(headers={"Authorization": f"Bearer {key_of(earlier)}"})
    return [
        "1 match has no table" in part(projector, "seating"),
        source(projector).count('class="waits">Match 3') == 5,
        f"Match 3 {WAITS}" in part(projector, "tables"),
        f"Match 3 {WAITS}" in part(hall.page, "round"),
        f"Match 3 {WAITS}" in text(f"{hall.page}rounds/2/seating/"),
        f"{match.a1.name} {WAITS}" in text(f"{hall.page}rounds/2/seating/").partition("Find your name")[2],
        WAITS in text(f"{hall.home}matches/{match.id}/"),
        f"Round 2 {WAITS}" in text(f"{hall.home}players/{match.a1_id}/now/"),
        f"{match.a1.name} {WAITS}" in text(f"/afterwards/?match={earlier.id}", link),
    ]


def test_a_match_says_that_it_waits_until_it_has_a_table(hall):
    first, _, third = hall.matches
    assert told(hall) == EVERYWHERE
    hall.play([first])
    sweep_waiting_matches()
    assert told(hall) == NOWHERE
    assert f"Round 2 {first.table.name} " in text(f"{hall.home}players/{third.a1_id}/now/")
    seating = part(f"{hall.home}projector/", "seating")
    assert f"{first.a1.name} Finished" in seating
    assert f"{third.a1.name} {first.table.name}" in seating
    assert seating.count(first.table.name) == 4


def test_nobody_waits_where_all_play_on_paper(hall):
    open_tables(SYSTEM, hall.club, False)
    assert told(hall) == NOWHERE
    open_tables(SYSTEM, hall.club, True)
    assert told(hall) == EVERYWHERE


@pytest.mark.parametrize("slip", ["hand", "ruling", "result"])
def test_a_match_that_was_begun_by_mistake_waits_again_and_gets_its_table(cast, hall, slip):
    first, _, third = hall.matches
    path = f"matches/{third.id}/"
    assert told(hall) == EVERYWHERE
    if slip == "hand":
        hall.hand(third, sevens())
        mistake = f"{path}hands/{third.hands.get().id}/"
    else:
        body = {"ruling": {"kind": "void"}, "result": {"winner": "a"}}[slip]
        cast.organiser.put(mistake := f"{path}{slip}/", body)
    assert told(hall) == NOWHERE
    cast.organiser.delete(mistake)
    assert told(hall) == EVERYWHERE
    hall.play([first])
    sweep_waiting_matches()
    assert cast.organiser.get(path)["table"] == str(first.table_id)


def test_mending_a_match_with_its_table_left_empty_keeps_its_turn(cast, hall):
    cast.organiser.patch(f"matches/{hall.matches[2].id}/", {"table": None, "dealer": "b2"})
    assert told(hall) == EVERYWHERE


def test_a_table_named_by_a_bare_number_is_called_a_table(hall):
    change_table(SYSTEM, hall.tables[0], name="7")
    for path in (f"matches/{hall.matches[0].id}/", "matches/?show=fixtures", ""):
        assert "Table 7" in text(hall.home + path)


@pytest.mark.parametrize(("days", "waits"), [(-7, False), (0, True), (7, False)])
def test_only_tonights_fixtures_wait(cast, days, waits):
    hall = Hall(cast, 6, "round_robin")
    hall.draw(timezone.now() + timedelta(days))
    assert (WAITS in text(f"{hall.page}?round=1")) == waits


@pytest.mark.parametrize(("venue", "waits"), [("", True), ("The old school", False)])
def test_a_tie_at_a_team_s_own_venue_does_not_wait_for_the_club_s_tables(cast, venue, waits):
    add_table(SYSTEM, cast.club, "Table 1")
    league = League(cast, size=2)
    for team in league.keys:
        league.api.patch(f"teams/{team}/", {"venue": venue})
    [tie] = league.draw()["ties"]
    assert (WAITS in text(f"/c/club/matches/{tie['matches'][-1]}/")) == waits
