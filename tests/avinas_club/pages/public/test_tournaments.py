import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from leagues.models import SignUp
from leagues.operations import sign_ups
from tests.avinas_club.pages.organiser.night.visitor import visit
from tests.avinas_club.pages.public.hall import part, publish_standings, rows, source, text, words
from tests.cast import Cast
from tests.leagues.nights import ORGANISER, League, Night

SIGN_UP = "Sign up to play"


def page_of(night, rest=""):
    publish_standings()
    return f"/c/{night.cast.club.slug}/events/{night.id}/{rest}"


def play(night, rounds):
    for _ in range(rounds):
        night.draw()
        night.play()


def test_an_open_is_shown_truthfully_from_its_groups_to_its_diplomas(cast):
    playoff = {"size": 4, "third_place": True, "final_best_of": 3}
    night = Night(cast, "round_robin", 8, groups=2, playoff=playoff)
    night.draw()
    night.api.patch(f"rounds/{night.rounds[0]['id']}/", {"ends_at": timezone.now() + timedelta(hours=1)})
    page = page_of(night)
    for shown in (page, f"{page}projector/"):
        assert re.findall(r"Group \w", part(shown, "standings")) == ["Group A", "Group B"]
        assert 'role="timer"' in source(shown)
    assert re.findall(r"Group \w", part(page, "round")) == ["Group A", "Group B"]
    night.play()
    play(night, 2)
    assert [row.split()[0] for row in rows(page_of(night))] == [*"12341234"]

    play(night, 2)
    assert part(page, "round").startswith("Final")
    assert "For first place · Pair 000 1:0 Pair 001 · best of 3" in part(page, "round")
    assert "won!" not in text(page)
    assert "Diplomas" not in text(page)
    assert "once the event is played out" in text(f"{page}print/diplomas/")
    assert "not final" in text(f"{page}print/protocol/")

    night.play([match for match in night.reread()["matches"] if match["status"] == "scheduled"])
    assert "Pair 000 won!" in text(page_of(night))
    assert re.search(r"Final . ✓ Pair 000 2 . Pair 001 0 For third place . ✓ Pair 002", part(page, "bracket"))
    places = [*zip(["1", "2", "3", "4", "5=", "5=", "7=", "7="], "01234567", strict=True)]
    for shown in (part(page, "places"), part(f"{page}print/protocol/", "protocol")):
        assert re.findall(r"(\d=?) Pair 00(\d)", shown) == places
    diplomas = re.findall(r"Pair 00(\d) .*? (\w+) place", text(f"{page}print/diplomas/"))
    assert diplomas == [("0", "First"), ("1", "Second"), ("2", "Third")]
    assert text(f"{page}print/diplomas/?places=8").count("Pair 00") == 8


def test_a_conflict_is_said_and_nobody_is_champion(cast):
    night = Night(cast, "knockout", 4)
    play(night, 2)
    semi_final = night.reread(1)["matches"][0]
    night.api.patch(f"matches/{semi_final['id']}/", {"locked": False})
    night.rule(semi_final, "award", side="ab"[semi_final["outcome"]["winner"] == "a"])
    page = text(page_of(night))
    assert "A result has changed" in page
    assert "Rests on a changed result" in page
    assert "won!" not in page


@pytest.mark.parametrize(("format", "early"), [("round_robin", True), ("swiss", False)])
def test_only_an_event_with_rounds_still_due_was_closed_early(cast, format, early):
    night = Night(cast, format, 4)
    play(night, 1)
    night.leave(3)
    night.api.patch(night.path, {"closed": True})
    page = page_of(night)
    assert ("First place:" in text(page)) != early
    assert ("closed before it was played out" in text(f"{page}print/protocol/")) == early
    assert ["Has left" in row for row in rows(page)] == ["Pair 003" in row for row in rows(page)]


def test_a_large_bracket_is_printed_in_parts_that_each_have_headings(cast):
    night = Night(cast, "knockout", 17)
    night.draw()
    sheets = re.findall(r'class="bracket-sheet".*?</section>', source(page_of(night, "print/bracket/")), re.S)
    headings = [re.findall(r"<h3>(.*?)</h3>", sheet) for sheet in sheets]
    half = ["Round 1", "Round 2", "Quarter-finals", "Semi-finals"]
    assert headings == [half, half, ["Semi-finals", "Final"]]
    assert [sheet.count("<li>") for sheet in sheets] == [15, 15, 3]
    assert len(set(re.findall(r"Pair \d+", "".join(sheets)))) == 17


def test_a_league_has_a_table_of_teams_a_cross_table_and_a_page_for_each(cast):
    league = League(cast, size=2, legs=2)
    first = league.draw(starts_at=timezone.now())["ties"][0]
    league.decide(first, "aab")
    second = league.draw(starts_at=timezone.now() + timedelta(days=7))["ties"][0]
    home, away = (f"Team {league.keys.index(first['teams'][side])}" for side in "ab")
    page = page_of(league)
    assert rows(page)[0].startswith(f"1 {home}")
    assert "Board difference" in part(page, "standings")
    assert f"1. {home} 2:1 2. {away}" in part(page, "cross-table")
    assert f"{home} 2:1 {away}" in part(f"{page}?round=1", "round")

    league.api.patch(f"matches/{second['matches'][0]}/", {"played_at": "2031-05-06T12:00:00Z"})
    assert part(f"{page}?round=2", "round").count("2031") == 1

    league.decide(second, "aaa")
    league.api.post(f"{cast.path}events/", {"copy_of": league.id, "starts_on": "2032-10-01"})
    team = f"/c/{cast.club.slug}/teams/{first['teams']['a']}/"
    assert re.search(f"at home {home} 2 {away} 1 .* away {away} 3 {home} 0", part(team, "ties"))
    records = re.findall(r"(\d) Player \w+ and Player \w+ (\d \d \d)", part(team, "boards"))
    assert records == [("1", "1 0 1"), ("2", "1 0 1"), ("3", "0 0 2")]
    assert "Reserve" in part(team, "squad")
    source(team.replace(cast.club.slug, Cast("other", public=True).club.slug), status=404)


def notice(cast, **sign_up):
    told = {"place": "Kultūros namai", "description": "Soup <b>at one</b>", "start_time": "10:30"}
    day = cast.club.tonight + timedelta(days=9)
    event = cast.organiser.post(
        f"{cast.path}events/",
        {"name": "Open", "format": "swiss", "starts_on": day, "sign_up": sign_up, **told},
    )
    return f"/c/{cast.club.slug}/events/{event['id']}/"


def test_pairs_sign_up_from_the_home_page_wait_and_move_up(cast):
    page, home = notice(cast, capacity=1), f"/c/{cast.club.slug}/"
    for shown in (page, home):
        assert "10:30 Kultūros namai" in text(shown)
        assert "Soup <b>at one</b>" in text(shown)
    form = visit(Client(), home).follow(SIGN_UP)
    first = form.press(SIGN_UP, first="Ona", second="Jonas", contact="+370 600")
    assert "Ona and Jonas You have a place." in words(first.html)
    assert form.press(SIGN_UP).address == first.address

    wait = "Join the waiting list"
    second = visit(Client(), page).follow(wait).press(wait, first="Rūta", second="Kazys")
    assert "number 1 on the waiting list" in second.text
    assert "With a place: 1 / 1 Waiting list: 1" in text(page)
    assert not re.search("Jonas|370", text(page))

    assert "You have withdrawn." in first.press("Withdraw the sign-up").text
    assert "not on the list" in source(first.address, status=404)
    assert "You have a place." in second.reload().text
    sign_ups.check_in(ORGANISER, SignUp.objects.get())
    assert "You are checked in" in second.press("Withdraw the sign-up").text


def test_a_refused_sign_up_keeps_what_was_typed(cast, monkeypatch, settings):
    page = notice(cast, capacity=None)
    settings.THROTTLE = True
    monkeypatch.setattr(sign_ups, "FROM_AN_ADDRESS", 1)
    form = visit(Client(), f"{page}sign-up/")
    form.press(SIGN_UP, first="Ona", second="Jonas")
    refused = form.press(SIGN_UP, first="Rūta", second="Kazys")
    assert "Too many have signed up" in refused.text
    assert refused.form(SIGN_UP).values["second"] == ["Kazys"]
    cast.club.events.update(sign_up={"capacity": None, "closes_at": timezone.now().isoformat()})
    assert not form.reload().offers(SIGN_UP)


def test_a_private_clubs_notice_needs_a_viewing_link(db):
    cast, phone = Cast(), Client()
    form = f"{notice(cast, capacity=4)}sign-up/"
    assert phone.get(form).status_code in (302, 404)
    phone.get(cast.organiser.post(f"{cast.path}viewing-links/", {"name": "Village"})["url"])
    own = visit(phone, form).press(SIGN_UP, first="Ona", second="Jonas")
    assert "You have a place." in text(own.address)
