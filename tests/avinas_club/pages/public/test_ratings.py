import re
from datetime import date, timedelta

import pytest
from django.test import Client

from avinas_club.pages.public.ratings import charts, club
from leagues.statistics.records import KINDS
from players.models import Player
from tests.avinas_club.api.test_ratings import SHEET, enter, night
from tests.browser import check_page
from tests.cast import CAT_FOR_B, Cast, publish_all


def paths(cast, match):
    ona, _, aldona, *_ = cast.players
    return [
        f"/c/{cast.club.slug}/{path}"
        for path in (
            *("ratings/", "ratings/?by=pairs", "ratings/records/", f"ratings/forecast/?a1={ona}&b1={aldona}"),
            *(f"players/{ona}/", f"players/{aldona}/", f"pairs/{match['pairs']['a']}/"),
        )
    ]


def text_of(client, path):
    response = client.get(path)
    assert response.status_code == 200
    return response.content.decode()


def test_pages_before_and_after_the_first_run_keep_names_as_text_and_strangers_out(cast):
    cast.organiser.patch(cast.path, {"public": False})
    cast.organiser.patch(f"players/{cast.players[0]}/", {"name": '<b>"Ona'})
    match, viewer, stranger = cast.match(hands=SHEET), cast.browser("viewer"), Cast("other").browser()
    for path in paths(cast, match):
        assert "still being counted" in text_of(viewer, path)
        assert (Client().get(path).status_code, stranger.get(path).status_code) == (302, 404)
    publish_all()
    for path in paths(cast, match):
        page = text_of(viewer, path)
        assert "still being counted" not in page
        assert "&lt;b&gt;&quot;Ona" in page
        assert '<b>"Ona' not in page


def test_a_private_clubs_people_are_not_shown_under_a_public_clubs_address(cast):
    match = cast.match(hands=SHEET)
    Cast("open", public=True)
    for path in paths(cast, match)[4:]:
        assert Client().get(path.replace("/club/", "/open/")).status_code == 404


def test_a_merged_players_address_leads_to_the_player(cast):
    kept, merged = cast.players[:2]
    Player.objects.filter(pk=merged).update(merged_into=kept)
    assert cast.browser().get(f"/c/club/players/{merged}/").url == f"/c/club/players/{kept}/"


def test_fixed_partners_are_sent_to_their_pair(cast):
    match = cast.match(hands=CAT_FOR_B)
    publish_all()
    page = text_of(cast.browser(), f"/c/club/players/{cast.players[0]}/")
    assert "Ona and Jonas have only ever played together" in page
    assert f'href="/c/club/pairs/{match["pairs"]["a"]}/"' in page


def test_the_list_is_paged_and_filtered(cast, monkeypatch):
    monkeypatch.setattr(club, "PAGE_SIZE", 3)
    cast.match(result={"winner": "a"})
    publish_all()
    browser = cast.browser()
    for query, rows in (("", 3), ("page=2", 1), ("page=x&by=y", 3), ("page=99", 1), ("show=settled", 0)):
        assert text_of(browser, f"/c/club/ratings/?{query}").count('id="rated-') == rows


def test_the_forecast_page_refuses_one_player_twice(cast):
    ona = cast.players[0]
    page = text_of(cast.browser(), f"/c/club/ratings/forecast/?a1={ona}&b1={ona}")
    assert "A player can take only one place." in page


def test_lithuanian_charts_have_no_decimal_commas(cast):
    cast.match(hands=SHEET)
    publish_all()
    browser = cast.browser()
    for path in ("ratings/", f"players/{cast.players[0]}/"):
        page = text_of(browser, f"/c/club/{path}?lang=lt")
        assert "Labai tikėtina" in page
        assert not re.search(r'="\d+,\d+%"', page)


def test_every_record_has_a_title():
    assert tuple(club.RECORD_TITLES) == KINDS


def test_bars_share_an_axis():
    rows = [{"low": 1405, "rating": 1450, "high": 1495}, {"low": 1465, "rating": 1530, "high": 1595}]
    axis = charts.Axis.over(rows)
    assert [tick["rating"] for tick in axis.ticks] == [1400, 1450, 1500, 1550, 1600]
    assert charts.bar(rows[1], axis) == {"x": "32.5", "width": "65.0", "middle": "65.0"}


def test_a_long_history_is_thinned_and_keeps_its_ends():
    points = [
        {"date": str(date(2000, 1, 1) + timedelta(n)), "low": 1405, "rating": 1450 + n / 10, "high": 1595}
        for n in range(1001)
    ]
    line = charts.over_time(points)["line"].split()
    assert (len(line), line[0], line[-1]) == (charts.MOST_POINTS, "0.00,75.0", "100.00,25.0")


@pytest.mark.once
def test_pages_are_accessible_on_a_phone(new_page, transactional_db):
    cast = Cast(public=True, language="lt")
    cast.organiser.patch(f"players/{cast.players[0]}/", {"name": "Ona Žukauskaitė-Vasiliauskienė"})
    match = cast.match(hands=SHEET, played_at=night(1))
    enter(cast, [0], [4, 5], 8, {"marks": {"a": 3, "b": 3}, "rams": {"a": 0, "b": 0}, "cut_short": True})
    publish_all()
    page = new_page(locale="lt")
    for path in paths(cast, match):
        page.goto(path)
        check_page(page, dark=path.endswith("ratings/"))
    assert page.get_by_role("img", name=re.compile("Reitingo grafikas")).is_visible()
