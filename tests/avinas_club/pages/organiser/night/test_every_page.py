"""What holds for all of the organiser's pages."""

from datetime import date

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from avinas_club.pages.organiser.urls import NIGHT
from games.models import HistoryEntry
from leagues.operations.adjustments import adjust
from leagues.operations.seasons import add_season
from tests.avinas_club.pages.organiser.night.conftest import TESTS
from tests.avinas_club.pages.organiser.night.visitor import Page, visit
from tests.cast import Cast, sevens

FOR_SCORERS = {
    "events/",
    "events/<uuid:id>/",
    "events/<uuid:id>/rounds/<int:number>/paper/",
    "matches/",
    "matches/paper/",
    "matches/<uuid:id>/",
}
# These only answer a press, or need an event at a point of its own: test_tournaments.py has them.
SPECIAL = ("event-again", "settle-cut", "manage-tie")
ROUTES = [str(page.pattern) for page in NIGHT if page.name not in SPECIAL]


@pytest.fixture
def addresses(cast, new_event):
    """Fills the club with things of a size, and returns an address for each route."""

    def addresses(size=3, format="round_robin"):
        season = add_season(TESTS, cast.club, "Winter", date(2020, 1, 1), date(2199, 1, 1))[0]
        event = new_event(format, size, season=season.id)
        match = event.matches.first()
        for entrant in event.entrants.all():
            adjust(TESTS, event, 1, "Made the tea", pair=entrant.pair_id, player=entrant.player_id)
            cast.scorer.post(f"matches/{match.id}/hands/", sevens())
            cast.match(result={"winner": "a"})
        ids = {"seasons": season.id, "events": event.id, "matches": match.id}
        routes = [route for route in ROUTES if format == "round_robin" or "fixtures" not in route]
        paths = {route: route.replace("<uuid:id>", str(ids[route.split("/")[0]])) for route in routes}
        return {route: "/c/club/manage/" + path.replace("<int:number>", "1") for route, path in paths.items()}

    return addresses


@pytest.mark.parametrize(("format", "few", "many"), [("round_robin", 3, 7), ("mixer", 5, 9)])
def test_queries_do_not_grow_with_rows(organiser, addresses, format, few, many):
    def queries(address):
        with CaptureQueriesContext(connection) as captured:
            assert organiser.get(address).status_code == 200
        return len(captured)

    small, large = (
        {route: queries(at) for route, at in addresses(size, format).items()} for size in (few, many)
    )
    assert small == large


def test_who_may_open_each_page(cast, addresses):
    scorer, viewer, stranger = cast.browser("scorer"), cast.browser("viewer"), Cast("other").browser()
    for route, address in addresses().items():
        assert scorer.get(address).status_code == (200 if route in FOR_SCORERS else 403), route
        assert viewer.get(address).status_code == 403
        assert stranger.get(address).status_code == 404
        assert Client().get(address).url.startswith("/sign-in/")
        if "<uuid:id>" in route:
            assert stranger.get(address.replace("/club/", "/other/")).status_code == 404


def test_a_scorer_is_neither_offered_nor_allowed_the_organisers_buttons(cast, organiser, addresses):
    scorer, pages, changes = cast.browser("scorer"), addresses(), HistoryEntry.objects.count()
    for route, button, fields in [
        ("events/<uuid:id>/", "Call time", {}),
        ("events/<uuid:id>/", "Draw round 2", {}),
        ("matches/<uuid:id>/", "Lock", {}),
        ("matches/<uuid:id>/", "Replace the link", {}),
        ("matches/<uuid:id>/", "Make the ruling", {"ruling": "Void"}),
    ]:
        shown, page = visit(scorer, pages[route]), visit(organiser, pages[route])
        assert not shown.offers(button)
        assert "/m/" not in shown.html
        page.client = scorer
        assert page.press(button, **fields).status == 403
    assert HistoryEntry.objects.count() == changes


def test_nonsense_in_any_form_is_refused_in_words(organiser, addresses):
    kept, nonsense, tried = ("action", "csrfmiddlewaretoken"), ("\0", "9" * 30), set()
    for address in addresses().values():
        for bad in nonsense:
            page = Page(
                organiser, organiser.get(address, dict.fromkeys(("round", "page", "day", "back"), bad))
            )
            assert page.status == 200
        for form in (form for form in page.forms if "csrfmiddlewaretoken" in form.values):
            kind = (*form.values.get("action", ()), *form.values)
            if kind not in tried and form.values.keys() - {*kept, "back", "stay"}:
                tried.add(kind)
                for bad in nonsense:
                    values = {name: value if name in kept else bad for name, value in form.values.items()}
                    assert organiser.post(form.action, values).status_code in (302, 400), (address, values)
    assert len(tried) > 15


def test_back_never_leaves_the_site(cast, organiser):
    address = f"/c/club/manage/matches/{cast.match()['id']}/"
    for back in ("https://example.org/", "//example.org/", "javascript:alert(1)", "/\\example.org"):
        assert organiser.post(address, {"action": "time", "back": back}).url == address
        assert "‹ Back" not in organiser.get(address, {"back": back}).text
