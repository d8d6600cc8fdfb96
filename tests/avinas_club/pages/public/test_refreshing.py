from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.operations.tables import change_table
from leagues.operations.clock import call_time
from leagues.operations.entrants import set_attendance
from leagues.operations.events import add_event, change_event
from leagues.operations.rounds import reschedule, swap_tables, take_back
from leagues.operations.seasons import change_season
from players.changes import SYSTEM
from players.operations.clubs import change_club
from players.operations.people import rename_pair
from tests.avinas_club.pages.public.hall import ORGANISER, Hall, publish_standings, won_by_a
from tests.cast import CAT_FOR_B, Cast, sevens


def poll(client, page, tag=""):
    return client.get(page, headers={"If-None-Match": tag, "X-Live": "1"})


def test_an_unchanged_page_costs_two_queries_and_no_rendering(hall, client, django_assert_num_queries):
    hall.draw()
    for page in hall.live_pages():
        tag = client.get(page)["ETag"]
        with django_assert_num_queries(2):
            response = poll(client, page, tag)
        assert (response.status_code, response.templates) == (304, []), page


def test_a_change_is_rendered_once_for_the_whole_hall(hall, django_assert_num_queries):
    hall.hand(hall.draw()[0], sevens())
    first = Client().get(hall.page)
    with django_assert_num_queries(2):
        second = Client().get(hall.page)
    assert first.templates
    assert (second.templates, second.text) == ([], first.text)


def test_a_hand_in_play_leaves_the_standings_alone(hall, client):
    match, page = hall.draw()[0], f"{hall.home}standings/"
    tag = client.get(page)["ETag"]
    hall.hand(match, sevens())
    assert poll(client, page, tag).status_code == 304


def test_no_page_answers_304_to_a_copy_that_has_gone_out_of_date(cast):
    cast.club = change_club(SYSTEM, cast.club, require_confirmation=True)
    hall, viewer = Hall(cast, 4), cast.browser("viewer")
    one, two = hall.draw()
    other = add_event(ORGANISER, cast.club, "Sunday", "swiss")[0]
    later = timezone.now() + timedelta(minutes=5)
    changes = {
        "tables swapped": lambda: swap_tables(ORGANISER, one.round, [one.id, two.id]),
        "table renamed": lambda: change_table(SYSTEM, hall.tables[1], name="By the stove"),
        "round moved": lambda: reschedule(ORGANISER, one.round, later),
        "hand": lambda: hall.hand(one, CAT_FOR_B[0]),
        "time": lambda: call_time(ORGANISER, one.round),
        "last hand": lambda: hall.hand(one, CAT_FOR_B[1]),
        "confirmed": lambda: cast.organiser.post(f"matches/{one.id}/confirm/", {"winner": "a"}, 200),
        "published": publish_standings,
        "void": lambda: cast.organiser.put(f"matches/{two.id}/ruling/", {"kind": "void"}),
        "corrected": lambda: cast.scorer.put(f"matches/{one.id}/result/", won_by_a(4)),
        "confirmed again": lambda: cast.organiser.post(f"matches/{one.id}/confirm/", {"winner": "a"}, 200),
        "finished match moved": lambda: cast.organiser.patch(f"matches/{one.id}/", {"table": None}),
        "pair renamed": lambda: rename_pair(SYSTEM, one.pair_a, "The Oaks"),
        "drawn": hall.draw,
        "taken back": lambda: take_back(ORGANISER, hall.matches[0].round),
        "left": lambda: set_attendance(ORGANISER, hall.event, hall.entrants[:3]),
        "event renamed": lambda: change_event(ORGANISER, hall.event, name="Saturday"),
        "event closed": lambda: change_event(ORGANISER, hall.event, closed=True),
        "one reopened, another closed": lambda: [
            change_event(ORGANISER, event, closed=event is other) for event in (hall.event, other)
        ],
        "season closed": lambda: change_season(ORGANISER, hall.season, closed=True),
    }
    # A signed-in reader's pages are never shared, so each is rendered afresh.
    pages = ["", "matches/", f"seasons/{hall.season.id}/", f"matches/{one.id}/", "projector/"]
    held = {page: viewer.get(page) for page in [hall.page, *(hall.home + page for page in pages)]}
    for name, change in changes.items():
        change()
        fresh = {page: viewer.get(page) for page in held}
        for page, response in fresh.items():
            assert response["ETag"] != held[page]["ETag"] or response.text == held[page].text, (name, page)
        assert any(fresh[page]["ETag"] != held[page]["ETag"] for page in held), name
        held = fresh


def test_a_copy_is_not_good_for_another_reader_or_language(hall, client):
    tag = client.get(hall.page)["ETag"]
    assert poll(hall.cast.browser(), hall.page, tag).status_code == 200
    assert poll(Client(headers={"Accept-Language": "lt"}), hall.page, tag).status_code == 200


def test_a_poll_does_not_use_up_a_message_and_a_304_does_not_hide_it(hall):
    organiser = hall.cast.browser()
    organiser.post(f"{hall.home}manage/players/", {"names": "Zita"})
    response = poll(organiser, hall.page)
    assert 'class="messages"' not in response.text
    assert 'class="messages"' in organiser.get(hall.page, headers={"If-None-Match": response["ETag"]}).text


@pytest.mark.parametrize("format", ["knockout", "mixer"])
def test_query_counts_do_not_grow_with_rows(db, format):
    def counts(slug, size):
        cast = Cast(slug, public=True)
        hall, organiser = Hall(cast, size, format), cast.browser()
        hall.play()
        change_club(SYSTEM, cast.club, require_confirmation=True)
        hall.event.club.refresh_from_db()
        for index, match in enumerate(hall.draw()[:-1]):
            for hand in CAT_FOR_B[: 1 + index % 2]:
                hall.hand(match, hand)
        counted = []
        for page in hall.pages():
            with CaptureQueriesContext(connection) as queries:
                assert organiser.get(page).status_code == 200
            counted.append(len(queries))
        return counted

    assert counts("small", 13) == counts("large", 29)
