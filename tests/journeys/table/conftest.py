import pytest

from games.keys import path_of
from tests.journeys.table.phone import Phone


@pytest.fixture
def match(cast, transactional_db):
    """Ona and Jonas against Aldona and Petras, seated at the table. Its path in the API."""
    return f"matches/{cast.match(table=cast.table.id)['id']}/"


@pytest.fixture
def new_phone(new_page, cast):
    """Scans the table's card. The service worker, which has a test of its own, would hide requests."""
    return lambda path=None, **options: Phone(
        new_page(**{"service_workers": "block", **options}), path or path_of(cast.table)
    )


@pytest.fixture
def on_server(cast, match):
    """What the server has written for each hand, such as "b 2 rams"."""

    def written(penalty):
        unit = penalty and ("rams" if penalty["rams"] else "marks")
        return f"{penalty['side']} {penalty[unit]} {unit}" if penalty else "nothing"

    return lambda: [written(hand["penalty"]) for hand in cast.organiser.get(match)["hands"]]
