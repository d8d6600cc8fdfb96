import pytest

from tests.avinas_club.pages.public.hall import Hall
from tests.cast import Cast


@pytest.fixture
def cast(db):
    return Cast(public=True)


@pytest.fixture
def hall(cast):
    return Hall(cast)
