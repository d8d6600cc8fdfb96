from datetime import timedelta

from django.utils import timezone

from avinas_club.pages.public import printing, standings
from leagues.operations.adjustments import adjust
from leagues.operations.events import change_event
from leagues.operations.seasons import change_season
from players.changes import SYSTEM
from players.operations.clubs import change_club
from tests.avinas_club.pages.public.hall import (
    ORGANISER,
    Hall,
    part,
    publish_standings,
    rows,
    source,
    text,
    won_by_a,
    words,
)
from tests.cast import CAT_FOR_B


def test_a_row_shows_its_figures_its_form_and_why_it_is_above_the_next(hall):
    hall.play()
    one, two = hall.matches
    assert rows(hall.page) == [
        f"1 {two.pair_a.name} Ahead on ram difference: +2 against +1 2 1 1 0 0 +2 W",
        f"2 {one.pair_a.name} 2 1 1 0 0 +1 W",
        f"3 {one.pair_b.name} Ahead on ram difference: −1 against −2 0 1 0 1 2 −1 L",
        f"4 {two.pair_b.name} 0 1 0 1 2 −2 L",
    ]
    assert "Points P W L Opp Rams Form" in text(hall.page)
    assert "P played W won L lost Opp opponents’ points Rams ram difference" in text(hall.page)
    assert "Played 1 · Won 1 · Lost 0 · Opponents’ points 0 · Ram difference +2" in text(hall.page)
    assert f'href="/c/club/pairs/{one.pair_a_id}/"' in source(hall.page)


def test_partners_share_a_place_among_the_players(hall):
    hall.play()
    for page in (hall.page, f"{hall.home}seasons/{hall.season.id}/", f"{hall.home}standings/"):
        assert [row.split()[0] for row in rows(f"{page}?by=players")] == [
            "1=",
            "1=",
            "3=",
            "3=",
            "5=",
            "5=",
            "7=",
            "7=",
        ]
        assert f'href="/c/club/players/{hall.players[0]}/"' in source(f"{page}?by=players")


def test_a_mixer_and_its_season_rank_players_unless_pairs_are_asked_for(cast):
    hall = Hall(cast, 4, "mixer")
    hall.play()
    for page in (hall.page, f"{hall.home}seasons/{hall.season.id}/"):
        assert (len(rows(page)), len(rows(f"{page}?by=pairs"))) == (4, 2)


def test_an_unconfirmed_result_is_listed_and_marked_but_not_counted(cast):
    cast.club = change_club(SYSTEM, cast.club, require_confirmation=True)
    hall = Hall(cast)
    match = hall.draw()[0]
    for hand in CAT_FOR_B:
        hall.hand(match, hand)
    publish_standings()
    assert match.pair_a.name in part(hall.page, "awaiting")
    assert sum("Unconfirmed: 1 0 0 0 0" in row for row in rows(hall.page)) == 2
    assert sum("Unconfirmed: 1" in row for row in rows(f"{hall.page}?by=players")) == 4

    cast.organiser.post(f"matches/{match.id}/confirm/", {"winner": "a"}, status=200)
    publish_standings()
    assert not any(word in text(hall.page).lower() for word in ("await", "unconfirmed"))
    assert rows(hall.page)[0].startswith(f"1 {match.pair_a.name} 2 1 1 0")


def test_the_cat_is_held_until_a_match_on_a_later_day(cast):
    cast.match(hands=CAT_FOR_B, played_at=timezone.now() - timedelta(days=2))
    publish_standings()
    assert "Who holds the cat Aldona Petras Whoever" in text("/c/club/")
    assert source("/c/club/standings/").count('aria-label="Holds the cat"') == 1
    cast.match(result={"winner": "a"})
    publish_standings()
    assert "Who holds the cat Nobody, for now." in text("/c/club/")


def test_the_table_explains_the_seasons_own_rules(hall):
    change_season(ORGANISER, hall.season, points={"win": 3}, tie_breaks=["sonneborn_berger"], best_nights=5)
    hall.play()
    page = text(f"{hall.home}seasons/{hall.season.id}/")
    assert "Points for a win: 3." in page
    assert "Only the best 5 nights count." in page
    assert "Tie-break 1: Beaten opponents’ points" in page
    assert "Ram difference" not in page


def test_new_tie_breaks_over_old_rows_are_shown_as_being_recalculated(hall):
    hall.play()
    change_event(ORGANISER, hall.event, tie_breaks=["wins"])
    assert "Being recalculated" in text(hall.page)
    assert "not in this table yet" in text(f"{hall.page}print/")
    publish_standings()
    assert "Being recalculated" not in text(hall.page)
    assert "L Wins Form" in text(hall.page)


def test_an_adjustment_has_a_column_only_once_there_is_one(hall):
    assert "Adjusted" not in text(hall.page)
    adjust(ORGANISER, hall.event, -3, "Late", pair=hall.entrants[0])
    publish_standings()
    assert rows(hall.page)[-1] == "4 Pair 01 −3 0 0 0 −3 0 0"


def test_a_long_table_is_paged_with_its_reasons_searched_and_printed_up_to_a_limit(hall, monkeypatch):
    monkeypatch.setattr(standings, "PAGE_SIZE", 3)
    hall.play()
    first, second = rows(hall.page), rows(f"{hall.page}?page=2")
    assert "−1 against −2" in first[-1]
    without_form = [row[:-2] for row in first + second]
    assert without_form == rows(f"{hall.page}print/")
    assert (
        rows(f"{hall.page}?search=NÁME+0{1 + 2 * hall.entrants.index(hall.matches[1].pair_b_id)}") == second
    )
    monkeypatch.setattr(printing, "MOST_ROWS", 3)
    assert without_form[:3] == rows(f"{hall.page}print/?by=pairs")
    assert "Only the first 3 rows of 4 are printed." in text(f"{hall.page}print/?by=pairs")


def test_every_download_that_is_offered_can_be_had_by_anyone(hall, client):
    hall.play()
    pages = (hall.page, f"{hall.home}standings/?by=players", f"{hall.home}matches/?event={hall.event.id}")
    links = [words(piece.split('"')[0]) for page in pages for piece in source(page).split('href="/api/')[1:]]
    assert len(links) == 6
    for link in links:
        response = client.get(f"/api/{link}")
        assert response.status_code == 200
        assert response["Content-Disposition"].endswith(f'.{link.rpartition("=")[2]}"')


def test_a_table_is_printed_as_final_only_when_nothing_is_left_to_play(cast):
    hall = Hall(cast, round_limit=1)
    first, last = hall.draw()
    hall.play([first])
    assert "As things stood" in text(f"{hall.page}print/")
    cast.organiser.put(f"matches/{last.id}/result/", won_by_a(3))
    publish_standings()
    assert "Final standings" in text(f"{hall.page}print/")
    assert "Final standings" in part(hall.page, "standings")
