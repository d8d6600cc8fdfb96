"""Each operation leaves one numbered change; a refused or repeated one leaves none."""

from uuid import uuid4

import pytest

from players.changes import last_change
from tests.cast import CAT_FOR_B, publish_all, sevens
from tests.faults.test_races import together
from tests.leagues.nights import WINTER, Night


@pytest.fixture
def since(cast):
    """Gives the types of the changes since it was last called."""
    seen = [0]

    def since():
        changes = list(cast.club.changes.filter(number__gt=seen[0]).order_by("number"))
        assert [change.number for change in changes] == list(
            range(seen[0] + 1, last_change(cast.club.id) + 1)
        )
        seen[0] += len(changes)
        return [change.type for change in changes]

    return since


def test_a_match_gets_the_first_type_that_fits(cast, since):
    api, match = cast.organiser, cast.match(hands=CAT_FOR_B[:1])
    path, hand = f"matches/{match['id']}/", {**CAT_FOR_B[1], "id": uuid4()}
    assert since()[-1] == "match.changed"
    assert api.post(f"{path}hands/", hand)["finished_at"]
    assert since() == ["match.finished"]
    api.post(f"{path}hands/", hand, status=200)
    api.refused("POST", f"{path}hands/", sevens())
    assert since() == []
    api.patch(path, {"sides": {"a": cast.players[4:], "b": cast.sides["b"]}, "locked": True})
    assert since() == ["match.corrected"]
    api.patch(path, {"locked": False, "dealer": "b1"})
    assert since() == ["match.changed"]
    assert api.delete(f"{path}hands/{hand['id']}/")["finished_at"] is None
    assert since() == ["match.withdrawn"]


def test_a_draw_a_lock_and_a_closing_are_one_change_each(cast, since):
    season = cast.organiser.post(f"{cast.path}seasons/", WINTER)["id"]
    night = Night(cast, season=season)
    night.draw()
    night.play()
    since()
    round = night.draw()
    assert since() == ["round.drawn"]
    change = cast.club.changes.latest("number")
    assert (str(change.round), str(change.season)) == (round["id"], season)
    for expected in (["round.changed"], []):
        cast.organiser.patch(f"rounds/{round['id']}/", {"locked": True, "time_called": True})
        assert since() == expected
    cast.organiser.patch(f"seasons/{season}/", {"closed": True})
    assert since() == ["season.changed"]


def test_a_change_names_its_author_by_id(cast):
    cast.phone.post(f"{cast.path}players/", {"name": "Kazys"})
    change = cast.club.changes.latest("number")
    assert (change.type, change.author) == ("club.changed", f"table:{cast.table.id}")


def test_publishing_is_a_change(cast, since):
    since()
    publish_all()
    assert sorted(since()) == ["ratings.published", "standings.published"]


def test_a_hand_in_mid_match_is_minor(cast):
    path = f"matches/{cast.match(hands=CAT_FOR_B[:1])['id']}/hands/"
    before = last_change(cast.club.id, minor=False)
    cast.scorer.post(path, sevens())
    assert last_change(cast.club.id, minor=False) == before
    cast.scorer.post(path, CAT_FOR_B[1])
    assert last_change(cast.club.id, minor=False) == before + 2


def test_a_change_of_seat_table_or_time_is_not_minor(cast):
    match = cast.match(hands=CAT_FOR_B[:1])
    sides = {"a": match["sides"]["a"][::-1], "b": match["sides"]["b"]}
    for change in ({"sides": sides}, {"table": str(cast.table.id)}, {"played_at": "2026-01-09T19:00:00Z"}):
        before = last_change(cast.club.id, minor=False)
        cast.scorer.patch(f"matches/{match['id']}/", change)
        assert last_change(cast.club.id, minor=False) == before + 1, change


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_tables_that_write_together_get_every_number_once(cast, since):
    hands = [(f"matches/{cast.match()['id']}/hands/", sevens()) for _ in range(12)]
    since()
    assert together(cast.scorer.bearer, hands) == {201: 12}
    assert since() == ["match.changed"] * 12
