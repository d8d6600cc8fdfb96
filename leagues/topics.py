"""What the workers compute. Each topic has a queue of its own, so that none waits for another."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from django.utils.module_loading import import_string

from leagues.models import Revision

Tables = Mapping[str, Iterable[Mapping[str, Any]]]


class Topic(NamedTuple):
    """`function` takes a Revision and returns its tables by name. It is imported only where it runs."""

    function: str
    club_only: bool = False


STANDINGS = "standings"
RATINGS = "ratings"
TOPICS = {
    STANDINGS: Topic("leagues.queries.standings_tables.compute_standings"),
    RATINGS: Topic("leagues.queries.rating_tables.compute_ratings", club_only=True),
}


def compute(revision: Revision) -> Tables:
    function: Callable[[Revision], Tables] = import_string(TOPICS[revision.topic].function)
    return function(revision)
