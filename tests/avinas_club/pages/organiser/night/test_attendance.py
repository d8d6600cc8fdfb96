"""Who came."""

from games.models import Event
from leagues.queries.events import entrants_of
from players.models import Player

GO_ON = "Save and go on"


def here(event):
    return sorted(entrant.name for entrant in entrants_of(event) if entrant.active)


def test_ticks_and_guests_are_entered_once_despite_a_double_click(cast, manage, new_event):
    event = new_event("mixer", 0, drawn=False)
    assert cast.players
    page = manage("events", event.id, "people")
    for _ in range(2):
        night = page.press(GO_ON, present=["Ona", "Birutė"], guests="Rūta\r\n\r\n  Kazys  Jr ")
    assert here(event) == ["Birutė", "Kazys Jr", "Ona", "Rūta"]
    assert Player.objects.filter(guest=True).count() == 2
    assert "4 players are here." in night.text


def test_a_guest_who_is_on_the_list_is_not_added_again(cast, manage, new_event):
    event = new_event("mixer", 0, drawn=False)
    assert cast.players
    page = manage("events", event.id, "people").press(GO_ON, present=["Ona"], guests="Rūta\nbirute")
    assert "“birute” is very like “Birutė”" in page.text
    assert not Player.objects.filter(guest=True).exists()
    page.press(GO_ON, different=["different people"])
    assert here(event) == ["Ona", "Rūta", "birute"]


def test_two_people_at_the_door_do_not_undo_each_other(cast, manage, new_event):
    event = new_event("mixer", 2, drawn=False)
    assert cast.players
    one, another = manage("events", event.id, "people"), manage("events", event.id, "people")
    one.press("Save", present=["P02", "Ona"])
    another.press("Save", present=["P01", "P02", "Jonas"])
    assert here(event) == ["Jonas", "Ona", "P02"]


def test_two_become_a_pair_and_more_are_paired_by_lot(cast, manage, new_event):
    event = new_event(size=0, drawn=False)
    assert cast.players
    page = manage("events", event.id, "people").press("Save", singles=["Ona"], guests="Rūta")
    assert here(event) == ["Ona & Rūta"]
    assert "Ona" not in page.form("Save").options["singles"]
    page = page.press("Save", singles=["Jonas", "Aldona", "Petras"])
    assert "left without a partner" in page.text
    for _ in range(2):
        page.press("Save", guests="Kazys")
    names = sorted(name for pair in here(event) for name in pair.split(" & "))
    assert names == ["Aldona", "Jonas", "Kazys", "Ona", "Petras", "Rūta"]


def test_a_player_cannot_come_in_two_pairs(cast, manage, new_event):
    event = new_event(size=0, drawn=False)
    cast.match()
    page = manage("events", event.id, "people").press(
        GO_ON, present=["Jonas and Ona"], singles=["Ona", "Birutė"]
    )
    assert "Ona is already in another pair" in page.text
    assert here(event) == []


def test_a_mixers_chance_partners_are_not_offered_as_pairs(cast, manage, new_event):
    new_event("mixer", 8)
    cast.match()
    page = manage("events", new_event(size=1, drawn=False).id, "people")
    assert list(page.form(GO_ON).options["present"]) == ["Aldona and Petras", "Jonas and Ona", "P15 and P16"]


def test_an_erased_player_is_offered_only_where_already_entered(cast, manage, new_event):
    entered, other = new_event(size=2, drawn=False), new_event(size=0, drawn=False)
    Player.objects.filter(name="P01").update(erased=True)
    assert "P01 and P02" in manage("events", entered.id, "people").text
    assert "P01" not in manage("events", other.id, "people").text


def test_a_knockout_takes_the_leaders_of_a_table_and_gives_the_top_seed_the_bye(cast, manage, new_event):
    swiss = new_event(size=4)
    for match, rams in zip(swiss.matches.order_by("slot"), (2, 9), strict=True):
        totals = {"marks": {"a": 3, "b": 12}, "rams": {"a": 0, "b": rams}}
        cast.scorer.put(f"matches/{match.id}/result/", totals)
    labels = [row["name"] for row in cast.standings(event=swiss.id)][:3]
    first, second, third = (label.replace("&", "and") for label in labels)
    page = manage("events", "new").press(
        "Next: who came", name="Cup", format="Knockout", seeded_from="Friday"
    )
    page = page.press("Enter the leaders", count=3)
    assert f"{first} {second} {third}" in page.text
    page = page.press("Set the place", pair=third, seed=1)
    page = page.press(GO_ON).press("Draw round 1")
    assert f"Bye: {third}" in page.text
    assert here(Event.objects.get(name="Cup")) == sorted(labels)
