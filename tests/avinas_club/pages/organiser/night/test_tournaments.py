"""Tournaments and leagues through the organiser's pages, and the remedies that those offer."""

from datetime import date

from games.models import Event, Match, Season
from leagues.models import Team
from players.changes import SYSTEM
from players.operations.clubs import change_club
from tests.cast import CAT_FOR_B, Cast
from tests.leagues.nights import WINTER, League, Night


def test_a_plan_becomes_an_event_with_groups_and_a_play_off(manage):
    assert "Show what fits" in manage("events").follow("Plan a tournament").text
    page = manage("events", "plan/?pairs=40&tables=20&hours=7&")
    assert "Groups, then a play-off" in page.text
    page.follow("Use this plan").press("Next: who came", name="Village open")
    event = Event.objects.get()
    assert (event.format, event.groups, event.playoff["size"], event.playoff["third_place"]) == (
        "round_robin",
        7,
        16,
        True,
    )


def test_boxes_of_another_format_are_not_saved(manage):
    manage("events", "new").press("Next: who came", format="Mixer", groups=2, size=4, boards=3)
    assert Event.objects.values_list("groups", "playoff", "boards").get() == (None, None, None)


def test_like_last_time_takes_two_presses(cast, manage):
    last = Night(cast, "mixer", 5, starts_on="2026-10-02", round_limit=3)
    Event.objects.update(name="Club night, 2026-10-02")
    page = manage("events").press("Like last time").press("Save and go on")
    assert "5 players are here." in page.text
    new = Event.objects.exclude(pk=last.id).get()
    assert (new.name, new.round_limit) == (f"Club night, {cast.club.tonight}", 3)


def test_the_next_season_offers_promotion(cast, manage):
    season = cast.organiser.post(
        f"{cast.path}seasons/", WINTER | {"name": "2026–27", "ends_on": "2027-05-31"}
    )["id"]
    for level in (1, 2):
        League(cast, size=2, boards=1, season=season, division=level)
    page = manage("seasons").follow("Like last time")
    assert "This division is not over" in page.text
    assert "level for going up or down: Team 0, Team 1." in page.press("Make the season").text
    new = Season.objects.exclude(pk=season).get()
    assert (new.name, new.starts_on, new.events.count()) == ("2027–28", date(2027, 10, 1), 2)


def test_the_clock_is_started_paused_and_extended(cast, manage):
    night = Night(cast, size=2, round_minutes=30)
    night.draw()
    page = manage("events", night.id).press("Start the clock").press("Pause").press("+5 min")
    assert round(night.reread()["seconds_left"] / 60) == 35
    assert not page.press("Go on").press("Call time").offers("End as it stands")


def test_an_own_draw_is_typed_as_table_numbers(cast, manage):
    night = Night(cast, "manual", 3)
    page = manage("events", night.id).follow("Draw round 1").press("Draw round 1", **{night.keys[0]: 1})
    assert "must be given to two" in page.text
    assert "Bye: Pair 001" in page.press("Draw round 1", **{night.keys[2]: 1}).text


def test_an_own_draw_seats_pairs_at_the_table_that_was_called_out(cast, manage):
    for number in (11, 12, 13):
        cast.organiser.post(f"{cast.path}tables/", {"name": f"Table {number}"})
    night = Night(cast, "manual", 6)
    called = dict(zip(night.keys, (13, 13, 9, 9, 11, 11), strict=True))
    manage("events", night.id).follow("Draw round 1").press("Draw round 1", **called)
    seated = {called[str(match.pair_a_id)]: match.table.name for match in Match.objects.all()}
    assert (seated[11], seated[13], len(set(seated.values()))) == ("Table 11", "Table 13", 3)


def test_a_tie_at_the_cut_is_settled_and_the_final_is_named(cast, manage):
    night = Night(cast, "swiss", 6, round_limit=1, playoff={"size": 2})
    winners = [night.keys[min(night.numbers(match))] for match in night.draw()["matches"]]
    night.play()
    page = manage("events", night.id)
    assert "level for the last places in the play-off: Pair 00" in page.text
    page = page.follow("Settle their order")
    page = page.press("Save", **dict(zip(winners, "321", strict=True))).press("Draw round 2")
    assert "Final Finished: 0 of 1" in page.text
    assert "earlier round" not in manage("events", night.id, "?round=1&").text
    final = Match.objects.get(round__number=2)
    assert {str(final.pair_a_id), str(final.pair_b_id)} == set(winners[1:])


def test_a_semi_final_is_corrected_through_its_lock_and_the_final_replayed(cast, manage):
    cup = Night(cast, "knockout", 4)
    semi = cup.draw()["matches"][0]
    cup.play()
    cup.draw()
    cup.play()
    assert "First place: Pair 000" in manage("events", cup.id).text
    page = manage("matches", semi["id"])
    assert "The bracket has gone on" in page.text
    page = page.press("Save the sheet", ending="Winners: Player 003")
    assert "No longer through: Pair 000. Through now: Pair 003." in page.text
    assert Match.objects.get(pk=semi["id"]).locked
    page.press("Have it replayed")
    assert "Played again" in manage("events", cup.id).text


def test_a_league_closed_early_does_not_claim_to_be_played_out(cast, manage):
    league = Night(cast, "round_robin", 4)
    league.draw()
    league.api.patch(league.path, {"closed": True})
    assert "All the rounds are played" not in manage("events", league.id).text


def test_a_closed_event_says_so_and_offers_no_own_draw(cast, manage):
    night = Night(cast, "manual", 4)
    assert "Draw round 1" in manage("events", night.id, "draw").text
    night.api.patch(night.path, {"closed": True})
    page = manage("events", night.id, "draw")
    assert "This event is closed." in page.text
    assert "Draw round 1" not in page.text


def test_only_a_round_robin_has_a_tab_of_fixtures(cast, manage):
    league = Night(cast, "round_robin")
    assert "/fixtures/" in manage("events", league.id, "people").html
    assert "/fixtures/" not in manage("events", Night(cast, keys=league.keys).id, "people").html


def test_unticking_a_leagues_pair_asks_about_its_fixtures(cast, manage):
    league = Night(cast, "round_robin", 4)
    league.api.post(f"{league.path}fixtures/", {"starts_at": "2027-10-02T19:00:00Z"})
    page = manage("events", league.id, "people").press("Save", present=["Pair 000", "Pair 001"])
    assert "still drawn for matches: Pair 002, Pair 003" in page.text
    page.press("Save", fixtures="Forfeit")
    assert sorted(Match.objects.values_list("reason", flat=True)) == ["", "double_forfeit", *["forfeit"] * 4]


def test_a_knockout_is_seeded_from_the_swiss_that_has_just_ended(cast, manage):
    swiss = Night(cast)
    swiss.draw()
    swiss.play()
    page = manage("events", "new").press("Next: who came", format="Knockout")
    assert "From the table of: Friday." in page.text
    assert "These are level for the last places" in page.press("Enter the leaders", count=3).text


def test_turning_confirmation_off_confirms_what_waits(cast, manage):
    change_club(SYSTEM, cast.club, require_confirmation=True)
    cast.match(hands=CAT_FOR_B)
    manage("settings").press("Save the settings", require_confirmation=[])
    assert Match.objects.get().counts


def test_checking_in_offers_the_player_with_a_like_name(cast, manage):
    [known] = cast.add_players("Ona Kavaliauskienė")
    night = Night(cast, size=0, sign_up={"capacity": 8})
    page = manage("events", night.id, "sign-ups").press(
        "Add to the list", first="ona kavaliauskiene", second="Jurgis"
    )
    assert "Checked in: Jurgis and Ona Kavaliauskienė" in page.press("Check in").text
    assert cast.club.players.count() == 2
    assert (
        known
        in night.api.get(f"pairs/{night.api.get(f'{night.path}entrants/')['results'][0]['pair']}/")["players"]
    )


def test_teams_are_made_entered_and_given_their_captains_links(cast, manage):
    assert cast.players
    for name, one, other in (("Alksnė", "Ona", "Jonas"), ("Beržai", "Aldona", "Petras")):
        manage("teams").press("Add to the list", name=name, board_1_1=one, board_1_2=other)
    page = manage("events", "new").press("Next: who came", format="Round robin", boards=1)
    page = (
        page.press("Save and go on", present=["Alksnė", "Beržai"])
        .press("Draw round 1")
        .follow("Captains’ links")
    )
    assert page.html.count('value="http://testserver/tie/avc_') == 2
    assert cast.browser("scorer").get(page.address).status_code == 403
    assert Cast("other").browser().get(page.address.replace("/club/", "/other/")).status_code == 404
    assert "cannot be removed" in manage("teams", Team.objects.first().id).press("Remove the team").text


def test_what_was_never_used_is_removed_and_a_like_name_is_pointed_out(cast, manage):
    [id] = cast.add_players("Ona Kavaliauskienė")
    page = manage("players").press("Add to the list", names="ona kavaliauskiene")
    assert "is very like “Ona Kavaliauskienė”" in page.text
    assert [
        row["id"] for row in cast.organiser.get(f"{cast.path}players/?like=Kavaliauskiene+Ona")["results"]
    ] == [id]
    manage("players", id).press("Remove the player")
    manage("tables", cast.table.id).press("Remove the table")
    assert (cast.club.players.count(), cast.club.tables.count()) == (0, 0)
