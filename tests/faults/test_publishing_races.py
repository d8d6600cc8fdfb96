"""Changes that arrive while ratings are being stored."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from leagues.models import Publication, Revision
from leagues.publishing import publish
from players.changes import take_numbers
from tests.avinas_club.api.test_ratings import A_WINS
from tests.cast import CAT_FOR_B, Cast, publish_all
from tests.services import wait_for


@pytest.mark.postgres
def test_a_last_hand_and_the_standings_pass_while_ratings_are_being_stored(transactional_db):
    cast = Cast()
    cast.match(result=A_WINS)
    match = cast.match(hands=CAT_FOR_B[:1])

    def end_the_match():
        try:
            cast.organiser.post(f"matches/{match['id']}/hands/", CAT_FOR_B[1])
            publish("standings", cast.club.id)
        finally:
            connection.close()

    def meanwhile(execute, sql, *more):
        result = execute(sql, *more)
        if sql.startswith('INSERT INTO "leagues_publication"'):
            pool.submit(end_the_match).result(timeout=20)
        return result

    with ThreadPoolExecutor() as pool, connection.execute_wrapper(meanwhile):
        publish("ratings", cast.club.id)
    standings, rated = (cast.viewer.get(f"{cast.path}{table}/") for table in ("standings", "ratings"))
    assert (standings["stale"], standings["results"][0]["played"]) == (False, 2)
    assert (rated["stale"], rated["results"][0]["matches"]) == (True, 1)


@pytest.mark.postgres
def test_an_erasure_while_ratings_are_being_stored_neither_deadlocks_nor_leaves_the_name(transactional_db):
    cast = Cast()
    cast.match(result=A_WINS)
    publish_all()
    cast.match(result=A_WINS)
    # On a busy machine the first run was slow enough to earn a rest.
    Revision.objects.update(rests_until=None)
    erasures = []

    def erase():
        try:
            cast.organiser.post(f"players/{cast.players[0]}/erase/", status=200)
        finally:
            connection.close()

    def someone_waits():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()

    def meanwhile(execute, sql, *more):
        result = execute(sql, *more)
        if sql.startswith('INSERT INTO "leagues_publication"'):
            erasures.append(pool.submit(erase))
            wait_for(someone_waits, 20)
        return result

    with ThreadPoolExecutor() as pool, connection.execute_wrapper(meanwhile):
        publish("ratings", cast.club.id)
    erasures[0].result()
    assert not Publication.objects.filter(rows__contains="Ona").exists()


@pytest.mark.postgres
def test_only_one_run_at_a_time_stands_before_the_hands_in_the_queue_for_the_counter(transactional_db):
    """Were their worker frozen, each that stood there would hold the hands up in its turn."""
    cast = Cast()
    cast.match(result=A_WINS)

    def run(topic):
        try:
            return publish(topic, cast.club.id)
        finally:
            connection.close()

    def both_wait():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_stat_clear_snapshot()")
            cursor.execute(
                "SELECT query FROM pg_stat_activity"
                " WHERE datname = current_database() AND wait_event_type = 'Lock'"
            )
            return len(waiting := cursor.fetchall()) == 2 and waiting

    with ThreadPoolExecutor() as pool, transaction.atomic():
        take_numbers(cast.club.id, 0)
        runs = [pool.submit(run, topic) for topic in ("standings", "ratings")]
        waiting = wait_for(both_wait, 20)
    assert sum("players_changecounter" in query for (query,) in waiting) == 1
    assert [each.result() for each in runs] == [True, True]
