"""What a player is told: their own card, where to go next, and the club's first page."""

import re
from datetime import timedelta

from django.test import Client

from avinas_club.pages.public.race import race_of
from avinas_club.pages.public.ranking import Ranking
from games.keys import key_of, path_of
from games.operations.endings import rule
from leagues.operations.events import add_event
from players.changes import SYSTEM
from players.operations.people import change_player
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
from tests.cast import CAT_FOR_B, Cast, auction, publish_all, sevens


def earlier_night(hall, days_ago, *wins):
    """Each win is the numbers of two pairs, the winner first."""
    evening = hall.club.hours_of(hall.club.tonight - timedelta(days_ago))[0] + timedelta(hours=13)
    for pairs in wins:
        a, b = (hall.players[2 * number - 2 : 2 * number] for number in pairs)
        hall.cast.match(sides={"a": a, "b": b}, result=won_by_a(1), played_at=evening, season=hall.season.id)
    publish_standings()


def test_a_phone_remembers_whose_it_is_without_changing_the_page_that_all_share(hall, client):
    player, stranger = hall.players[0], Cast("other").players[0]
    change_player(SYSTEM, hall.club.players.get(pk=player), name="Žibutė")
    assert re.findall('data-findable="(.*?)"', source(f"{hall.home}players/?search=zibute")) == ["Žibutė"]
    cookie = client.post(f"{hall.home}players/{player}/me/").cookies["me"]
    assert (cookie.value, cookie["path"]) == (str(player), hall.home)
    assert source(hall.home, client) == source(hall.home)
    assert client.post(f"{hall.home}players/{stranger}/me/").status_code == 404
    assert client.get(f"{hall.home}players/{stranger}/now/").status_code == 404
    assert client.post(f"{hall.home}players/nobody/").cookies["me"].value == ""


def test_a_card_has_the_seat_the_next_date_the_place_and_the_last_result(hall):
    earlier_night(hall, 14, (1, 2), (1, 3), (2, 4))
    earlier_night(hall, 7, (4, 1), (4, 2), (4, 3))
    match = next(match for match in hall.draw() if hall.entrants[3] in (match.pair_a_id, match.pair_b_id))
    cup = add_event(ORGANISER, hall.club, "Cup", "knockout", starts_on=hall.club.tonight + timedelta(3))[0]
    card = text(f"{hall.home}players/{hall.players[6]}/now/")
    assert f"Friday · Round 1 {match.table.name} " in card
    assert f"Next date {cup.starts_on.day} {cup.starts_on:%b %Y} Cup" in card
    assert "Winter Place 1 ▲2 Pair 04 · Points: 6; won 3 of 4" in card
    assert re.search(r"Last result · [\w ]+ A win Opponents: Pair 0", card)
    own_page = text(f"{hall.home}players/{hall.players[6]}/")
    assert (
        own_page.index(match.table.name) < own_page.index("Winter Place 1") < own_page.index("At the table")
    )

    race = race_of(Ranking(hall.club, hall.season, "pairs"))
    assert [runner["places"] for runner in race["runners"]] == [[3, 1], [1, 2], [2, 3], [3, 4]]
    assert "Biggest climb of the latest night ▲2 Pair 04" in part(hall.home, "highlights")
    assert rows(f"{hall.home}standings/") == rows(f"{hall.home}seasons/{hall.season.id}/")
    assert "<h1>All-time standings" in source(f"{hall.home}standings/all/")


def test_the_first_page_has_every_event_and_table_and_says_why_a_match_was_won(cast):
    hall = Hall(cast, 52)
    add_event(ORGANISER, cast.club, 'The "late" mixer', "mixer")
    for match in hall.draw()[:25]:
        hall.hand(match, sevens())
    lost_rams, marks_to_b = sevens("b", 4, knock="knock"), auction("b", False, "no_points")
    cast.match(
        hands=[
            lost_rams,
            lost_rams,
            auction("a", False),
            *[sevens("a", 4, knock="knock")] * 3,
            *[marks_to_b] * 2,
        ]
    )
    publish_all()
    page = source(hall.home)
    assert page.count('<section id="tonight-') == 2
    assert part(hall.home, "playing").count("In play") == 25
    assert "Won on rams" in part(hall.home, "results")
    assert re.search(r"Best comeback of the latest night \d+% Ona and Jonas", part(hall.home, "highlights"))
    assert '<meta property="og:title" content="Club">' in page
    summary = re.search('og:description" content="(.*?)"', page)[1]
    assert summary.startswith(
        "Friday. The &quot;late&quot; mixer. All-time standings: 1. Jonas (2); 1. Ona (2);"
    )


def test_a_player_s_page_counts_matches_as_the_standings_do(cast):
    cast.match(hands=CAT_FOR_B), cast.match(hands=CAT_FOR_B)
    rule(ORGANISER, cast.match()["id"], "forfeit", "b")
    publish_standings()
    page = text(f"/c/club/players/{cast.players[0]}/")
    assert page.count("won 3 of 3") == 2
    assert "Forfeits, which they leave out: 1." in page


def test_a_finished_sheet_says_where_each_goes_with_the_table_s_card_in_a_private_club(db):
    hall = Hall(Cast(), 4)
    here, there = hall.draw()
    card = Client(headers={"Authorization": f"Bearer {key_of(here.table)}"})
    address = f"/afterwards/?match={here.id}"
    hall.play(hall.matches)
    before = card.get(address)
    assert "If another round is drawn" in words(before.text)
    assert (before.text.count("<tr"), before.text.count("highlight")) == (5, 2)
    assert "If another round is drawn" in text(path_of(here.table))
    assert card.get(address, headers={"If-None-Match": before["ETag"]}).status_code == 304
    tables = {id: match.table.name for match in hall.draw() for id in match.seats.values()}
    for match in hall.matches:
        hall.hand(match, sevens())
    here.table.name = here.table.name.removeprefix("Table ")
    here.table.save()
    after = words(card.get(address, headers={"If-None-Match": before["ETag"]}).text)
    assert all(f"{getattr(here, seat).name} {tables[id]}" in after for seat, id in here.seats.items())
    by_link = source(address, Client(headers={"Authorization": f"Bearer {key_of(here)}"}))
    assert (by_link.count("Table "), "<table" in by_link) == (4, False)
    assert card.get(f"/afterwards/?match={there.id}").status_code == Client().get(address).status_code == 404


def test_a_shared_place_is_marked_at_its_number_in_either_language(cast):
    hall = Hall(cast)
    matches = hall.draw()
    for match in matches:
        hall.play([match])
    card = f"{hall.home}players/{matches[0].a1_id}/now/"
    assert "Friday Place 1= " in text(card)
    assert "Friday 1= vieta " in text(f"{card}?lang=lt")
