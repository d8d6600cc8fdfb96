import pytest
from django.db import connection

from games.models import Match
from tests.cast import CAT_FOR_B, sevens


@pytest.mark.postgres
def test_postgresql_plans_the_statements_of_a_hand_once(cast):
    def planned():
        with connection.cursor() as cursor:
            cursor.execute("SELECT statement, generic_plans FROM pg_prepared_statements")
            return dict(cursor.fetchall())

    path = f"matches/{cast.match(table=cast.table.id)['id']}/hands/"
    for _ in range(8):
        cast.phone.post(path, {"kind": "passed"})
    reused = [statement for statement, times in planned().items() if times]
    assert any("FOR NO KEY UPDATE" in statement for statement in reused)
    assert any(statement.startswith('INSERT INTO "games_enteredhand"') for statement in reused)
    assert connection.connection.prepare_threshold is None


def test_a_match_is_stored_as_django_would_store_it(cast):
    def stored():
        with connection.cursor() as cursor:
            cursor.execute("SELECT * FROM games_match")
            return cursor.fetchall()

    match = cast.match(hands=[sevens(), CAT_FOR_B[0]], rules={"stake_per_ram": "0.15"})
    cast.scorer.post(f"matches/{match['id']}/hands/", CAT_FOR_B[1])
    first = stored()
    Match.objects.get().save()
    assert stored() == first
