"""Signing in, and setting a club up. Each module keeps its own `urlpatterns`."""

from avinas_club.pages.organiser.setup import (
    account,
    clubs,
    hub,
    links,
    pairs,
    people,
    players,
    signing_in,
    tables,
    tokens,
)

MODULES = (account, clubs, hub, links, pairs, people, players, signing_in, tables, tokens)
urlpatterns = [pattern for module in MODULES for pattern in module.urlpatterns]
