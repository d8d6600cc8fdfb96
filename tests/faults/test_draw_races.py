"""One result, one draw: organisers and tables acting together, on PostgreSQL."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection
from django.db.models import QuerySet

from games.models import EnteredHand, Match, Round
from leagues.models import Bye, Entrant
from leagues.operations import competitions, drawing
from tests.cast import CAT_FOR_B, Api, sevens
from tests.leagues.nights import WINTER, Night

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def at_once(night, *people):
    """Each person sends their (method, path, body) requests in turn. Returns each one's last status."""
    start = threading.Barrier(len(people))

    def act(requests):
        api = Api(night.api.bearer)
        start.wait()
        try:
            return [api.request(*request).status_code for request in requests][-1]
        finally:
            connection.close()

    with ThreadPoolExecutor(len(people)) as pool:
        return list(pool.map(act, people))


def draw(night, number):
    return "POST", f"{night.path}rounds/", {"number": number}


def test_several_people_send_the_last_result_and_draw(cast):
    night = Night(cast, size=5)
    first, last = night.draw()["matches"]
    night.play([first])
    result = "PUT", f"matches/{last['id']}/result/", {"winner": "a"}
    assert Counter(at_once(night, *[[result, draw(night, 2)]] * 8)) == {201: 1, 200: 7}
    assert (Round.objects.count(), Match.objects.count(), Bye.objects.count()) == (2, 4, 2)


@pytest.mark.parametrize(("locked", "status"), [(True, 409), (False, 200)], ids=["with the lock", "control"])
def test_a_result_cannot_be_taken_away_under_a_draw(cast, monkeypatch, locked, status):
    """The correction is sent once the draw has read the results. Without the lock, it gets in."""
    night = Night(cast)
    match = night.draw()["matches"][0]
    night.play()
    plan, corrections = drawing._plan, []
    with ThreadPoolExecutor(1) as pool:

        def plan_after_a_correction(*args):
            corrections.append(
                pool.submit(at_once, night, [("DELETE", f"matches/{match['id']}/result/", None)])
            )
            with suppress(TimeoutError):
                corrections[0].result(0.5 if locked else 30)
            return plan(*args)

        monkeypatch.setattr(drawing, "_plan", plan_after_a_correction)
        if not locked:
            monkeypatch.setattr(drawing, "hold_matches", QuerySet.count)
        night.draw()
    assert corrections[0].result() == [status]


def test_a_first_hand_or_taking_the_draw_back_but_never_both(cast):
    for _ in range(4):
        night = Night(cast)
        round = night.draw()
        match = round["matches"][0]["id"]
        hand, take_back = (
            ("POST", f"matches/{match}/hands/", sevens()),
            ("DELETE", f"rounds/{round['id']}/", None),
        )
        statuses = at_once(night, [hand], [take_back])
        assert (statuses, EnteredHand.objects.filter(match=match).count()) in (
            ([201, 409], 1),
            ([404, 204], 0),
        )


@pytest.mark.parametrize("way", ["new match", "moved match", "moved event"])
def test_nothing_slips_into_a_season_while_it_is_being_closed(cast, monkeypatch, way):
    night, season = Night(cast), cast.organiser.post(f"{cast.path}seasons/", WINTER)["id"]
    request = {
        "new match": ("POST", f"{cast.path}matches/", {"sides": cast.sides, "season": season}),
        "moved match": ("PATCH", f"matches/{cast.match()['id']}/", {"season": season}),
        "moved event": ("PATCH", night.path, {"season": season}),
    }[way]
    lock_matches, late = competitions.lock_matches, []
    with ThreadPoolExecutor(1) as pool:

        def lock_and_let_one_try(*args):
            lock_matches(*args)
            late.append(pool.submit(at_once, night, [request]))
            with suppress(TimeoutError):
                late[0].result(0.5)

        monkeypatch.setattr(competitions, "lock_matches", lock_and_let_one_try)
        cast.organiser.patch(f"seasons/{season}/", {"closed": True})
    assert late[0].result() == [409]


def test_pairs_that_share_a_player_enter_together(cast):
    night = Night(cast, size=0)
    pairs = [
        night.api.post(f"{cast.path}pairs/", {"players": [cast.players[0], other]})
        for other in cast.players[1:]
    ]
    entries = [[("POST", f"{night.path}entrants/", {"pair": pair["id"]})] for pair in pairs]
    assert (Counter(at_once(night, *entries)), Entrant.objects.count()) == ({201: 1, 409: 4}, 1)


def test_an_organisers_work_never_deadlocks_with_last_hands(cast):
    for _ in range(3):
        season = cast.organiser.post(f"{cast.path}seasons/", WINTER)["id"]
        night = Night(cast, size=7, season=season)
        round = night.draw()
        ids, path = [match["id"] for match in round["matches"]], f"rounds/{round['id']}/"
        statuses = at_once(
            night,
            *([("POST", f"matches/{id}/hands/", hand) for hand in CAT_FOR_B] for id in ids),
            [("PATCH", path, {"time_called": True, "starts_at": "2026-10-02T19:00:00Z"})],
            [("POST", f"{path}swap-tables/", {"matches": ids[:2]})],
            [("POST", f"{path}swap-entrants/", {"entrants": night.keys[:2]})],
            [("PATCH", f"seasons/{season}/", {"points": {"win": 3}, "closed": True})],
            [draw(night, 2)],
        )
        assert set(statuses) <= {200, 201, 409}
