"""What is on in a club: its season, tonight's events, and the matches in play, to come and just played."""

from datetime import date, datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from games.models import Event, Match, Round
from games.models.matches import BY_TABLE, NEWEST_FIRST, Matches
from games.queries import sat_by
from leagues.models import Bye, Entrant, Team, TeamTie
from leagues.queries.events import events_of
from leagues.queries.published import Published, read_published
from leagues.topics import STANDINGS
from players.models import Club, Pair, Player


def playing(club: Club) -> Matches:
    """One that was left unfinished on an earlier evening is not."""
    return club.matches.in_play().filter(changed_at__gte=club.hours_of(club.tonight)[0]).order_by(*BY_TABLE)


def fixtures(club: Club) -> Matches:
    """From tonight on, the soonest first."""
    return club.matches.to_come(club).order_by(
        F("due_on"), "played_at", "round__number", "created_at", *BY_TABLE
    )


def waiting(club: Club) -> Matches:
    """Those to be told that they wait for a table: not on paper for want of any, nor at a team's own venue."""
    at_venue = TeamTie.objects.filter(round=OuterRef("round"), place=OuterRef("tie")).exclude(a__venue="")
    return club.matches.waiting(club).filter(Exists(club.tables.filter(open=True)), ~Exists(at_venue))


def results(club: Club) -> Matches:
    return club.matches.counted().order_by(*NEWEST_FIRST)


def tonights_events(club: Club) -> QuerySet[Event]:
    """Those set for today, and any other with a match tonight, in the order in which they begin."""
    dated = club.matches.filter(played_at__range=club.hours_of(club.tonight))
    # A round that is drawn ahead bears the time of its draw.
    dated = dated.exclude(pk__in=club.matches.to_come(club).filter(Q(due_on__gt=club.tonight)).values("pk"))
    ids = {*dated.values_list("event", flat=True).distinct(), *playing(club).values_list("event", flat=True)}
    events = events_of(club).filter(Q(starts_on=club.tonight) | Q(pk__in=ids - {None}))
    return events.order_by(F("start_time").asc(nulls_last=True), "created_at", "id")


def standings(club: Club, by: str, scope: UUID | None = None) -> Published:
    return read_published(club.id, STANDINGS, by, scope) or Published(True, None, "")


def cat_holders(club: Club) -> list[dict[str, Any]]:
    return standings(club, "players").having("holds_cat", True).results


def played_by(who: Player | Pair) -> Q:
    return sat_by(who.id) if isinstance(who, Player) else Q(pair_a=who) | Q(pair_b=who)


def entries_of(who: Player | Pair | Team) -> QuerySet[Entrant]:
    """A player is entered alone, in a pair or in a team, and a pair by itself or in a team."""
    if isinstance(who, Team):
        return who.entries.all()
    if isinstance(who, Pair):
        return Entrant.objects.filter(Q(pair=who) | Q(team__in=teams_with(who)))
    return Entrant.objects.filter(Q(player=who) | Q(pair__in=pairs_with(who)) | Q(team__in=teams_with(who)))


def pairs_with(player: Player) -> QuerySet[Pair]:
    return Pair.objects.filter(Q(first=player) | Q(second=player), merged_into=None)


def teams_with(who: Player | Pair) -> QuerySet[Team]:
    if isinstance(who, Pair):
        return Team.objects.filter(members__pair=who)
    return Team.objects.filter(Q(members__player=who) | Q(members__pair__in=pairs_with(who)))


def events_for(who: Player | Pair | Team) -> QuerySet[Event]:
    """Those they are in, and those still open to all: a club night has no entrants until it begins."""
    entered = Q(pk__in=entries_of(who).filter(active=True).values("event"))
    empty = Q(starts_on__gte=who.club.tonight, boards=None) & ~Exists(
        Entrant.objects.filter(event=OuterRef("pk"))
    )
    return who.club.events.filter(entered if isinstance(who, Team) else entered | empty)


def start_of(event: Event) -> date:
    """A moment, if the notice gives the time."""
    time = event.start_time
    return datetime.combine(event.starts_on, time, event.club.zone) if time else event.starts_on


def time_set(match: Match) -> date:
    """A moment if one was set, and else the day."""
    club, event = match.club, match.event
    if (match.round and match.round.starts_at) or match.played_at != match.created_at:
        return match.played_at
    drawn_on = club.evening_of(match.played_at)
    return start_of(event) if event and event.starts_on > drawn_on else drawn_on


class Due(NamedTuple):
    """`bye` is a round to sit out before `match`."""

    match: Match | None
    bye: Round | None


def due_next(who: Player | Pair) -> Due:
    club, own = who.club, played_by(who)
    related = ("club", "table", "round", "event__club")
    begun = playing(club).filter(own, locked=False).select_related(*related)
    if match := begun.order_by("-changed_at").first():
        return Due(match, None)
    match = fixtures(club).filter(own).select_related(*related).first()
    still_on = Q(round__in=fixtures(club).values("round")) | Q(round__in=playing(club).values("round"))
    byes = Bye.objects.filter(still_on, entrant__in=entries_of(who).filter(active=True))
    rounds = [bye.round for bye in byes.select_related("round__event")]
    earlier = [round for round in rounds if match is None or _before(round, match)]
    return Due(match, min(earlier, key=lambda r: (r.starts_at or r.created_at, r.number), default=None))


def _before(round: Round, match: Match) -> bool:
    if match.round and match.event_id == round.event_id and not round.starts_at:
        return round.number < match.round.number
    return (round.starts_at or round.created_at) < match.played_at
