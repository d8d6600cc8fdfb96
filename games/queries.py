"""Reading matches, events and tables."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery, UUIDField
from django.db.models.functions import Coalesce, Least

from common.prepared import Prepared, PreparedRow, Slot, by_id
from games.access import existing
from games.callers import Caller
from games.hands import hand_rows, hands_of, on_the_sheet
from games.models import Event, Match, Status, Table
from games.models.matches import NEWEST_FIRST
from games.totals import ScoredMatch, settle
from players.models import Club, Player
from players.queries import find_pair, find_player
from scoring.seats import SEATS

_match = PreparedRow(Match, by_id, related=("club", "round"))
_event = PreparedRow(Event, by_id, related=("club", "season"))
# Just enough of a match to tell who may read it, and whether it has changed.
glance_at = PreparedRow(
    Match,
    by_id,
    related=("club",),
    only=("club_id", "table_id", "status", "version", "ended_at", "club__public", "club__version"),
)
_names = Prepared(
    lambda: Player.objects.filter(pk__in=[Slot(seat, UUIDField) for seat in SEATS]).values_list("id", "name")
)


def find_match(caller: Caller, id: UUID) -> Match:
    """Without a check of access: `games.access` has those."""
    return existing(caller, _match(id=id))


def find_event(caller: Caller, id: UUID) -> Event:
    """The same, with its club and season."""
    return existing(caller, _event(id=id))


def scored_match(match: Match) -> ScoredMatch:
    hands = on_the_sheet(hand_rows(match.id))
    # Settled afresh, so that totals and hands agree even if a hand came in between the two reads.
    return ScoredMatch(match, hands, settle(match, (row.hand for row in hands)))


def scored_matches(matches: Sequence[Match]) -> list[ScoredMatch]:
    """`scored_match` for many, in one query; in none for a round that is just drawn."""
    begun = [match.id for match in matches if match.status != Status.SCHEDULED]
    hands = hands_of(begun)
    return [ScoredMatch(m, own := hands.get(m.id, []), settle(m, (row.hand for row in own))) for m in matches]


def names_at(matches: Iterable[Match]) -> dict[UUID, str]:
    """The names of all who sat in these matches, in one query."""
    ids = {id for match in matches for side in match.sides.values() for id in side}
    return dict(Player.objects.filter(pk__in=ids).values_list("id", "name"))


def names_in(match: Match) -> dict[UUID, str]:
    return dict(_names(a1=match.a1_id, b1=match.b1_id, a2=match.a2_id, b2=match.b2_id))


def sat_by(player_id: UUID) -> Q:
    return Q(a1=player_id) | Q(a2=player_id) | Q(b1=player_id) | Q(b2=player_id)


def filter_matches(
    matches: QuerySet[Match],
    *,
    player: UUID | None = None,
    pair: UUID | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    **equal: object,
) -> QuerySet[Match]:
    """Newest first. `equal` takes `table`, `season`, `event` and `status`."""
    if player:
        person = find_player(player)
        matches = matches.filter(sat_by(person.id if person else player))
    if pair:
        partners = find_pair(pair)
        pair = partners.id if partners else pair
        matches = matches.filter(Q(pair_a=pair) | Q(pair_b=pair))
    if since:
        matches = matches.filter(played_at__gte=since)
    if until:
        matches = matches.filter(played_at__lte=until)
    return matches.filter(**equal).select_related("round").order_by(*NEWEST_FIRST)


def last_match_at(table: Table) -> UUID | None:
    return (
        table.matches.filter(away=False)
        .exclude(began_at=None)
        .order_by("-began_at")
        .values_list("id", flat=True)
        .first()
    )


def tables_of(club: Club) -> QuerySet[Table]:
    """Each with the ids `offered`, the match that its card opens, and `last_match`, the last that began there."""
    here, tonight = Match.objects.filter(club=club, table=OuterRef("pk"), away=False), club.tonight
    begun = here.exclude(began_at=None).order_by("-began_at")
    due = here.scheduled().on_evening(club, tonight).order_by("played_at", "round__number", "created_at")
    # A result that is reopened goes before the empty match that followed it.
    in_play = begun.in_play().order_by(Least("hands_played", 1).desc(), "-began_at")
    # One left unfinished on an earlier evening does not stand in the way of tonight's.
    likeliest = in_play.filter(changed_at__gte=club.hours_of(tonight)[0]), due, in_play
    return club.tables.order_by("created_at", "id").annotate(
        offered=Coalesce(*(Subquery(matches.values("id")[:1]) for matches in likeliest)),
        last_match=Subquery(begun.values("id")[:1]),
    )


def offered_match(table: Table) -> UUID | None:
    """For a table from `tables_of`."""
    offered: UUID | None = vars(table)["offered"]
    return offered
