"""Each act of the organiser is followed through."""

from datetime import datetime, timedelta

from django.core.management import call_command
from django.utils import timezone

from games.models import Event, Match
from games.operations.tables import add_table, open_tables
from players.changes import SYSTEM
from players.operations.clubs import change_club
from tests.cast import CAT_FOR_B, Api, sevens
from tests.leagues.nights import WINTER, Night


def offered(cast, table):
    return cast.organiser.get(f"tables/{table.id}/")["match"]


def dated(league, days):
    starts_at = (timezone.now() + timedelta(days=days)).isoformat()
    return league.api.post(f"{league.path}fixtures/", {"starts_at": starts_at})["results"]


def reverse(night, match):
    winner = night.api.patch(f"matches/{match['id']}/", {"locked": False})["outcome"]["winner"]
    night.api.put(f"matches/{match['id']}/result/", {"winner": "b" if winner == "a" else "a"})
    return match["pairs"]["b" if winner == "a" else "a"]


def test_a_card_opens_tonights_match_and_never_another_evenings_fixture(cast):
    table = cast.table
    dated(Night(cast, "round_robin", 2, legs=2), -3)
    assert offered(cast, table) is None
    drawn = Night(cast, "mixer", 4).draw()["matches"][0]["id"]
    assert offered(cast, table) == drawn


def test_a_fixture_played_through_its_link_leaves_its_table_alone(cast):
    table, match = cast.table, dated(Night(cast, "round_robin", 2), 0)[0]["matches"][0]
    match = cast.organiser.get(f"matches/{match['id']}/")
    Match.objects.filter(pk=match["id"]).update(table=table)
    assert offered(cast, table) == match["id"]
    Api(match["key"]).post(f"matches/{match['id']}/hands/", sevens())
    assert offered(cast, table) is None


def test_matches_drawn_while_the_tables_are_closed_get_them_when_they_open(cast):
    tables = [add_table(SYSTEM, cast.club, name, open=False)[0] for name in "AB"]
    one, other = Night(cast, size=2), Night(cast, size=4)
    assert [match["table"] for night in (one, other) for match in night.draw()["matches"]] == [None] * 3
    open_tables(SYSTEM, cast.club, True)
    seated = [match["table"] for night in (one, other) for match in night.reread()["matches"]]
    assert seated == [str(tables[0].id), str(tables[1].id), None]


def test_a_player_with_a_bye_earns_nothing_as_a_stand_in(cast):
    night = Night(cast, "mixer", 5)
    round = night.draw()
    [match], [resting] = round["matches"], round["byes"]
    leaver = match["sides"]["a"][0]
    night.api.post(f"matches/{match['id']}/substitute/", {"leaves": leaver, "enters": resting}, 200)
    night.play()
    assert night.table("players")[resting]["points"] == 2


def test_a_stand_in_for_the_night_is_drawn_in_the_leavers_place(cast):
    for night in (Night(cast, "mixer", 4), Night(cast, "swiss", 4)):
        match, [guest] = night.draw()["matches"][0], cast.add_players("Guest")
        body = {"leaves": match["sides"]["a"][0], "enters": guest, "for_the_night": True}
        night.api.post(f"matches/{match['id']}/substitute/", body, 200)
        night.play()
        seated = [id for each in night.draw()["matches"] for side in each["sides"].values() for id in side]
        assert (guest in seated, body["leaves"] in seated) == (True, False)


def test_a_round_robins_bye_earns_nothing_unless_the_event_says_so(cast):
    for settings, most in (({}, 0), ({"points": {"bye": 1}}, 1)):
        league = Night(cast, "round_robin", 5, **settings)
        dated(league, 1)
        assert {row["points"] for row in league.table().values()} == {most}


def test_a_reversed_semi_final_reseats_a_final_that_has_not_begun(cast):
    cup = Night(cast, "knockout", 4)
    semi = cup.draw()["matches"][0]
    cup.play()
    cup.draw()
    through = reverse(cup, semi)
    assert through in cup.reread()["matches"][0]["pairs"].values()


def test_a_final_that_was_played_by_a_beaten_pair_has_no_champion_until_it_is_settled(cast):
    for remedy in ("replay", "stand"):
        cup = Night(cast, "knockout", 4)
        semi = cup.draw()["matches"][0]
        cup.play()
        cup.draw()
        cup.play()
        through, bracket = reverse(cup, semi), cup.api.get(f"{cup.path}bracket/")
        assert (bracket["champion"], bracket["rounds"][1]["ties"][0]["conflict"]) == (None, True)
        bracket = cup.api.post(f"{cup.path}bracket/conflicts/", {"remedy": remedy}, 200)
        if remedy == "replay":
            cup.play([match for match in cup.reread()["matches"] if through in match["pairs"].values()])
            bracket = cup.api.get(f"{cup.path}bracket/")
        assert bracket["champion"]["id"] == cup.keys[remedy == "replay"] == next(iter(cup.table()))


def test_a_match_of_a_closed_season_or_event_cannot_be_unlocked(cast):
    season = cast.organiser.post(f"{cast.path}seasons/", WINTER)["id"]
    night = Night(cast, size=2, season=season)
    path = f"matches/{night.draw()['matches'][0]['id']}/"
    night.play()
    for closed, code in ((night.path, "event_closed"), (f"seasons/{season}/", "season_closed")):
        night.api.patch(closed, {"closed": True})
        assert night.api.refused("PATCH", path, {"locked": False})[:2] == (409, code)


def test_leaders_who_are_level_go_in_listed_order_and_are_named(cast):
    swiss = Night(cast, size=5)
    swiss.leave(0)
    cup = Night(cast, "knockout", 0, seeded_from=swiss.id)
    answer = cup.api.put(f"{cup.path}attendance/", {"leaders": 2})
    assert ([row["pair"] for row in answer["results"]], answer["tied"]) == (swiss.keys[1:3], swiss.keys[1:])


def test_a_leavers_fixtures_go_with_them_only_when_asked(cast):
    league = Night(cast, "round_robin", 4)
    dated(league, 1)
    league.leave(0)
    assert Match.objects.scheduled().count() == 6
    league.api.post(f"entrants/{league.entrant(0)['id']}/withdraw/", {"fixtures": "forfeit"}, 200)
    table = league.table()
    assert [(table[key]["points"], table[key]["left"]) for key in league.keys] == [
        (0, True),
        *[(2, False)] * 3,
    ]


def test_a_fixture_played_early_has_the_day_on_which_it_was_played(cast):
    match = dated(Night(cast, "round_robin", 2), 90)[0]["matches"][0]
    path = f"matches/{match['id']}/result/"
    assert datetime.fromisoformat(cast.organiser.put(path, {"winner": "a"})["played_at"]) <= timezone.now()
    assert cast.organiser.delete(path)["played_at"] == match["played_at"]


def test_an_organisers_word_is_last(cast):
    change_club(SYSTEM, cast.club, require_confirmation=True)
    confirmed, corrected = (cast.match(hands=CAT_FOR_B) for _ in range(2))
    cast.organiser.post(f"matches/{confirmed['id']}/confirm/", {"winner": "a"}, 200)
    cast.organiser.post(
        f"matches/{corrected['id']}/hands/", sevens() | {"before": corrected["hands"][0]["id"]}
    )
    for match in (confirmed, corrected):
        assert cast.organiser.get(f"matches/{match['id']}/")["status"] == "finished"
        refusal = Api(match["key"]).refused(
            "POST", f"matches/{match['id']}/dispute/", {"side": "b", "winner": "a"}
        )
        assert refusal[:2] == (409, "ruled")


def test_only_what_was_never_used_can_be_removed(cast):
    match, night = cast.match(table=cast.table.id), Night(cast, "mixer", 4)
    used = (f"players/{cast.players[0]}/", f"pairs/{match['pairs']['a']}/", f"tables/{cast.table.id}/")
    assert {cast.organiser.refused("DELETE", path)[:2] for path in used} == {(409, "in_use")}
    night.api.delete(f"rounds/{night.draw()['id']}/", 204)
    assert cast.club.pairs.count() == 2
    cast.organiser.delete(f"players/{cast.players[5]}/", 204)


def test_verify_names_what_an_older_release_let_through_and_does_not_fail(cast, capsys):
    league = Night(cast, "round_robin", 3)
    match = league.draw()["matches"][0]
    league.play()
    league.api.patch(league.path, {"closed": True})
    Event.objects.update(old_figures=True)
    Match.objects.update(locked=False)
    call_command("verify")
    said = capsys.readouterr().out
    assert f"match {match['id']}: it is unlocked" in said
    assert "its byes earn points" in said
