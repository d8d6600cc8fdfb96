"""A club's first night, on a real server, done only through what the pages offer."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.browser import LAPTOP
from tests.cast import PASSWORD
from tests.journeys.table.phone import Phone
from tests.services import Server, Site, wait_for

pytestmark = pytest.mark.once

MEMBERS = [
    *(
        "Aldona",
        "Algis",
        "Antanas",
        "Birutė",
        "Bronius",
        "Česlovas",
        "Danutė",
        "Elena",
        "Genutė",
        "Irena",
        "Janina",
    ),
    *(
        "Jonas",
        "Juozas",
        "Kazys",
        "Marytė",
        "Ona",
        "Petras",
        "Regina",
        "Stasys",
        "Šarūnas",
        "Vytautas",
        "Zita",
    ),
]
GUEST, LATE = "Rūta", "Žilvinas"


class Organiser:
    """At the laptop. Keeps a tally of their own, for the printed table to be checked against."""

    def __init__(self, page):
        self.page = page
        self.wins = Counter()

    def open(self, name, within=None, exact=False):
        with self.page.expect_navigation():
            (within or self.page).get_by_role("link", name=name, exact=exact).first.click()

    def press(self, name, within=None):
        with self.page.expect_navigation():
            (within or self.page).get_by_role("button", name=name, exact=True).click()

    def fill(self, label, text):
        self.page.get_by_label(label).fill(text)

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

    def table(self, number):
        return self.page.locator("#board .match").filter(
            has=self.page.get_by_role("heading", name=f"Table {number}")
        )

    def seating(self):
        """For each table, its two sides."""
        sides = [
            text.strip().split(" and ") for text in self.page.locator("#board tbody th").all_inner_texts()
        ]
        return dict(enumerate(zip(sides[::2], sides[1::2], strict=True), 1))

    def types_sheets(self, *sheets):
        """Without the mouse: marks and rams of one side, then of the other, table after table."""
        self.open("Type in paper sheets")
        expect(self.page.locator("[autofocus]")).to_be_focused()
        for key in "\t\t".join("\t".join(map(str, sheet)) for sheet in sheets):
            self.page.keyboard.press("Tab" if key == "\t" else key)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")
        self.sees(f"{len(sheets)} sheets are saved.")
        # The last sheet of a round leads back by itself.
        if "/paper/" in self.page.url:
            self.open("Back to the tables")


def test_a_night_of_23_from_the_empty_server_to_the_printed_table(new_page, tmp_path):
    with Server(Site(tmp_path), "--workers", "1") as server:
        organiser = Organiser(new_page(viewport=LAPTOP))
        link = wait_for(lambda: re.search(r"http://\S+/link/\S+", server.output))[0]
        card = found_the_club(organiser, link)
        start_the_night(organiser)
        phone = Phone(new_page(service_workers="block"), card)
        play_the_first_round(organiser, phone)
        play_the_second_round(organiser, phone)
        print_the_table(organiser)
        assert "Traceback" not in server.output


def found_the_club(organiser, link):
    organiser.page.goto(link)
    organiser.fill("The club’s name", "Made-up Hall")
    organiser.fill("Your sign-in name", "ona")
    organiser.fill("Choose a password", PASSWORD)
    organiser.fill("The same password again", PASSWORD)
    organiser.press("Create and begin")
    organiser.open("Add the players")
    organiser.fill("Names, one on each line", "\n".join([*MEMBERS, LATE]))
    organiser.press("Add to the list")
    organiser.open("Tables", exact=True)
    organiser.fill("How many tables to add?", "6")
    organiser.press("Add tables")
    organiser.open("Table 1")
    return organiser.page.get_by_role("link", name="Open its scoring page").get_attribute("href")


def start_the_night(organiser):
    page = organiser.page
    organiser.open("Nights and events")
    organiser.open("New night or event")
    organiser.fill("Number of rounds", "2")
    organiser.press("Next: who came")
    # Zita stays at home, and Šarūnas is found without his accents.
    for name in set(MEMBERS) - {"Zita", "Šarūnas"}:
        page.get_by_label(name, exact=True).check()
    organiser.fill("Find a name", "sarun")
    page.keyboard.press("Enter")
    organiser.sees("Ticked: 21")
    organiser.fill("New guests", GUEST)
    organiser.press("Save and go on")
    organiser.sees("22 players are here.")
    organiser.press("Draw round 1")


def play_the_first_round(organiser, phone):
    page, seating = organiser.page, organiser.seating()
    assert [len(a + b) for a, b in seating.values()] == [4, 4, 4, 4, 4, 2]

    # The first table's hands come in while a forfeit at the second is half typed.
    organiser.table(2).get_by_text("Forfeit, award or void").click()
    organiser.table(2).get_by_label(f"Forfeited by {seating[2][0][0]}").check()
    organiser.table(2).get_by_label("Note, for the history").fill("Had to catch")
    for _ in range(2):
        phone.auction(seating[1][0][0], won=False, margin="No points")
    expect(organiser.table(1)).to_contain_text("A cat for")
    page.keyboard.type(" the bus")
    expect(organiser.table(2).get_by_label("Note, for the history")).to_have_value("Had to catch the bus")
    organiser.press("Make the ruling", organiser.table(2))
    expect(organiser.table(2)).to_contain_text("forfeited the match")

    # Table 3's sheet is typed the wrong way round. At table 4 the rams decide.
    organiser.types_sheets((12, "", 5, ""), (12, "", 7, 3), (4, "", 13, ""), (12, 2, 9, ""))
    organiser.sees("Finished: 6 of 6")
    for table, winners in {1: 1, 2: 1, 3: 0, 4: 0, 5: 0, 6: 1}.items():
        organiser.wins.update(seating[table][winners])

    organiser.open("Who came")
    page.get_by_label(LATE).check()
    organiser.press("Save and go on")
    organiser.sees(f"Waiting for the next round: {LATE}")


def play_the_second_round(organiser, phone):
    page = organiser.page
    organiser.press("Draw round 2")
    seating = organiser.seating()
    seated = [name for a, b in seating.values() for name in a + b]
    assert sorted(seated) == sorted({*MEMBERS, GUEST, LATE, "Jonelis"} - {"Zita"})

    # The slip of the first round comes to light. Mending it leaves the new draw alone.
    organiser.open("1", page.get_by_role("navigation", name="Rounds"))
    organiser.open("More…", organiser.table(3))
    organiser.press("Unlock")
    page.get_by_text("Correct the paper sheet").click()
    for box, marks in zip(page.get_by_label("Marks:").all(), ("5", "12"), strict=True):
        box.fill(marks)
    organiser.press("Save the sheet")
    organiser.open("2", page.get_by_role("navigation", name="Rounds"))
    assert organiser.seating() == seating

    # The first table gives a hand to the wrong side, and the organiser corrects it.
    phone.tap("Open it")
    phone.sevens(seating[1][0][0], 2, won=False)
    expect(organiser.table(1)).to_contain_text("1 hand · last entry just now")
    organiser.open("Correct hands", organiser.table(1))
    laptop = Phone(page, page.url)
    laptop.tap("Change 1")
    laptop.tap("Correct this hand")
    laptop.sevens(seating[1][0][0], 2)
    laptop.tap("Save the change")
    laptop.has_sent_everything()
    organiser.open("Back")

    organiser.press("Call time")
    phone.sees("Time has been called.")
    organiser.press("End as it stands", organiser.table(1))
    organiser.types_sheets(*[(3, "", 12, "")] * 5)
    for first_side, _ in seating.values():
        organiser.wins.update(first_side)
    organiser.sees("All the rounds are played.")


def print_the_table(organiser):
    page = organiser.page
    organiser.open("Print the table")
    expect(page.get_by_role("button", name="Print")).to_be_enabled(timeout=60_000)
    page.emulate_media(media="print")
    organiser.sees("Final standings")
    names, points = (
        page.locator(f"table.standings tbody {cell}").all_inner_texts() for cell in (".who", ".points")
    )
    printed = {name.split()[0]: int(value) for name, value in zip(names, points, strict=True)}
    assert printed == {name: 2 * organiser.wins[name] for name in {*MEMBERS, GUEST, LATE} - {"Zita"}}
    assert len(printed) == 23
    assert list(printed.values()) == sorted(printed.values(), reverse=True)
    expect(page.get_by_role("navigation", name="Club")).to_be_hidden()
