"""From an empty server to printed cards and a second organiser, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from players.operations.links import link_path, owner_link
from tests.browser import check_page

pytestmark = pytest.mark.once


def fill_account(page, name):
    page.get_by_label("Your sign-in name").fill(name)
    page.get_by_label("Choose a password").fill("three made-up words")
    page.get_by_label("The same password again").fill("three made-up words")


def test_an_organiser_sets_a_club_up_without_a_terminal(new_page):
    page = new_page()

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def go(section):
        page.get_by_role("link", name="Organise", exact=True).click()
        page.locator("a.card", has=page.get_by_role("heading", name=section, exact=True)).click()

    page.goto(link_path(owner_link()))
    page.get_by_label("The club’s name").fill("Made-up club")
    fill_account(page, "Ona")
    check_page(page)
    press("Create and begin")
    check_page(page)

    go("Players")
    page.get_by_label("Names, one on each line").fill("Ona\nJonas\nAldona\n" + "Ž" * 100)
    press("Add to the list")
    expect(page.get_by_role("status")).to_contain_text("4 players were added")
    check_page(page)

    go("Settings")
    page.get_by_label("Anyone may see the results").check()
    press("Save the settings")
    check_page(page)

    go("Tables")
    page.get_by_label("How many tables").fill("5")
    press("Add tables")
    check_page(page)
    page.get_by_role("link", name="Print the cards").click()
    check_page(page, dark=True)
    code = page.locator(".table-code").nth(2).inner_text()
    for paper in ("A4", "Letter"):
        with page.expect_response("**/cards/") as noted:
            printed = page.pdf(format=paper, margin=dict.fromkeys(("top", "bottom"), "13mm"))
        assert noted.value.status == 204
        assert len(re.findall(rb"/Type /Page\b", printed)) == 2

    go("People")
    page.get_by_label("Organiser: may do everything").check()
    press("Make an invitation link")
    press("Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    check_page(page)

    other = new_page()
    other.goto("/")
    check_page(other)
    other.goto("/code/")
    other.get_by_role("textbox").fill(code.lower())
    other.keyboard.press("Enter")
    expect(other).to_have_title(re.compile("Table 3"))
    other.goto(page.get_by_label("The link").input_value())
    fill_account(other, "Jonas")
    other.get_by_role("button", name="Accept the invitation").click()
    other.get_by_role("link", name="Account").click()
    check_page(other)
    other.get_by_role("button", name="Sign out").click()

    page.get_by_role("link", name="Back to the people").click()
    page.get_by_role("link", name="jonas").click()
    check_page(page)
    press("Make a password link")
    other.goto(page.get_by_label("The link").input_value())
    other.get_by_label("Choose a password").fill("other made-up words")
    other.get_by_label("The same password again").fill("other made-up words")
    other.get_by_role("button", name="Save and sign in").click()
    expect(other.get_by_role("heading", level=1)).to_have_text("Organise")
