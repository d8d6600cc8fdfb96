import pytest

from games.callers import system
from games.operations.tables import add_table
from leagues.operations.drawing import draw_round
from leagues.operations.entrants import set_attendance
from leagues.operations.events import add_event
from players.changes import SYSTEM
from players.operations.people import add_pair, add_player
from tests.avinas_club.pages.organiser.night.visitor import visit

TESTS = system("tests")


@pytest.fixture
def organiser(cast):
    return cast.browser()


@pytest.fixture
def manage(cast, organiser):
    """Opens one of the organiser's pages."""
    return lambda *parts, client=organiser: visit(client, "/c/club/manage/" + "".join(f"{p}/" for p in parts))


@pytest.fixture
def new_event(cast):
    """With `size` new pairs, or in a mixer players, named P01, P02…; and as many new tables as they fill."""

    def new_event(format="swiss", size=4, drawn=True, **settings):
        club, count = cast.club, size if format == "mixer" else 2 * size
        before, tables = club.players.count(), club.tables.count()
        ids = [add_player(SYSTEM, club, f"P{before + n + 1:02}")[0].id for n in range(count)]
        for n in range(count // 4):
            add_table(SYSTEM, club, f"Table {tables + n + 1}")
        if format != "mixer":
            ids = [add_pair(SYSTEM, club, ids[n : n + 2])[0].id for n in range(0, count, 2)]
        event = add_event(TESTS, club, "Friday", format, **settings)[0]
        set_attendance(TESTS, event, ids)
        if drawn:
            draw_round(TESTS, event, 1)
        return event

    return new_event
