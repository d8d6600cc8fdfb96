import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.operations.tables import add_table
from players.changes import SYSTEM
from tests.cast import CAT_FOR_B, PASSED, publish_all, sevens

TRANSACTION_CONTROL = ("BEGIN", "COMMIT", "SAVEPOINT", "RELEASE")


def statements(call):
    with CaptureQueriesContext(connection) as captured:
        call()
    return len([query for query in captured if not query["sql"].startswith(TRANSACTION_CONTROL)])


@pytest.mark.parametrize("bearer", ["phone", "scorer"])
def test_a_hand_takes_at_most_ten_statements_however_long_the_sheet(cast, bearer):
    api = getattr(cast, bearer)

    def entering(earlier, hand):
        path = f"matches/{cast.match(table=cast.table.id, hands=earlier)['id']}/hands/"
        return statements(lambda: api.post(path, hand))

    assert entering([], sevens()) == entering([sevens()] * 39, sevens()) <= 10
    assert entering([sevens()] * 38 + CAT_FOR_B[:1], CAT_FOR_B[1]) <= 10


@pytest.mark.parametrize("things", ["players", "pairs", "tables", "tokens", "matches", "standings"])
def test_a_list_takes_no_more_queries_for_more_rows(cast, things):
    organiser, counts = cast.organiser, []
    for more in (1, 10):
        for _ in range(more):
            a1, a2, b1, b2 = cast.add_players(*"ABCD")
            table = add_table(SYSTEM, cast.club, "Table")[0]
            cast.match(sides={"a": [a1, a2], "b": [b1, b2]}, table=table.id, hands=CAT_FOR_B)
            cast.api("viewer")
        publish_all()
        counts.append(statements(lambda: organiser.get(f"{cast.path}{things}/")))
    assert len(organiser.get(f"{cast.path}{things}/")["results"]) > 10
    assert counts[0] == counts[1]


def test_history_takes_no_more_queries_for_more_rows(cast):
    path, viewer = f"matches/{cast.match()['id']}/", cast.viewer
    few = statements(lambda: viewer.get(f"{path}history/"))
    for _ in range(10):
        cast.scorer.post(f"{path}hands/", PASSED)
    assert statements(lambda: viewer.get(f"{path}history/")) == few


def test_public_standings_take_at_most_two_queries(cast):
    cast.organiser.patch(cast.path, {"public": True})
    cast.match(hands=CAT_FOR_B)
    publish_all()
    assert statements(lambda: cast.anyone.get(f"{cast.path}standings/")) <= 2


def test_publishing_takes_no_more_queries_for_more_pairs(cast):
    counts = []
    for more in (1, 10):
        for _ in range(more):
            a1, a2, b1, b2 = cast.add_players(*"ABCD")
            cast.match(sides={"a": [a1, a2], "b": [b1, b2]}, hands=CAT_FOR_B)
        counts.append(statements(publish_all))
    assert counts[0] == counts[1]
