"""The feed as JSON. `server/test_streams.py` has the streams."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.keys import key_of
from players import feed
from players.models import Change, ChangeCounter
from tests.avinas_club.pages.public.hall import Hall
from tests.cast import CAT_FOR_B, Api, Cast, publish_all, sevens

FEED = "clubs/club/changes/"


def now(cast):
    return cast.organiser.get(FEED)["last"]


def types(api, after, query=""):
    return [change["type"] for change in api.get(f"{FEED}?after={after}&{query}")["results"]]


def lost(cast, after):
    response = cast.organiser.request("GET", f"{FEED}?after={after}")
    return response.status_code == 410 and response.json()["errors"][0]["code"] == "changes_lost"


def test_a_match_from_its_start_to_its_withdrawal(cast):
    cast.sides  # noqa: B018
    start = cast.viewer.get(FEED)
    assert start == {"results": [], "last": start["last"], "more": False}
    id = cast.match()["id"]
    for hand in CAT_FOR_B:
        cast.organiser.post(f"matches/{id}/hands/", hand)
    cast.organiser.put(f"matches/{id}/ruling/", {"kind": "void"})
    answer = cast.viewer.get(f"{FEED}?after={start['last']}")
    finished = answer["results"][2]
    assert finished == {
        "number": start["last"] + 3,
        "at": finished["at"],
        "type": "match.finished",
        "match": id,
        "round": None,
        "event": None,
        "season": None,
    }
    assert (finished["at"][-1], answer["last"], answer["more"]) == ("Z", start["last"] + 4, False)
    assert types(cast.viewer, start["last"], "minor=false")[-2:] == ["match.finished", "match.withdrawn"]
    assert len(types(cast.viewer, start["last"], "minor=false")) < 4


def test_filters_narrow_it_and_last_moves_past_what_they_leave_out(cast, monkeypatch):
    hall, sides = Hall(cast), cast.sides
    start = now(cast)
    one, two = hall.draw()
    hall.hand(one, sevens()), hall.hand(two, sevens())
    cast.match(sides=sides, result={"winner": "a"})
    cast.add_players("Zita")
    assert types(cast.viewer, start, "type=round.drawn,match.finished") == ["round.drawn", "match.finished"]
    assert types(cast.viewer, start, f"match={one.id}") == ["match.changed"]
    assert types(cast.viewer, start, f"event={hall.event.id}") == ["round.drawn", *["match.changed"] * 2]
    for id in (one.id, one.table_id):
        assert types(cast.viewer, start, f"about={id}") == ["round.drawn", "match.changed", "club.changed"]
    assert len(types(cast.viewer, start, f"about={hall.event.id}")) == 4
    assert cast.viewer.get(f"{FEED}?after={start}&type=season.changed")["last"] == now(cast)
    assert cast.viewer.refused("GET", f"{FEED}?type=match.ended") == (400, "invalid_choice", "type")
    assert cast.viewer.refused("GET", f"{FEED}?about={cast.club.id}") == (400, "does_not_exist", "about")
    monkeypatch.setattr(feed, "AT_ONCE", 2)
    pages = [cast.viewer.get(f"{FEED}?after={start + skipped}") for skipped in (0, 2, 4)]
    assert [(len(page["results"]), page["last"] - start, page["more"]) for page in pages] == [
        *((2, 2, True), (2, 4, True), (1, 5, False))
    ]


def test_a_key_sees_only_what_it_may_read(cast):
    hall = Hall(cast)
    one, two = hall.draw()
    start = now(cast)
    hall.hand(one, sevens()), hall.hand(two, sevens())
    cast.organiser.patch(f"rounds/{one.round_id}/", {"time_called": True})
    cast.add_players("Zita")
    publish_all()
    table, match = Api(key_of(one.table)), Api(key_of(one))
    assert types(table, start) == ["match.changed", "round.changed", "club.changed"]
    assert types(match, start, f"about={two.id}") == ["match.changed", "round.changed"]
    assert {change["match"] for change in table.get(f"{FEED}?after={start}")["results"]} == {
        str(one.id),
        None,
    }
    assert Cast("other").phone.refused("GET", FEED)[0] == 404


def test_a_key_that_names_its_event_hears_of_its_standings_and_of_no_other_match(cast):
    hall = Hall(cast)
    one, two = hall.draw()
    start, query = now(cast), f"event={hall.event.id}&minor=false"
    hall.play([two])
    publish_all()
    assert set(types(Api(key_of(one.table)), start, query)) == {"standings.published"}
    assert types(Api(key_of(one)), start, query) == []


def test_a_table_hears_that_its_match_was_taken_back(cast):
    match = cast.match(table=cast.table.id)
    start = now(cast)
    cast.organiser.request("DELETE", f"matches/{match['id']}/")
    assert [change["match"] for change in cast.phone.get(f"{FEED}?after={start}")["results"]] == [match["id"]]


def test_only_a_viewing_key_may_be_in_the_address(cast):
    link = cast.organiser.post(f"{cast.path}viewing-links/", {"name": "Wall"})
    assert cast.anyone.get(f"{FEED}?after=0&key={link['key']}")["results"]
    for other in (cast.organiser.bearer, cast.phone.bearer, link["key"][:-2]):
        assert cast.anyone.refused("GET", f"{FEED}?key={other}")[0] == 401
    assert cast.anyone.refused("GET", f"{cast.path}standings/?key={link['key']}")[0] == 401


def test_changes_are_kept_for_90_days_and_only_those_who_missed_one_are_told(cast):
    other = Cast("other")
    cast.add_players("Ona", "Jonas", "Zita")
    last = now(cast)
    for number, days in ((1, 92), (2, 91), (3, 89)):
        cast.club.changes.filter(number=number).update(at=timezone.now() - timedelta(days=days))
    assert [lost(cast, after) for after in (0, last, last + 1)] == [False, False, True]
    feed.forget_old_changes()
    assert [lost(cast, after) for after in (0, 1, 2, 3, last)] == [True, True, False, False, False]
    Change.objects.filter(club=cast.club).update(at=timezone.now() - timedelta(days=91))
    feed.forget_old_changes()
    assert ([lost(cast, after) for after in (last - 1, last)], now(cast)) == ([True, False], last)
    assert other.club.changes.exists()


@pytest.mark.parametrize("database", ["the same", "a new one"])
def test_after_a_restore_no_number_is_used_twice(cast, database):
    cast.add_players("Ona", "Jonas", "Zita")
    issued, before = now(cast), feed.last_numbers() if database == "the same" else {}
    saved = issued - 2
    cast.club.changes.filter(number__gt=saved).delete()
    ChangeCounter.objects.update(last=saved)
    feed.number_on_after_restore(before)
    assert now(cast) > issued
    # A new database cannot know what was undone, and whoever had got no further than the backup missed nothing.
    told = [True, True, False] if before else [False, True, True]
    assert [lost(cast, after) for after in (saved, saved + 1, issued)] == told
    assert types(cast.viewer, issued if before else saved) == ["records.changed"]
