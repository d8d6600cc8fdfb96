"""What the standings worker runs."""

from leagues.formats.base import table_of
from leagues.models import Revision
from leagues.queries.standings import facts_of, find_scope
from leagues.queries.teams import names_in
from leagues.topics import Tables


def compute_standings(revision: Revision) -> Tables:
    scope = find_scope(revision.club, revision.scope)
    if scope is None:
        return {}
    facts = facts_of(scope)
    return {by: table_of(scope, by, names, facts) for by, names in names_in(revision.club).items()}
