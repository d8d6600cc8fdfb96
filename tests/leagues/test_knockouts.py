import pytest

from tests.leagues.nights import WINTER, Night


def bracket(night):
    """Each tie as its two seeds and its winner."""
    found = night.api.get(f"{night.path}bracket/")
    return [
        [(*(tie[side] and tie[side]["seed"] for side in "ab"), tie["winner"]) for tie in round["ties"]]
        for round in found["rounds"]
    ], found["champion"] and found["champion"]["name"]


def test_a_bracket_fills_in_up_to_the_champion(cast):
    night = Night(cast, "knockout", 6)
    assert bracket(night) == ([], None)
    assert night.draw()["byes"] == night.keys[:2]
    night.play(night.rounds[0]["matches"][:1])
    opening = [(1, None, "a"), (4, 5, "a"), (2, None, "a"), (3, 6, None)]
    assert bracket(night) == ([opening, [(1, 4, None), (2, None, None)], [(None, None, None)]], None)
    night.play()
    for expected in ([(0, 3), (1, 2)], [(0, 1)]):
        assert list(map(night.numbers, night.draw()["matches"])) == expected
        night.play()
    rounds, champion = bracket(night)
    assert (rounds[1:], champion) == ([[(1, 4, "a"), (2, 3, "a")], [(1, 2, "a")]], "Pair 000")
    assert night.refusal() == (409, "event_over")


@pytest.mark.parametrize("source", ["event", "season", "club"])
def test_seeds_come_from_a_table_of_results(cast, source):
    season = cast.organiser.post(f"{cast.path}seasons/", WINTER)["id"]
    league = Night(cast, "round_robin", 4, season=season)
    for _ in range(3):
        league.play(league.draw()["matches"])
    settings = {"event": {"seeded_from": league.id}, "season": {"season": season}, "club": {}}[source]
    cup = Night(cast, "knockout", keys=league.keys[::-1], **settings)
    assert list(map(league.numbers, cup.draw()["matches"])) == [(0, 3), (1, 2)]


def test_the_leaders_of_a_table_are_entered_and_a_seed_by_hand_comes_first(cast):
    league = Night(cast, "round_robin", 4)
    cup = Night(cast, "knockout", 0, seeded_from=league.id)
    for _ in range(3):
        league.play(league.draw()["matches"])
    entrants = cup.api.put(f"{cup.path}attendance/", {"leaders": 3})["results"]
    assert [entrant["pair"] for entrant in entrants] == league.keys[:3]
    cup.api.patch(f"entrants/{entrants[2]['id']}/", {"seed": 1})
    assert cup.api.refused("PATCH", f"entrants/{entrants[0]['id']}/", {"seed": 1})[1] == "seed_taken"
    assert cup.draw()["byes"] == [league.keys[2]]


@pytest.mark.parametrize("ending", ["void", "draw"])
def test_a_match_without_a_winner_keeps_the_round_open_until_awarded(cast, ending):
    night = Night(cast, "knockout", 4)
    one, other = night.draw()["matches"]
    night.play([other])
    if ending == "void":
        night.rule(one, "void")
    else:
        assert night.api.put(f"matches/{one['id']}/end/", {"after": None})["outcome"]["reason"] == "draw"
    assert night.refusal() == (409, "round_open")
    assert "Award" in night.api.get(f"{night.path}progress/")["obstacle"]["detail"]
    night.rule(one, "award", side="b")
    assert list(map(night.numbers, night.draw()["matches"])) == [(3, 1)]


@pytest.mark.parametrize("cause", ["double_forfeit", "left"])
def test_an_empty_line_gives_the_next_opponent_a_bye(cast, cause):
    night = Night(cast, "knockout", 8)
    first = night.draw()["matches"][0]
    night.play()
    night.leave(0) if cause == "left" else night.rule(first, cause)
    second = night.draw()
    assert (second["byes"], list(map(night.numbers, second["matches"]))) == ([night.keys[3]], [(1, 2)])
    assert bracket(night)[0][1:] == [[(None, 4, "b"), (2, 3, None)], [(4, None, None)]]


def test_when_everyone_forfeits_there_is_no_champion(cast):
    night = Night(cast, "knockout", 4)
    for match in night.draw()["matches"]:
        night.rule(match, "double_forfeit")
    assert (night.refusal(), bracket(night)[1]) == ((409, "event_over"), None)


def test_a_swap_moves_pairs_in_the_bracket(cast):
    night = Night(cast, "knockout", 3)
    round = night.draw()
    night.rounds[0] = night.api.post(
        f"rounds/{round['id']}/swap-entrants/", {"entrants": night.keys[::2]}, 200
    )
    night.play()
    assert list(map(night.numbers, night.draw()["matches"])) == [(2, 0)]


def test_nobody_joins_a_drawn_bracket(cast):
    night = Night(cast, "knockout", 3)
    night.draw()
    assert (
        night.api.refused("POST", f"{night.path}entrants/", {"pair": night.newcomer(3)})[1] == "bracket_drawn"
    )
