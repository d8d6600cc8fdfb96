"""Making, changing and closing seasons and events."""

from games.models import Event, Match, Season

WINTER = {"name": "Winter", "starts_on": "2020-01-01", "ends_on": "2199-03-31"}


def make_season(manage, **fields):
    return manage("seasons").follow("New season").press("Make the season", **WINTER | fields)


def test_a_season_keeps_only_what_it_changes_and_shows_it_again(manage):
    own = {"win": 3, "loss": 0, "best_nights": 5, "target_marks": 8, "hand_limit": 0, "stake_fixed": "0,5"}
    order = {"tie_break_1": "Wins", "tie_break_2": "—", "tie_break_3": "Head to head"}
    page = make_season(manage, **own, **order, pack="36, with")
    for _ in range(2):
        season = Season.objects.get()
        assert (season.points, season.best_nights) == ({"win": 3, "loss": 0}, 5)
        assert season.tie_breaks == ["wins", "head_to_head"]
        assert season.rules == {"target_marks": 8, "hand_limit": None, "stake_fixed": "0.50", "pack": 36}
        page = page.press("Save")


def test_a_refused_season_says_why_and_keeps_what_was_typed(manage):
    page = make_season(manage, ends_on="2019-01-01", win=5)
    assert "cannot end before it starts" in page.text
    page = page.press("Make the season", ends_on="2021-01-01", tie_break_3="Ram difference")
    assert "chosen twice" in page.text
    page.press("Make the season", tie_break_3="—")
    assert Season.objects.get().points == {"win": 5}


def test_an_adjustment_moves_the_table_once_until_it_is_removed(cast, manage):
    page = make_season(manage)
    season = Season.objects.get()
    cast.match(season=season.id, result={"winner": "a"})
    page = page.reload()
    for _ in range(2):
        adjusted = page.press("Adjust the points", who="Jonas and Ona", points=-3, reason="Came late")
    assert "-3 · Jonas and Ona" in adjusted.text
    assert "Came late" in adjusted.text
    assert [row["points"] for row in cast.standings(season=season.id)] == [0, -1]
    adjusted.press("Remove")
    assert [row["points"] for row in cast.standings(season=season.id)] == [2, 0]


def test_closing_tells_of_matches_that_were_never_played(manage, new_event):
    page = manage("events", new_event(size=4).id, "settings").press("Close the event")
    assert "2 matches were drawn but never played." in page.text


def test_a_season_closes_once_its_matches_are_decided_and_reopens(cast, manage):
    page = make_season(manage)
    id = cast.match(season=Season.objects.get().id)["id"]
    assert "has matches or events" in page.press("Remove the season").text
    assert "1 match is in play" in page.press("Close the season").text
    cast.scorer.put(f"matches/{id}/result/", {"winner": "a"})
    page = page.press("Close the season")
    assert Match.objects.get().locked
    assert "never played" not in page.text
    assert not page.offers("Save")
    page.press("Reopen the season")
    assert not Match.objects.get().locked


def test_an_unused_season_or_event_can_be_removed(manage, new_event):
    assert make_season(manage).press("Remove the season").address == "/c/club/manage/seasons/"
    manage("events", new_event().id, "settings").press("Remove the event")
    assert not Season.objects.exists()
    assert not Event.objects.exists()


def test_a_new_event_is_in_the_season_under_way_and_follows_its_settings(manage):
    make_season(manage, target_marks=8)
    page = manage("events").follow("New night or event")
    assert 'placeholder="8"' in page.html
    for _ in range(2):
        people = page.press("Next: who came", format="Swiss", round_limit=3)
    event = Event.objects.get()
    assert (event.season.name, event.format, event.round_limit) == ("Winter", "swiss", 3)
    assert (event.rules, event.points, event.tie_breaks) == ({}, {}, None)
    assert people.address == f"/c/club/manage/events/{event.id}/people/"


def test_an_events_settings_come_back_as_they_were_saved(manage, new_event):
    event = new_event("round_robin", drawn=False)
    page = manage("events", event.id, "settings").press(
        "Save", legs="Twice", bye=0, tie_break_1="No tie-breaks"
    )
    page = page.press("Save", name="League")
    event.refresh_from_db()
    assert (event.name, event.legs, event.points, event.tie_breaks) == ("League", 2, {"bye": 0}, [])
    assert "Remove the entrants first" in page.press("Save", format="Mixer").text


def test_a_knockout_drops_a_number_of_rounds_left_in_the_hidden_box(manage):
    manage("events", "new").press("Next: who came", format="Knockout", round_limit=1)
    assert Event.objects.get().round_limit is None
