from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from games.models import Match
from tests.cast import CAT_FOR_B, PASSED, Api, Cast, auction, sevens


def test_creating_again_is_compared_with_the_request_as_first_sent(cast):
    body = {"id": str(uuid4()), "sides": cast.sides, "hands": [sevens()], "played_at": "2026-03-14T19:00:00Z"}
    path = f"{cast.path}matches/"
    cast.scorer.post(path, body)
    mended = cast.scorer.patch(f"matches/{body['id']}/", {"dealer": "b2"})
    assert cast.scorer.post(path, {**body, "played_at": "2026-03-14T21:00:00+02:00"}, 200) == mended
    assert cast.scorer.refused("POST", path, {**body, "dealer": "b2"}) == (409, "id_reused", None)
    other = Cast("other")
    assert other.scorer.refused("POST", f"{other.path}matches/", body) == (409, "id_reused", None)


def test_a_match_keeps_the_rules_that_it_began_with(cast):
    cast.organiser.patch(cast.path, {"rules": {"target_marks": 6, "stake_per_ram": "0.10"}})
    match = cast.match(rules={"stake_fixed": "1"}, hands=[sevens("a", 3), auction("a")])
    assert (
        cast.organiser.patch(cast.path, {"rules": {"target_marks": 20}})["rules"]["stake_per_ram"] == "0.10"
    )
    ended = cast.scorer.post(f"matches/{match['id']}/hands/", auction("a", False, "no_points"))
    assert ended["outcome"] == {"winner": "a", "reason": "rams", "stake": "1.30"}


def test_seats_are_mended_with_every_hand_kept(cast):
    ona, jonas, aldona, petras, birute, _ = cast.players
    match = cast.match(hands=[sevens("a2"), auction("b2")])
    path = f"matches/{match['id']}/"
    mended = cast.scorer.patch(path, {"sides": {"a": [jonas, ona], "b": [aldona, birute]}})
    assert mended["names"] == {"a": ["Jonas", "Ona"], "b": ["Aldona", "Birutė"]}
    assert mended["hands"] == match["hands"]
    assert (mended["pairs"]["a"] == match["pairs"]["a"], mended["pairs"]["b"] == match["pairs"]["b"]) == (
        True,
        False,
    )
    alone = cast.scorer.patch(path, {"sides": {"a": [ona], "b": [aldona, petras]}})
    assert (alone["rams"]["b"], alone["pairs"]["a"]) == (2, None)
    refusal = cast.scorer.refused("PATCH", path, {"sides": {"a": [ona, jonas], "b": [aldona]}})
    assert refusal == (400, "dummy_declares", "hands.1.declarer")
    assert cast.scorer.get(path) == alone


def test_a_match_key_may_mend_the_order_of_seats_but_bring_nobody_in(cast):
    match = cast.match()
    key, path = Api(match["key"]), f"matches/{match['id']}/"
    key.patch(path, {"sides": {"a": cast.sides["b"], "b": cast.sides["a"]}})
    assert key.refused("PATCH", path, {"sides": {**cast.sides, "b": cast.players[4:6]}})[0] == 403


def test_a_table_starts_a_friendly_only_when_it_is_free_and_up_to_date(cast):
    path, start = f"{cast.path}matches/", {"id": str(uuid4()), "sides": cast.sides, "after": None}
    first = cast.phone.post(path, start)
    assert (first["table"], "key" in first) == (str(cast.table.id), False)
    assert cast.phone.post(path, start, 200) == first
    following = {"sides": cast.sides, "after": first["id"]}
    assert cast.phone.refused("POST", path, following)[:2] == (409, "table_busy")
    assert cast.phone.put(f"matches/{first['id']}/ruling/", {"kind": "void"})["status"] == "void"
    assert cast.phone.refused("POST", path, {**following, "after": None})[:2] == (409, "table_busy")
    assert cast.phone.refused("POST", path, {**following, "result": {"winner": "a"}})[0] == 403
    assert cast.phone.refused("POST", path, {**following, "rules": {"target_marks": 1}})[0] == 403
    second = cast.phone.post(path, following)
    table = cast.phone.get(f"tables/{cast.table.id}/")
    assert (table["match"], table["last_match"]) == (second["id"], second["id"])


def test_a_table_key_reaches_a_finished_match_until_the_next_has_a_hand(cast):
    first = cast.match(table=cast.table.id, hands=CAT_FOR_B)
    path, elsewhere = f"matches/{first['id']}/", cast.match()
    cast.phone.put(f"{path}hands/{first['hands'][0]['id']}/", auction("b1", False, "no_points"))
    assert cast.phone.refused("PUT", f"{path}ruling/", {"kind": "void"})[0] == 403
    second = cast.match(table=cast.table.id, hands=[auction()])
    assert cast.phone.refused("DELETE", f"{path}hands/{first['hands'][0]['id']}/")[:2] == (403, "key_expired")
    assert cast.phone.refused("GET", f"matches/{elsewhere['id']}/")[0] == 403
    assert [match["id"] for match in cast.phone.get(f"{cast.path}matches/")["results"]] == [second["id"]]


def test_a_match_key_lasts_48_hours_after_the_end(cast):
    match = cast.match(hands=CAT_FOR_B)
    key, path = Api(match["key"]), f"matches/{match['id']}/"
    for hours, status in ((47, 200), (49, 403)):
        Match.objects.update(ended_at=timezone.now() - timedelta(hours=hours))
        key.get(path, status)
        key.post(f"{path}confirm/", {"side": "a", "winner": "a"}, status)


def test_a_replaced_key_is_dead_and_a_closed_table_writes_nothing(cast):
    match = cast.match(table=cast.table.id)
    path, table = f"matches/{match['id']}/", f"tables/{cast.table.id}/"
    replaced = cast.organiser.post(f"{path}rotate-key/", status=200)
    Api(match["key"]).get(path, 401)
    assert Api(replaced["key"]).get("me/")["match"] == match["id"]
    card = cast.organiser.post(f"{table}rotate-key/", status=200)
    assert card["url"] == f"http://testserver/t/{card['key']}/"
    assert cast.organiser.get(table) == card
    cast.phone.get(path, 401)
    phone = Api(card["key"])
    cast.organiser.patch(table, {"open": False})
    phone.get(path)
    for route, body in ((f"{path}hands/", PASSED), (f"{cast.path}players/", {"name": "Guest"})):
        assert phone.refused("POST", route, body)[:2] == (403, "table_closed")


def test_the_public_sees_no_stakes_notes_or_keys(cast):
    cast.organiser.patch(cast.path, {"public": True, "rules": {"stake_fixed": "7.77"}})
    path = f"matches/{cast.match(hands=CAT_FOR_B)['id']}/"
    cast.scorer.post(f"{path}dispute/", {"side": "b", "winner": "a", "note": "In confidence"}, 200)
    for route in (path, f"{cast.path}matches/", cast.path):
        assert "7.77" in str(cast.viewer.get(route))
        assert "avm_" not in str(cast.scorer.get(route))
        for outsider in (cast.anyone, Cast(uuid4().hex).organiser):
            assert not any(word in str(outsider.get(route)) for word in ("stake", "confidence", "avm_"))
    assert cast.viewer.get(path)["dispute"] == {"side": "b", "note": "In confidence"}


def test_the_etag_changes_with_a_hand_a_name_the_language_and_the_reader(cast):
    cast.organiser.patch(cast.path, {"public": True})
    path, tags = f"matches/{cast.match()['id']}/", []

    def check(api, **headers):
        tag = api.request("GET", path, **headers, **{"If-None-Match": ", ".join(tags)})["ETag"]
        assert tag not in tags
        assert api.request("GET", path, **headers, **{"If-None-Match": f"W/{tag}"}).status_code == 304
        tags.append(tag)

    check(cast.viewer)
    cast.scorer.post(f"{path}hands/", PASSED)
    check(cast.viewer)
    cast.organiser.patch(f"players/{cast.players[0]}/", {"name": "Onutė"})
    check(cast.viewer)
    check(cast.viewer, **{"Accept-Language": "lt"})
    check(cast.anyone)
    check(cast.organiser)
    cast.organiser.patch(cast.path, {"public": False})
    assert cast.anyone.request("GET", path, **{"If-None-Match": "*"}).status_code == 401


def test_filters(cast):
    ona, jonas, *_, birute, vytautas = cast.players
    # 00:30 on the 15th in Vilnius.
    late = cast.match(played_at="2026-03-14T22:30:00Z", result={"winner": "a"})
    early = cast.match(played_at="2026-03-14T17:00:00Z", sides={"a": [ona, birute], "b": [vytautas]})
    seated = cast.match(played_at="2026-04-01T17:00:00Z", table=cast.table.id)
    for query, expected in {
        "": [seated, late, early],
        f"player={jonas}": [seated, late],
        f"pair={early['pairs']['a']}": [early],
        f"table={cast.table.id}": [seated],
        "status=finished": [late],
        "since=2026-03-15": [seated, late],
        "until=2026-03-14": [early],
        "since=2026-03-14T19:00:00+02:00&until=2026-03-14T22:30:00Z": [late, early],
    }.items():
        rows = cast.viewer.get(f"{cast.path}matches/?{query}")["results"]
        assert [row["id"] for row in rows] == [match["id"] for match in expected], query
    assert "hands" not in cast.viewer.get(f"{cast.path}matches/")["results"][0]


def test_paging_loses_nothing_among_equal_times_in_either_direction(cast):
    made = {cast.match(played_at="2026-03-14T19:00:00Z")["id"] for _ in range(7)}
    Match.objects.update(created_at=timezone.now())
    pages = [cast.viewer.get(f"{cast.path}matches/?page_size=3")]
    while pages[-1]["next"]:
        pages.append(cast.viewer.get(pages[-1]["next"]))
    assert [len(page["results"]) for page in pages] == [3, 3, 1]
    assert {row["id"] for page in pages for row in page["results"]} == made
    assert cast.viewer.get(pages[2]["previous"]) == pages[1]
    assert cast.viewer.get(pages[1]["previous"]) == pages[0]
