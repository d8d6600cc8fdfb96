"""What teams have done: their ties, a league's cross-table, and each pair's record by board."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from games.models import Event, Round, Status
from leagues.models import Team, TeamTie
from leagues.queries.teams import state_of, ties_in


class BoardRecord(NamedTuple):
    """Of those who sat together for a team at one board, which is numbered from 1."""

    board: int
    players: tuple[str, ...]
    won: int
    drawn: int
    lost: int


def ties_of(team: Team, event: Event) -> list[TeamTie]:
    return [tie for tie in ties_in(list(event.rounds.all())) if team.id in (tie.a_id, tie.b_id)]


def events_of_team(team: Team) -> list[Event]:
    """The latest first."""
    return list(team.club.events.filter(entrants__team=team).order_by("-starts_on", "-created_at"))


def board_records(team: Team, ties: Iterable[TeamTie]) -> list[BoardRecord]:
    """By board; at each, those who have played most come first."""
    tallies: dict[tuple[int, tuple[str, ...]], Counter[str]] = defaultdict(Counter)
    for tie in ties:
        own = int(tie.b_id == team.id)
        for board, fixture in enumerate(state_of(tie).fixtures, 1):
            if fixture.status == Status.FINISHED:
                level = not fixture.winner and not fixture.both_forfeited
                result = "won" if fixture.winner == "ab"[own] else "drawn" if level else "lost"
                tallies[board, tuple(sorted(fixture.sides[own]))][result] += 1
    in_order = sorted(tallies, key=lambda at: (at[0], -tallies[at].total()))
    return [
        BoardRecord(*at, *(tallies[at][result] for result in ("won", "drawn", "lost"))) for at in in_order
    ]


def cross_table(event: Event) -> dict[tuple[str, str], list[TeamTie]]:
    """The ties of the main stage, by the ids of the team at home and of its visitor."""
    found = defaultdict(list)
    for tie in ties_in(list(event.rounds.filter(stage=Round.Stage.MAIN))):
        found[state_of(tie).keys].append(tie)
    return dict(found)
