"""What the standings worker runs."""

from games.models import Season
from leagues.formats.base import table_of
from leagues.models import Revision
from leagues.queries.standings import facts_of, find_scope
from leagues.queries.teams import names_in
from leagues.topics import Tables

# Where partners change every round there are thousands of pairs, and no race between them.
MOST_IN_A_RACE = 500


def compute_standings(revision: Revision) -> Tables:
    scope = find_scope(revision.club, revision.scope)
    if scope is None:
        return {}
    facts = facts_of(scope)
    tables = {by: table_of(scope, by, names, facts) for by, names in names_in(scope).items()}
    racing = [
        by for by, rows in tables.items() if isinstance(scope, Season) and 1 < len(rows) <= MOST_IN_A_RACE
    ]
    return {str(by): rows for by, rows in tables.items()} | {f"race-{by}": facts.race(by) for by in racing}
