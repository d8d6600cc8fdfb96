"""What the ratings worker runs. This brings in numpy and scipy, so the web process does not import it."""

from leagues.models import Revision
from leagues.queries.keys import as_text, key_reader
from leagues.queries.played import played
from leagues.ratings.lists import Labels, tables_of
from leagues.topics import Tables
from players.queries import player_names


def compute_ratings(revision: Revision) -> Tables:
    club, key = revision.club, key_reader()
    rows = club.pairs.filter(merged_into=None).values_list(*as_text("id", "first", "second"), "name")
    pairs: dict[tuple[str, ...], tuple[str, str]] = {
        (key(first), key(second)): (key(id), name) for id, first, second, name in rows
    }
    return tables_of(played(club, club.matches.all()), Labels(player_names(club), pairs))
