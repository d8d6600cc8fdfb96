"""What the ratings worker runs. This brings in numpy and scipy, so the web process does not import it."""

from functools import cache

from leagues.models import Revision
from leagues.queries.played import as_text, dashed, played
from leagues.ratings.lists import Names, tables_of
from leagues.topics import Tables
from players.queries import player_names


def compute_ratings(revision: Revision) -> Tables:
    club, player = revision.club, cache(dashed)
    rows = club.pairs.filter(merged_into=None).values_list(*as_text("id", "first", "second"), "name")
    pairs: dict[tuple[str, ...], tuple[str, str]] = {
        (player(first), player(second)): (dashed(id), name) for id, first, second, name in rows
    }
    return tables_of(played(club, club.matches.all()), Names(player_names(club), pairs))
