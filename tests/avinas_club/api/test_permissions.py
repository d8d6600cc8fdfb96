import re

import pytest
from django.db import transaction
from django.urls import URLResolver

from avinas_club.api import urls
from players.models import Club
from tests.avinas_club.api.openapi import outline
from tests.avinas_club.api.route_table import ROUTES, World, filled
from tests.cast import Api, Cast

# Nothing here depends on the database, and it is slow.
pytestmark = pytest.mark.once


def served(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from served(pattern.url_patterns)
        elif (view := pattern.callback.view_class) is not urls.Nowhere:
            for method in ("get", "post", "put", "patch", "delete"):
                if hasattr(view, method):
                    yield method.upper(), re.sub(r"<.*?>", "_", str(pattern.pattern))


def test_every_route_has_a_row():
    listed = {(method, outline(route)) for method, route, *_ in ROUTES}
    assert listed == set(served(urls.urlpatterns))


def test_every_route_has_a_name_of_its_own():
    names = [pattern.name for pattern in urls.urlpatterns]
    assert None not in names
    assert len(set(names)) == len(names)


def expected_refusal(letter, may, public):
    if "*" in may or letter in may or ("+" in may and letter != "-") or ("P" in may and public):
        return None
    return 401 if letter == "-" else 404 if letter == "&" and not public else 403


@pytest.mark.parametrize(
    ("method", "route", "may", "body"), ROUTES, ids=[f"{r[0]} {r[1]} {r[2]}" for r in ROUTES]
)
def test_who_may(db, method, route, may, body):
    """`body` may also be a function of the client and the address, for a request that is not JSON."""
    world = World()
    bearers = {
        "m": Api(world.the_match["key"]),
        "t": world.phone,
        "L": Api(world.the_viewing_link["key"]),
        "-": world.anyone,
        "&": Cast("other").organiser,
    }
    bearers |= {"v": world.viewer, "s": world.scorer, "o": world.organiser}
    path = route.format_map(world)
    if body and not callable(body):
        body = filled(body, world)
    got, expected = {}, {}
    # What anyone may call is tried once: it is the same for all, and the schema is slow to build.
    for public in (False,) if may == "*" else (False, True):
        Club.objects.filter(pk=world.club.pk).update(public=public)
        for letter, api in {"-": world.anyone}.items() if may == "*" else bearers.items():
            with transaction.atomic():
                response = (
                    body(api.client, f"/api/v1/{path}") if callable(body) else api.request(method, path, body)
                )
                transaction.set_rollback(True)
            got[letter, public] = None if response.status_code < 300 else response.status_code
            expected[letter, public] = expected_refusal(letter, may, public)
    assert got == expected
    if may != "*":
        assert Api("avt_wrong").request(method, path).status_code == 401
