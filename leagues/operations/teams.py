"""Teams, and what their captains and the organiser do to a tie."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db.models import F
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid, rules_apply
from common.retries import create_once
from games.access import existing, require_not_closed
from games.callers import Caller
from games.history import who_sits
from games.models import Status
from games.operations.changing import HeldMatch
from games.operations.seats import credit_pairs, mark_stand_ins, seat
from leagues.captains import require_captain
from leagues.formats.base import entered_twice, progress_of
from leagues.models import Team, TeamMember, TeamTie
from leagues.operations.brackets import follow_through
from leagues.operations.entrants import pair_or_player
from leagues.operations.event_settings import MAX_PLACE
from leagues.operations.holding import holding_round, organising
from leagues.queries.events import entrants_of
from leagues.queries.teams import teams_of
from players.abilities import Ability
from players.changes import Type, holding_club, record
from players.models import Club
from players.names import clean_name, clean_text
from players.operations.clubs import record_club, remove_unused
from players.queries import players_named
from scoring.seats import SIDES, Side, other

MAX_MEMBERS = 50


def add_team(caller: Caller, club: Club, *, id: UUID | None = None, **given: Any) -> tuple[Team, bool]:
    """Takes `name`, `pairs` in board order, `reserves` and `venue`."""

    def create(id: UUID, fingerprint: str) -> Team:
        return _save(caller, Team(id=id, fingerprint=fingerprint, club=club), given)

    with organising(caller, club):
        return create_once(Team, id, (club.id, given), create)


def change_team(caller: Caller, team: Team, **changes: Any) -> Team:
    """Ties already drawn keep their players: a captain names those."""
    with organising(caller, team.club) as club:
        return _save(caller, existing(caller, teams_of(club).filter(pk=team.pk).first()), changes)


def _save(caller: Caller, team: Team, changes: Mapping[str, Any]) -> Team:
    club = team.club
    pairs, reserves = ([], []) if team._state.adding else (team.pairs, team.reserves)
    before = None if team._state.adding else (team.name, team.venue, pairs, reserves)
    team.name = clean_name(changes.get("name", team.name))
    team.venue = clean_text(changes.get("venue", team.venue), "venue", MAX_PLACE)
    if "pairs" in changes:
        pairs = [_member(club, "pairs", n, id, None) for n, id in enumerate(changes["pairs"])]
    if "reserves" in changes:
        reserves = [_member(club, "reserves", n, None, id) for n, id in enumerate(changes["reserves"])]
    if not pairs:
        raise Invalid("min_length", gettext("A team needs at least one pair."), "pairs")
    seated = [player for pair in pairs for player in pair.players]
    for attr, players in (("pairs", seated), ("reserves", seated + reserves)):
        if len(set(players)) < len(players):
            raise Invalid("player_twice", gettext("A player can take only one place."), attr)
    if before == (team.name, team.venue, pairs, reserves):
        return team
    team.save()
    TeamMember.objects.filter(team=team).delete()
    members = [TeamMember(team=team, pair=pair, order=n) for n, pair in enumerate(pairs)]
    members += [TeamMember(team=team, player=each, order=n) for n, each in enumerate(reserves, len(pairs))]
    TeamMember.objects.bulk_create(members)
    for entry in team.entries.filter(active=True, event__closed=False).select_related("event"):
        entrants = entrants_of(entry.event).filter(active=True)
        if not progress_of(entry.event).over and (
            refusal := entered_twice(each.player_ids for each in entrants)
        ):
            raise Conflict(refusal.code, refusal.detail, "pairs")
    record_club(caller, club, results=bool(before and before[0] != team.name))
    return teams_of(club).get(pk=team.pk)


def _member(club: Club, attr: str, index: int, pair: UUID | None, player: UUID | None) -> Any:
    try:
        return pair_or_player(club, pair, player)["pair" if pair else "player"]
    except Invalid as refusal:
        raise Invalid(refusal.code, refusal.detail, f"{attr}.{index}") from None


def remove_team(caller: Caller, team: Team) -> None:
    with organising(caller, team.club) as club:
        TeamMember.objects.filter(team=team).delete()
        why_not = gettext("This team has been entered in an event, so it cannot be removed.")
        remove_unused(caller, club, club.teams.filter(pk=team.pk), why_not)


def name_players(caller: Caller, tie: TeamTie, side: Side, boards: Sequence[Sequence[UUID]]) -> None:
    """Who plays for one side at each board, in order. A board that has a result or is locked stays as it is."""
    with holding_club(tie.club.id) as club:
        tie = existing(caller, TeamTie.objects.filter(pk=tie.pk).first())
        require_captain(caller, tie, side)
        require_not_closed(tie.round.event)
        matches = list(tie.matches.held())
        if len(boards) != len(matches) or any(len(board) not in (1, 2) for board in boards):
            message = gettext("Name one or two players for each of the %(count)d boards.")
            raise Invalid("invalid", message % {"count": len(matches)}, "boards")
        named = players_named(
            club, {f"boards.{n}.{k}": id for n, board in enumerate(boards) for k, id in enumerate(board)}
        )
        opponents = {player for match in matches for player in match.sides[other(side)]}
        own = {player for match in matches for player in match.sides[side]}
        own |= {player.id for player in getattr(tie, side).players}
        for attr, player in named.items():
            if player.id in opponents or not (player.id in own or caller.may(Ability.KEEP_BOOKS, club)):
                message = gettext("%(name)s does not play for this team.")
                raise Invalid("not_in_team", message % {"name": player.name}, attr)
        reserves = {player.id for each in (tie.a, tie.b) for player in each.reserves}
        for n, match in enumerate(matches):
            players = [named[f"boards.{n}.{k}"].id for k in range(len(boards[n]))]
            if players != match.sides[side]:
                _seat(HeldMatch(caller, match), side, players, reserves)


def _seat(held: HeldMatch, side: Side, players: list[UUID], reserves: set[UUID]) -> None:
    match, before = held.match, who_sits(held.match)
    held.require_unlocked()
    if not (match.undecided or held.may(Ability.KEEP_BOOKS)):
        message = gettext("This board has a result. Only the organiser can change its players.")
        raise Conflict("match_over", message, "boards")
    seat(match, match.sides | {side: players})
    mark_stand_ins(match, reserves)
    credit_pairs(match)
    if match.status == Status.SCHEDULED and match.dealer not in match.seating.seats:
        match.dealer = "a1"
    with rules_apply():
        held.correct("mended", before, who_sits(match))


def award_tie(caller: Caller, tie: TeamTie, side: Side | None) -> None:
    """It counts while the boards are level. None takes it back."""
    with holding_round(caller, tie.round) as round:
        if TeamTie.objects.filter(pk=tie.pk).exclude(awarded=side or "").update(awarded=side or ""):
            record(caller, Type.ROUND_CHANGED, round.subject)
            follow_through(caller, round.event)


def replace_tie_keys(caller: Caller, tie: TeamTie, side: Side | None = None) -> None:
    """Without a `side`, both."""
    with organising(caller, tie.club):
        counters = [f"key_counter_{each}" for each in SIDES if side in (None, each)]
        TeamTie.objects.filter(pk=tie.pk).update(**{counter: F(counter) + 1 for counter in counters})
        record(caller, Type.ROUND_CHANGED, tie.round.subject, results=False)
