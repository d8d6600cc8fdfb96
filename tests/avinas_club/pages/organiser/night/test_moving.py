"""Moving matches about when there are too few tables."""

import pytest

from games.models import Match
from games.operations.table_plan import sweep_waiting_matches
from games.operations.tables import change_table
from players.changes import SYSTEM
from tests.avinas_club.pages.public.hall import Hall

WAITS, NEXT_FREE = "Waits for a table", "The next table that is free"


@pytest.fixture
def hall(cast):
    """Its third match has no table."""
    hall = Hall(cast, 6)
    hall.draw()
    return hall


def table_after_sweep(match):
    sweep_waiting_matches()
    return Match.objects.get(pk=match.pk).table


def test_a_match_that_a_swap_leaves_without_a_table_gets_the_next(cast, manage, hall):
    first, second, third = hall.matches
    cast.organiser.post(f"rounds/{first.round_id}/swap-tables/", {"matches": [first.id, third.id]}, 200)
    assert f"Match 1 {WAITS}" in manage("events", hall.event.id).text
    hall.play([second])
    assert (table_after_sweep(first), table_after_sweep(third)) == (second.table, first.table)


def test_a_match_at_a_closed_table_is_marked_and_can_be_sent_to_the_next_free(manage, hall):
    first, second, _ = hall.matches
    change_table(SYSTEM, first.table, open=False)
    assert manage("events", hall.event.id).text.count("The table is closed") == 1
    page = manage("matches", first.id).press("Save", table=NEXT_FREE)
    assert f"club-organiser {WAITS}." in page.text
    assert "The table is closed" not in manage("events", hall.event.id).text
    hall.play([second])
    assert table_after_sweep(first) == second.table


def test_a_match_can_leave_the_queue_and_join_it_again(manage, hall):
    first, _, third = hall.matches
    page = manage("matches", third.id).press("Save", dealer=third.b2.name)
    assert f"Match 3 {WAITS}" in page.text
    page = page.press("Save", table="No table")
    assert "Match 3 Not begun" in page.text
    hall.play([first])
    assert table_after_sweep(third) is None
    page.press("Save", table=NEXT_FREE)
    assert table_after_sweep(third) == first.table


def test_the_list_of_tables_says_which_are_closed_or_in_use(cast, manage, hall):
    first, second, third = hall.matches

    def offered(id):
        return list(manage("matches", id).form("Save").options["table"])

    assert offered(first.id) == ["No table", NEXT_FREE, "Table 1", "Table 2 (in use)"]
    change_table(SYSTEM, first.table, open=False)
    assert offered(cast.match()["id"]) == ["No table", "Table 1 (closed)", "Table 2 (in use)"]
    hall.play([second])
    assert offered(third.id) == ["No table", NEXT_FREE, "Table 1 (closed)", "Table 2"]
    assert offered(second.id) == ["No table", "Table 1", "Table 2"]


def test_a_finished_match_has_no_table_to_swap(manage, hall):
    first = hall.matches[0]
    hall.play([first])
    options = manage("events", hall.event.id).follow("Change the draw").form("Swap the tables").options["one"]
    assert [label.partition(" – ")[0] for label in options][1:] == ["Table 2", "Match 3"]
