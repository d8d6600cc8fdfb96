"""Requests that arrive together, on PostgreSQL: SQLite takes one writer at a time anyway."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from uuid import uuid4

import pytest
from django.db import connection, transaction

from common.prepared import PreparedRow, by_id
from games.models import EnteredHand, Match
from games.operations import changing, hands
from games.verification import verify_matches
from players.models import Pair, Player
from players.operations.clubs import hold_names
from tests.cast import CAT_FOR_B, Api, sevens

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def together(bearer, requests):
    """POSTs each (path, body) from a thread of its own, and counts the statuses."""
    start = threading.Barrier(len(requests))

    def send(request):
        api = Api(bearer)
        api.client.raise_request_exception = False
        start.wait()
        try:
            return api.request("POST", *request).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return Counter(pool.map(send, requests))


@pytest.fixture
def entry(cast):
    return f"matches/{cast.match(table=cast.table.id)['id']}/hands/"


def test_twenty_copies_of_one_request_store_one_hand(cast, entry):
    hand = {**sevens(), "id": uuid4(), "after": None}
    assert together(cast.phone.bearer, [(entry, hand)] * 20) == {201: 1, 200: 19}
    assert Match.objects.get().rams_b == EnteredHand.objects.count() == 1


def test_hands_with_no_place_are_all_kept(cast, entry):
    assert together(cast.phone.bearer, [(entry, sevens())] * 10) == {201: 10}
    assert Match.objects.get().rams_b == 10


@pytest.mark.parametrize("locked", [True, False], ids=["with the lock", "control: without it"])
def test_two_phones_with_one_hand(cast, entry, monkeypatch, locked):
    """Each phone waits, after reading the sheet, for the other to have read it too: only the lock prevents that."""
    both_have_read, store = threading.Barrier(2), hands.store

    def store_after_the_other_has_read(*args, **kwargs):
        with suppress(threading.BrokenBarrierError):
            both_have_read.wait(1 if locked else 30)
        return store(*args, **kwargs)

    monkeypatch.setattr(hands, "store", store_after_the_other_has_read)
    if not locked:
        monkeypatch.setattr(changing, "_locked_match", PreparedRow(Match, by_id))
    statuses = together(
        cast.phone.bearer, [(entry, {**sevens(), "id": uuid4(), "after": None}) for _ in "ab"]
    )
    # Without the lock both take the first place, and only the database's constraint stops the second.
    assert statuses == ({201: 1, 200: 1} if locked else {201: 1, 409: 1})
    assert Match.objects.get().rams_b == 1


def test_a_hand_does_not_wait_for_a_change_to_the_club(cast, entry):
    with transaction.atomic():
        hold_names(cast.club)
        assert together(cast.phone.bearer, [(entry, sevens())]) == {201: 1}


def test_phones_that_start_together_start_one_match(cast):
    starts = [(f"{cast.path}matches/", {"id": uuid4(), "sides": cast.sides, "after": None}) for _ in range(2)]
    statuses = together(cast.phone.bearer, starts * 4)
    assert (statuses, Match.objects.count()) == ({201: 1, 200: 3, 409: 4}, 1)


def test_copies_of_a_new_player_or_pair_make_one(cast):
    player, pair = {"id": uuid4(), "name": "Kazys"}, {"players": cast.players[:2]}
    assert together(cast.scorer.bearer, [(f"{cast.path}players/", player)] * 8) == {201: 1, 200: 7}
    assert together(cast.scorer.bearer, [(f"{cast.path}pairs/", pair)] * 8) == {201: 1, 200: 7}
    assert (Player.objects.filter(name="Kazys").count(), Pair.objects.count()) == (1, 1)


def test_many_tables_ending_together_all_count(cast):
    matches = [cast.match(hands=CAT_FOR_B[:1]) for _ in range(12)]
    last_hands = [(f"matches/{match['id']}/hands/", CAT_FOR_B[1]) for match in matches]
    assert together(cast.scorer.bearer, last_hands) == {201: 12}
    assert cast.standings()[0]["won"] == 12
    assert list(verify_matches()) == []
