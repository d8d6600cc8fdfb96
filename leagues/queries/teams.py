"""Reading teams."""

from collections.abc import Sequence

from django.db.models import Prefetch, Q, QuerySet

from games.models import Event, Match, Round, Season
from leagues.models import Adjustment, Entrant, Team, TeamMember, TeamTie
from leagues.queries.ties import Tie, boards_of, by_tie, fixtures_in
from leagues.standings.results import By
from players.models import Club
from players.names import sort_key
from players.queries import pair_names, player_names


def with_members(teams: QuerySet[Team]) -> QuerySet[Team]:
    """`pairs`, `reserves` and `players` then cost no further query."""
    members = TeamMember.objects.select_related("pair__first", "pair__second", "player")
    return teams.prefetch_related(Prefetch("members", members))


def teams_of(club: Club) -> QuerySet[Team]:
    return with_members(club.teams.order_by("created_at", "id"))


def team_names(club: Club) -> dict[str, str]:
    teams = sorted(club.teams.values_list("id", "name"), key=lambda team: sort_key(team[1], club.language))
    return {str(id): name for id, name in teams}


def names_in(scope: Club | Season | Event) -> dict[By, dict[str, str]]:
    """What each kind of row is called, by id, in the club's alphabet."""
    club = scope if isinstance(scope, Club) else scope.club
    players, only = player_names(club), [] if isinstance(scope, Club) else [_pairs_in(scope)]
    return {"pairs": pair_names(club, players, *only), "players": players, "teams": team_names(club)}


def _pairs_in(scope: Season | Event) -> Q:
    """A club whose partners change has tens of thousands, and tonight's table must not wait for their names."""
    events = [scope] if isinstance(scope, Event) else scope.events.all()
    others = [model.objects.filter(event__in=events) for model in (Entrant, Adjustment)]
    pairs = [rows.values("pair") for rows in (*others, scope.adjustments)]
    side_a, side_b = (scope.matches.values(column).order_by() for column in ("pair_a", "pair_b"))
    return Q(pk__in=side_a.union(side_b, *pairs, all=True))


def ties_in(rounds: Sequence[Round]) -> list[TeamTie]:
    """Of rounds of one event. `state_of` then costs no further query."""
    ties = list(
        TeamTie.objects.filter(round__in=rounds)
        .select_related("round__event__club", "a", "b")
        .order_by("round__number", "place")
    )
    boards = by_tie(fixtures_in(Match.objects.filter(round__in=rounds)))
    for tie in ties:
        vars(tie)["state"] = boards_of(tie, boards[tie.round.number, tie.place])
    return ties


def state_of(tie: TeamTie) -> Tie:
    state: Tie = vars(tie).get("state") or boards_of(tie, list(fixtures_in(tie.matches)))
    return state
