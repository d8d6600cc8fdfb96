"""A phone's waiting hands: what it stores without a signal, and what becomes of that later."""

from tests.chromium import launched_chromium
from tests.journeys.table.phone import Phone

HAND = ("kind", "declarer", "sevens", "won", "margin", "penalty")


def left_waiting(server, card):
    """Adds, corrects, inserts and removes, on a sheet of two hands. Returns the phone's storage."""
    with launched_chromium() as browser:
        phone = Phone(browser.new_page(base_url=server.url, service_workers="block", locale="en"), card)
        phone.lose_signal()
        phone.sevens("Ona", 3)
        phone.auction("Petras", margin="No points")
        for change, choice in (("Change 2", "Correct"), ("Change 2", "Insert"), ("Change 1", "Remove")):
            phone.tap(change)
            phone.tap(choice)
            if choice != "Remove":
                phone.sevens("Aldona", 1, won=choice == "Correct")
            phone.tap("Save the change")
        phone.sees("No signal. 5 waiting to be sent")
        return phone.page.evaluate("({...localStorage})")


def sheet_once_sent(server, call, card, storage):
    """Opens the card on a phone that has this storage. Returns the hands that the server then has."""
    items = [{"name": name, "value": value} for name, value in storage.items()]
    state = {"origins": [{"origin": server.url, "localStorage": items}]}
    with launched_chromium() as browser:
        page = browser.new_page(
            base_url=server.url, service_workers="block", locale="en", storage_state=state
        )
        Phone(page, card).has_sent_everything()
    [match] = call("GET", "clubs/club/matches/?status=playing")["results"]
    return [
        {name: hand.get(name) for name in HAND} for hand in call("GET", f"matches/{match['id']}/")["hands"]
    ]
