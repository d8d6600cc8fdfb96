"""One phone, with a signal."""

import pytest
from playwright.sync_api import expect

from games.keys import code_of, path_of
from tests.browser import check_page
from tests.cast import CAT_FOR_B, auction, sevens

pytestmark = pytest.mark.once


def test_a_whole_match_to_a_cat_takes_three_taps_a_hand(cast, new_phone):
    stakes = {"stake_fixed": "1.00", "stake_per_ram": "0.10"}
    cast.organiser.patch(cast.path, {"require_confirmation": True, "rules": stakes})
    sides = cast.sides
    phone = new_phone()
    for name in ("Ona", "Aldona", "Jonas", "Petras"):
        phone.tap(name, exact=True)
    phone.tap("Aldona", "Who deals first?")
    phone.tap("Start the match")
    phone.sees("Hand 1 · Aldona deals")

    phone.taps = 0
    phone.tap("Ona", exact=True)
    phone.tap("2 sevens")
    expect(phone.button("Declarers lost")).to_contain_text("4 rams to Ona and Jonas")
    phone.tap("Declarers won 2 rams to Aldona and Petras")
    assert phone.taps == 3
    phone.sevens("Petras", 1, won=False, knock="Knocked")
    assert phone.taps == 3 + 4
    phone.tap("Everyone passed")
    phone.auction("Aldona", won=False, margin="No points")
    phone.sees("If it ended now, Ona and Jonas would win.")
    phone.auction("Jonas", margin="No points")
    phone.auction("Ona", margin="No points")
    assert phone.taps == 3 + 4 + 1 + 3 * 3

    phone.sees("A cat for Aldona and Petras")
    expect(phone.page.locator(".side-b").get_by_role("img", name="The cat")).to_be_visible()
    phone.sees("To be paid by Aldona and Petras: 1.60")
    check_page(phone.page, dark=True)
    phone.tap("We dispute it", "Aldona and Petras")
    phone.page.get_by_label("A note for the organiser").fill("Hand 2 was not knocked")
    phone.tap("Send to the organiser")
    phone.has_sent_everything()
    [played] = cast.organiser.get(f"{cast.path}matches/")["results"]
    assert (played["status"], played["dispute"]["note"]) == ("disputed", "Hand 2 was not knocked")
    phone.tap("We agree", "Ona and Jonas")
    phone.tap("We agree", "Aldona and Petras")
    phone.sees("The result is confirmed.")

    phone.tap("Play again")
    phone.sees("Hand 1 · Petras deals")
    phone.has_sent_everything()
    rematch, played = cast.organiser.get(f"{cast.path}matches/")["results"]
    assert (played["status"], played["outcome"]) == (
        "finished",
        {"winner": "a", "reason": "cat", "stake": "1.60"},
    )
    assert (rematch["status"], rematch["sides"], played["sides"]) == ("playing", sides, sides)


def test_su_joneliu_in_lithuanian_with_a_guest_whose_name_is_markup(cast, new_phone, new_page):
    guest = "<script>alert(1)</script>"
    assert cast.players
    page = new_page(locale="lt", service_workers="block")
    page.goto("/code/")
    page.get_by_label("Kodas iš stalo kortelės").fill(code_of(cast.table).lower().replace("-", " "))
    page.keyboard.press("Enter")
    page.wait_for_url(f"**{path_of(cast.table)}")
    phone = new_phone(locale="lt")
    search = phone.page.get_by_label("Raskite vardą")
    search.fill("birute")
    phone.tap("Birutė", exact=True)
    phone.tap("Ona", exact=True)
    check_page(phone.page)
    search.fill(guest)
    phone.tap("Pridėti svečią")
    phone.tap("su Joneliu")
    phone.tap("Pradėti partiją")

    phone.tap("Jonelis", exact=True)
    expect(phone.button("Nė vienos")).to_have_count(0)
    phone.tap("3 septynakės")
    phone.tap("Puolantieji pralaimėjo Ona ir Jonelis gauna 12 avinų")
    for _ in range(2):
        phone.tap("Niekas neskelbė")
    phone.sees("Už Jonelį dalija Ona")
    phone.sees(f"Birutė ir {guest}", ".sheet")
    phone.sees("Viskas išsiųsta")
    [match] = cast.organiser.get(f"{cast.path}matches/")["results"]
    assert (match["names"], match["rams"]) == ({"a": ["Birutė", guest], "b": ["Ona"]}, {"a": 0, "b": 12})
    phone.reload()
    phone.sees(guest, ".sheet")
    check_page(phone.page)


def test_a_double_tap_enters_one_hand_and_undo_takes_it_back(new_phone, on_server):
    phone = new_phone()
    for name in ("Ona", "1 seven", "Declarers won", "Everyone passed"):
        phone.button(name, exact=name == "Ona").dblclick()
    phone.shows_hands("1 ram to Aldona and Petras", "Nothing is written")
    phone.sees("Who declared?")
    phone.has_sent_everything()
    phone.button("Undo").dblclick()
    phone.has_sent_everything()
    assert on_server() == ["b 1 rams"]
    phone.tap("Put it back")
    phone.has_sent_everything()
    assert on_server() == ["b 1 rams", "nothing"]


def test_a_long_club_name_fits_the_narrowest_phone(cast, match, new_phone):
    cast.organiser.patch(cast.path, {"name": "Kupiškio krašto senjorų avino mėgėjų klubas"})
    check_page(new_phone().page)


def test_points_are_counted_by_tapping_cards(cast, match, new_phone):
    phone = new_phone()
    phone.tap("Ona", exact=True)
    phone.tap("None: an auction")
    check_page(phone.page, dark=True)
    phone.tap("Count the points")
    for card in ["Ace"] * 4 + ["Ten", "Ten", "King"]:
        phone.tap(card)
    phone.tap("Take back the last card")
    phone.sees("Now the defenders’ points")
    phone.tap("Aldona and Petras", "Whose cards")
    expect(phone.button("Ace")).to_be_disabled()
    check_page(phone.page)
    defenders = phone.page.get_by_label("Points: Aldona and Petras")
    for typed, problem in (("1", "No cards add up to 1."), ("55", "cannot have 119 together")):
        defenders.fill(typed)
        phone.sees(problem)
    defenders.fill("20")
    phone.tap("Declarers won 2 marks to Aldona and Petras")
    phone.tap("Petras", exact=True)
    phone.tap("None: an auction")
    phone.tap("False bid 6 rams to Aldona and Petras")
    phone.has_sent_everything()
    counted, false_bid = cast.organiser.get(match)["hands"]
    assert (counted["declarer_points"], counted["defender_points"], false_bid["false_bid"]) == (64, 20, True)


def test_an_earlier_hand_is_changed_only_after_its_effect_is_shown(
    cast, match, new_page, new_phone, on_server
):
    for hand in (sevens("a", 2, trump="H"), auction("a"), *CAT_FOR_B):
        cast.organiser.post(f"{match}hands/", hand)
    phone = new_phone(storage_state=signed_in(cast, "scorer"), path=f"/{match}score/")
    phone.tap("Change 1")
    phone.tap("Correct this hand")
    phone.sevens("Ona", 3)
    phone.sees("3 rams", ".panel .sheet")
    check_page(phone.page)
    assert on_server()[0] == "b 2 rams"
    phone.tap("Save the change")
    phone.tap("Change 4")
    phone.tap("Remove this hand")
    phone.sees("The match would go on.")
    phone.tap("Save the change")
    phone.tap("Change 2")
    phone.tap("Insert a hand before it")
    phone.auction("Petras", won=False, margin="No points")
    phone.tap("Save the change")
    phone.has_sent_everything()
    assert on_server() == ["b 3 rams", "b 6 marks", "b 1 marks", "b 6 marks"]
    assert cast.organiser.get(match)["hands"][0]["trump"] == "H"


def signed_in(cast, role):
    session = cast.browser(role).cookies["sessionid"].value
    return {"cookies": [{"name": "sessionid", "value": session, "domain": "localhost", "path": "/"}]}


def test_seats_are_mended_time_is_called_and_the_next_match_is_offered(cast, match, new_phone):
    phone = new_phone()
    phone.auction("Ona")
    phone.tap("Seats and first dealer")
    phone.tap("Ona: free this seat", exact=True)
    phone.tap("Jonas: free this seat")
    phone.tap("Jonas", exact=True)
    phone.tap("Ona", exact=True)
    phone.tap("Petras", "Who deals first?")
    phone.tap("Save the change")
    phone.sees("Whose are the hands already entered?")
    check_page(phone.page)
    phone.tap("Save the change")
    phone.has_sent_everything()
    cast.organiser.put(f"{match}ruling/", {"kind": "time"})
    phone.sees("Time has been called.")
    phone.auction("Ona")
    phone.tap("End the match")
    phone.sees("Jonas and Ona won!")
    phone.has_sent_everything()
    ended = cast.organiser.get(match)
    assert (ended["status"], ended["dealer"], ended["marks"]["b"]) == ("finished", "b2", 2)

    sides = {"a": cast.players[4:5], "b": cast.players[5:6]}
    cast.match(table=cast.table.id, sides=sides, rules={"false_bid": "match"})
    phone.sees("A new match at this table: Birutė against Vytautas")
    phone.tap("Open it")
    phone.tap("Birutė", exact=True)
    phone.tap("None: an auction")
    phone.tap("False bid The match is lost by Birutė")
    phone.sees("Vytautas won!")


def test_anyone_can_keep_a_sheet_and_it_stays_legible_at_60_rams(new_phone):
    phone = new_phone("/score/")
    for seat, name in (("a1", "Ona Kazlauskienė"), ("b1", "Jonas" + "a" * 60)):
        phone.page.locator(f"#{seat}").fill(name)
    phone.page.get_by_label("Marks that end the match").fill("3")
    check_page(phone.page)
    phone.tap("Start the match")
    phone.sevens("Ona", 4, won=False, knock="Counter-knocked")
    phone.sevens("Ona", 4, won=False, knock="Counter-knocked")
    phone.reload()
    phone.sees("64 rams", ".sheet")
    phone.sees("32 rams to Ona", ".bar")
    check_page(phone.page)
    phone.page.set_viewport_size({"width": 320, "height": 640})
    drawn = phone.page.locator(".side-a .ram")
    assert drawn.get_attribute("d").count("M") == 64
    assert drawn.bounding_box()["width"] / 10 >= 12
    phone.page.set_viewport_size({"width": 180, "height": 320})
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 180, "a phone at 200% zoom"
    phone.auction("Ona", margin="No points")
    phone.sees("Ona won!")


def test_hands_are_entered_without_javascript(cast, new_page, transactional_db):
    assert cast.players
    page = new_page(java_script_enabled=False)
    page.goto(path_of(cast.table))
    page.get_by_role("link", name="Choose the players").click()
    page.locator("#seat_a1").select_option(label="Ona")
    page.locator("#seat_b1").select_option(label="Jonas")
    page.get_by_role("button", name="Start the match").click()
    for choice in ("Jonas", "3", "Declarers lost"):
        page.get_by_role("radio", name=choice, exact=True).check()
    page.get_by_role("button", name="Write the hand").click()
    expect(page.locator(".hand strong")).to_have_text(["6 rams to Jonas"])
    page.wait_for_load_state()
    page.go_back()
    expect(page.get_by_role("radio", name="Declarers lost")).not_to_be_checked()
    page.get_by_role("button", name="Everyone passed").click()
    expect(page.locator(".hand strong")).to_have_text(["6 rams to Jonas", "Nothing is written"])


@pytest.mark.parametrize("path", ["/rules/?lang=lt", "/code/", "/t/avk_replaced/", "table"])
def test_the_pages_without_the_script_are_accessible(cast, match, new_page, path):
    page = new_page()
    page.route("**/main.js", lambda route: route.abort())
    page.goto(path_of(cast.table) if path == "table" else path)
    page.wait_for_selector("h1, h2 >> visible=true")
    page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
    check_page(page)


def test_a_drawn_match_appears_and_goes_when_its_draw_is_taken_back(cast, new_phone):
    event = (
        f"events/{cast.organiser.post(f'{cast.path}events/', {'name': 'Night', 'format': 'swiss'})['id']}/"
    )
    for players in cast.sides.values():
        pair = cast.organiser.post(f"{cast.path}pairs/", {"players": players})
        cast.organiser.post(f"{event}entrants/", {"pair": pair["id"]})
    phone = new_phone()
    phone.sees("Who is playing?")
    drawn = cast.organiser.post(f"{event}rounds/", {"number": 1})
    phone.sees("Who declared?")
    expect(phone.button("Abandon the match")).to_have_count(0)
    cast.organiser.delete(f"rounds/{drawn['id']}/", 204)
    phone.sees("Who is playing?")

    cast.organiser.post(f"{event}rounds/", {"number": 1})
    phone.tap("Play a friendly instead")
    for name in ("Birutė", "Vytautas", "Only two are playing", "Start the match"):
        phone.tap(name, exact=True)
    phone.tap("Abandon the match")
    phone.page.locator(".panel").get_by_role("button", name="Abandon the match").click()
    phone.sees("This match is void.")
    phone.tap("Open it")
    phone.tap("Everyone passed")
    phone.has_sent_everything()
    matches = cast.organiser.get(f"{cast.path}matches/")["results"]
    assert {(match["round"], match["status"]) for match in matches} == {(None, "void"), (1, "playing")}
