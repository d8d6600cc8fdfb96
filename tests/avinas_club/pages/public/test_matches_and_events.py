import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from avinas_club.pages.public import matches
from leagues.operations.drawing import draw_fixtures
from leagues.operations.events import add_event
from players.changes import SYSTEM
from players.operations.clubs import change_club
from tests.avinas_club.pages.public.hall import ORGANISER, Hall, part, publish_standings, source, text, words
from tests.cast import CAT_FOR_B, auction, sevens


def listed(path):
    return re.findall(r'<li id="match-([^"]+)"', source(path))


def test_a_match_has_its_drawn_sheet_and_its_hands(cast):
    match = cast.match(hands=[sevens("a", 2), auction("b")])
    path = f"/c/club/matches/{match['id']}/"
    assert 'class="ram" d="M' in source(path)
    assert "If it ended now, Ona and Jonas would win." in part(path, "sheet")
    assert "1 2 rams to Aldona and Petras" in part(path, "hands")
    assert "2 1 mark to Ona and Jonas" in part(path, "hands")
    assert "manage/matches" not in source(path)
    assert f"manage/matches/{match['id']}/" in source(path, cast.browser("scorer"))


def test_a_list_says_who_won_and_why_where_the_score_does_not(cast):
    cast.match(hands=CAT_FOR_B)
    cast.organiser.put(f"matches/{cast.match()['id']}/ruling/", {"kind": "forfeit", "side": "a"})
    cast.organiser.put(f"matches/{cast.match(hands=CAT_FOR_B)['id']}/ruling/", {"kind": "void"})
    page = text("/c/club/matches/")
    assert page.count("✓ Ona and Jonas 0 marks Aldona and Petras 12 marks") == 1
    assert "Ona and Jonas ✓ Aldona and Petras Ona and Jonas forfeited the match." in page
    assert "Void Ona and Jonas 0 marks" in page


def test_pages_show_the_clubs_time_across_midnight_and_a_clock_change(cast):
    moments = {"2026-10-24T20:30:00Z": "24 Oct 2026, 23:30", "2026-10-24T21:30:00Z": "25 Oct 2026, 00:30"}
    moments["2026-10-25T01:30:00Z"] = "25 Oct 2026, 03:30"
    for moment, shown in moments.items():
        match = cast.match(hands=CAT_FOR_B, played_at=moment)
        assert shown in text(f"/c/club/matches/{match['id']}/")
    pattern = r"\d+ Oct|\d\d:\d\d(?! *\.)"
    assert re.findall(pattern, text("/c/club/matches/")) == ["25 Oct", "03:30", "00:30", "24 Oct", "23:30"]
    change_club(SYSTEM, cast.club, time_zone="America/Chicago")
    assert re.findall(pattern, text("/c/club/matches/")) == ["24 Oct", "20:30", "16:30", "15:30"]


def test_results_and_fixtures_are_filtered_and_paged(hall, monkeypatch):
    hall.play()
    played, to_come = hall.matches, hall.draw()
    friendly = hall.cast.match(result={"winner": "a"})["id"]
    assert listed(f"{hall.home}matches/?show=fixtures") == [str(match.id) for match in to_come]
    assert listed(f"{hall.home}matches/?pair={played[0].pair_a_id}") == [str(played[0].id)]
    assert listed(f"{hall.home}matches/?player={hall.cast.players[0]}") == [friendly]
    assert len(listed(f"{hall.home}matches/?season={hall.season.id}")) == 2
    monkeypatch.setattr(matches, "PAGE_SIZE", 2)
    pages = listed(f"{hall.home}matches/") + listed(f"{hall.home}matches/?page=2")
    assert (pages[0], set(pages[1:])) == (friendly, {str(match.id) for match in played})


def test_an_event_opens_on_its_present_round_and_names_who_sits_out(cast):
    hall = Hall(cast, 7)
    hall.play()
    hall.draw()
    round = part(hall.page, "round")
    assert round.startswith("Round 2")
    assert re.findall(r"Table \d|Match \d", round) == ["Table 1", "Table 2", "Match 3"]
    assert f"Sitting out: {hall.event.rounds.get(number=2).byes.get().entrant.name}" in round
    assert part(f"{hall.page}?round=1", "round").count("✓") == 3


@pytest.mark.parametrize(("days_ago", "round"), [(-5, 1), (0, 1), (7, 2), (10, 3), (100, 1)])
def test_a_league_opens_on_tonights_round_or_else_the_next(cast, days_ago, round):
    hall = Hall(cast, 4, "round_robin")
    noon = timezone.localtime(timezone=cast.club.zone).replace(hour=12)
    draw_fixtures(ORGANISER, hall.event, noon - timedelta(days=days_ago))
    assert part(hall.page, "round").startswith(f"Round {round}")


def test_the_bracket_runs_from_the_seeds_to_the_winners(cast):
    hall = Hall(cast, 3, "knockout")
    assert part(hall.page, "bracket") == ""
    hall.draw()
    assert part(hall.page, "bracket") == (
        "Bracket Semi-finals 1 Pair 01 No opponent Table 1 Not begun 2 Pair 02 3 Pair 03 "
        "Final 1 Pair 01 Not known yet"
    )
    hall.play(hall.matches)
    hall.play()
    assert "Pair 01 won!" in text(hall.page)
    assert part(hall.page, "bracket").endswith("Final 1 ✓ Pair 01 2 Pair 02")
    assert part(f"{hall.home}projector/", "champion") == "Pair 01 won!"


def test_the_projector_follows_tonights_event(cast):
    hall = Hall(cast, 5)
    projector = f"{hall.home}projector/"
    assert "Pair 05" in part(projector, "standings")
    match = hall.draw()[0]
    hall.hand(match, sevens("a", 3))
    add_event(ORGANISER, cast.club, "Later tonight", "mixer")
    seating = part(projector, "seating")
    assert re.findall(r"Name \d+", seating) == [f"Name {number:02}" for number in range(1, 11)]
    assert f"{match.b2.name} Table 1" in seating
    assert seating.count("Sits out") == 2
    assert f"Table 1 Marks Rams {match.pair_a.name} 0 – ↑ 61% 39% ↓ {match.pair_b.name} 0 3" in part(
        projector, "tables"
    )
    assert re.findall(r'class="slide[^"]*" id="(\w+)', source(f"{projector}?show=standings")) == ["standings"]

    hall.play(hall.matches)
    assert part(f"{hall.page}projector/", "seating") == ""
    assert "Later tonight" in text(projector)


def test_without_an_event_the_projector_shows_friendly_matches(cast):
    assert "as soon as the organiser draws a round" in text("/c/club/projector/")
    cast.match(hands=[auction("a")], table=cast.table.id)
    assert part("/c/club/projector/", "tables").endswith(
        "Ona and Jonas 0 – ↑ 51% 49% ↓ Aldona and Petras 1 –"
    )


def test_a_paper_sheet_is_filled_in_with_the_match_and_its_rules(cast):
    hall = Hall(cast, 3, "mixer", rules={"target_marks": 7, "hand_limit": 20})
    match = hall.draw(datetime(2027, 1, 8, 22, 30, tzinfo=UTC))[0]
    page = source(f"{hall.page}rounds/1/sheets/")
    assert "Table 1 Round 1 Club Friday 9 Jan 2027" in words(page)
    assert f"First to deal: {match.a1.name}" in words(page)
    assert "and Jonelis" in words(page)
    assert (
        "×2 again when the side with Jonelis declares. Marks that end the match: 7. Hands at most: 20."
        in words(page)
    )
    assert page.count("</i>") == 2 * 7


def test_empty_pages_say_what_to_do_next(cast):
    organiser = cast.browser()
    publish_standings()
    for page in ("", "standings/", "matches/"):
        assert "Scan the card on a table" in text(f"/c/club/{page}")
        assert "/manage/events/new/" in source(f"/c/club/{page}", organiser)
    assert "as soon as an organiser creates it" in text("/c/club/events/")
    assert "draws a round" in text("/c/club/matches/?show=fixtures")
    assert "The first round has not been drawn" in text(Hall(cast).page)
