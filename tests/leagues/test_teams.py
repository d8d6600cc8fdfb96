"""A league of teams."""

from datetime import timedelta

from django.utils import timezone

from games.models import Match
from players.changes import SYSTEM
from players.operations.clubs import change_club
from tests.cast import Api, publish_all, sevens
from tests.leagues.nights import WINTER, League


def test_teams_meet_home_and_away_and_are_ranked_by_ties_then_boards(cast):
    league = League(cast, size=3, legs=2)
    rounds = league.api.post(f"{league.path}fixtures/", {"starts_at": "2026-10-02T19:00:00Z"})["results"]
    ties = {
        tuple(league.keys.index(tie["teams"][side]) for side in "ab"): tie
        for r in rounds
        for tie in r["ties"]
    }
    assert len(ties) == 6
    league.decide(ties[0, 1], "aa")
    assert league.api.get(f"ties/{ties[0, 1]['id']}/")["winner"] is None
    league.decide(ties[0, 1], "aab")
    league.decide(ties[2, 1], "aaa")
    table = [(row["name"], row["points"], row["board_difference"]) for row in league.table("teams").values()]
    assert table == [("Team 2", 2, 3), ("Team 0", 2, 1), ("Team 1", 0, -4)]
    publish_all()
    assert len(league.api.get(f"{cast.path}ratings/?by=players")["results"]) == 18


def test_a_missing_pair_forfeits_its_board_and_a_level_knockout_tie_waits_to_be_awarded(cast):
    cup = League(cast, "knockout", 2, boards=2)
    team = cup.api.get(f"teams/{cup.keys[1]}/")
    cup.api.patch(f"teams/{team['id']}/", {"pairs": team["pairs"][:1]})
    [tie] = cup.draw()["ties"]
    cup.decide(tie, "b")
    assert (cup.api.get(f"ties/{tie['id']}/")["boards"], cup.refusal()) == (
        {"a": 1, "b": 1},
        (409, "round_open"),
    )
    assert "Award the level tie" in str(cup.api.get(f"{cup.path}progress/"))
    cup.api.patch(f"ties/{tie['id']}/", {"awarded": "b"})
    assert cup.api.get(f"{cup.path}bracket/")["champion"]["id"] == cup.keys[1]


def test_a_captain_speaks_for_one_side_of_one_tie_and_reaches_nothing_else(cast):
    change_club(SYSTEM, cast.club, require_confirmation=True)
    league = League(cast, boards=1)
    tie, other = league.draw()["ties"]
    captain, path, board = Api(tie["keys"]["a"]), f"ties/{tie['id']}/", f"matches/{tie['matches'][0]}/"
    squads = captain.get(path)["squads"]
    assert "keys" not in captain.get(path)
    for side, player, status in (("b", squads["b"]["reserves"][0], 403), ("a", cast.players[0], 400)):
        assert captain.refused("PUT", f"{path}lineup/", {"side": side, "boards": [[player]]})[0] == status
    named = [squads["a"]["players"][0]["id"], *squads["a"]["reserves"]]
    captain.put(f"{path}lineup/", {"side": "a", "boards": [named]})
    assert captain.post(f"{board}hands/", sevens())["sides"]["a"] == named
    captain.put(f"{board}result/", {"winner": "a"})
    assert captain.refused("POST", f"{board}confirm/", {"side": "b", "winner": "a"})[0] == 403
    assert captain.post(f"{board}confirm/", {"side": "a", "winner": "a"}, 200)["status"] == "unconfirmed"
    for elsewhere in (
        f"ties/{other['id']}/",
        f"matches/{other['matches'][0]}/",
        f"{cast.path}players/",
        league.path,
    ):
        assert captain.refused("GET", elsewhere)[0] == 403
    Match.objects.update(ended_at=timezone.now() - timedelta(days=3))
    assert captain.refused("PUT", f"{board}result/", {"winner": "b"})[1] == "key_expired"
    league.api.post(f"{path}rotate-key/", {}, 200)
    assert captain.refused("GET", path)[0] == 401


def test_a_captain_mends_the_sides_of_a_board_only_with_their_own_team(cast):
    [tie] = League(cast, size=2, boards=1).draw()["ties"]
    captain, board = Api(tie["keys"]["a"]), f"matches/{tie['matches'][0]}/"
    squads, drawn = captain.get(f"ties/{tie['id']}/")["squads"], captain.get(board)["sides"]
    own, theirs = (squads[side]["reserves"][0] for side in "ab")

    def seating(side, player):
        return {"sides": drawn | {side: [drawn[side][0], player]}}

    for side, player in (("a", theirs), ("a", cast.players[0]), ("b", theirs), ("b", own)):
        assert captain.refused("PATCH", board, seating(side, player))[0] == 403
    assert captain.patch(board, seating("a", own))["sides"]["a"][1] == own
    captain.put(f"{board}result/", {"winner": "a"})
    assert captain.refused("PATCH", board, {"sides": drawn})[0] == 403


def test_a_captain_cannot_seat_one_player_at_two_boards(cast):
    [tie] = League(cast, size=2, boards=2).draw()["ties"]
    captain = Api(tie["keys"]["a"])
    first, second = (captain.get(f"matches/{id}/")["sides"] for id in tie["matches"])
    twice = {"sides": first | {"a": [first["a"][0], second["a"][0]]}}
    assert captain.refused("PATCH", f"matches/{tie['matches'][0]}/", twice)[0] == 403


def test_the_next_season_promotes_and_relegates(cast):
    season = cast.organiser.post(f"{cast.path}seasons/", WINTER)["id"]
    upper, lower = (League(cast, size=2, boards=1, season=season, division=level) for level in (1, 2))
    for league in (upper, lower):
        league.draw()
        league.play()
    dates = {"starts_on": "2027-10-01", "ends_on": "2028-03-31"}
    following = cast.organiser.post(f"{cast.path}seasons/", {"copy_of": season, "promote": 1, **dates})
    fields = {
        event["division"]: {
            row["team"] for row in cast.organiser.get(f"events/{event['id']}/entrants/")["results"]
        }
        for event in cast.organiser.get(f"{cast.path}events/?season={following['id']}")["results"]
    }
    assert fields == {1: {upper.keys[0], lower.keys[0]}, 2: {upper.keys[1], lower.keys[1]}}
