"""Moving matches about when there are too few tables."""

import pytest

from games.models import Match
from games.operations.table_plan import sweep_waiting_matches
from games.operations.tables import change_table
from games.queries import offered_match, tables_of
from players.changes import SYSTEM
from tests.avinas_club.pages.public.hall import Hall
from tests.cast import sevens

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


def test_a_form_left_open_does_not_take_the_table_from_a_match_that_has_begun(manage, hall):
    first = hall.matches[0]
    page = manage("matches", first.id)
    hall.hand(first, sevens())
    for _ in range(2):
        page = page.press("Save", table=NEXT_FREE)
        assert "This match has begun, so it cannot wait for a table." in page.text
        assert table_after_sweep(first) == first.table


def test_a_form_opened_while_the_match_waited_still_mends_it_in_play(manage, hall):
    first, _, third = hall.matches
    page = manage("matches", third.id)
    hall.play([first])
    sweep_waiting_matches()
    hall.hand(third, sevens())
    assert "Saved." in page.press("Save", dealer=third.b2.name).text
    assert table_after_sweep(third) == first.table


def test_a_choice_that_has_gone_is_refused_in_words(manage, hall):
    page = manage("events", hall.event.id).follow("Change the draw")
    hall.play(hall.matches[:1])
    page = page.press("Swap the tables", one="Table 1", another="Table 2")
    assert "What you chose is no longer on offer." in page.text


def test_a_waiting_match_goes_before_a_later_round_that_was_drawn_early(cast, manage):
    hall = Hall(cast, 6, "round_robin")
    first, second, third = hall.draw()
    later = hall.draw()
    assert (table_after_sweep(third), table_after_sweep(later[2])) == (None, None)
    hall.play([second])
    assert table_after_sweep(third) == second.table
    assert [offered_match(table) for table in tables_of(cast.club)] == [first.id, third.id]
    hall.play([first, third])
    assert table_after_sweep(later[2]) is None
    assert [offered_match(table) for table in tables_of(cast.club)] == [match.id for match in later[:2]]
    hall.play(later[:1])
    assert table_after_sweep(later[2]) == first.table
