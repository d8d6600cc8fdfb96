"""A team's page, and a league's cross-table."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.live import Context, live_club_page
from avinas_club.pages.pair_titles import in_words
from avinas_club.pages.public.ranking import Ranking
from avinas_club.pages.rounds import group_name
from games.models import Event
from leagues.models import Team, TeamTie
from leagues.queries.team_records import board_records, cross_table, events_of_team, ties_of
from leagues.queries.teams import state_of, teams_of
from leagues.queries.ties import Tie
from players.models import Player


@dataclass
class ShownTie:
    tie: TeamTie
    starts_at: datetime | None = None

    @property
    def state(self) -> Tie:
        return state_of(self.tie)

    @property
    def score(self) -> str:
        """Empty until it has begun."""
        return "{}:{}".format(*self.state.wins) if self.state.begun or self.state.decided else ""


@live_club_page("public/team.html")
def team_page(request: ClubRequest, id: UUID) -> Context:
    team = get_object_or_404(teams_of(request.club), pk=id)
    events = events_of_team(team)
    asked = request.GET.get("event")
    # Next season's division is made long before this one's last tie.
    drawn_first = sorted(events, key=lambda each: (str(each.id) != asked, not each.rounds.exists()))
    event = drawn_first[0] if events else None
    return {"team": team, "events": events, "event": event, **(_in_event(team, event) if event else {})}


def _in_event(team: Team, event: Event) -> Context:
    ties = ties_of(team, event)
    records = board_records(team, ties)
    seated = Player.objects.filter(pk__in={id for record in records for id in record.players})
    names = {str(player.id): player.name for player in seated}
    # A tie that was moved is at the time of its first board.
    boards = event.matches.filter(replayed=False).order_by("-played_at")
    times = {(round, place): at for round, place, at in boards.values_list("round", "tie", "played_at")}
    return {
        "row": next(
            (row for row in Ranking(team.club, event, "teams").rows() if row["id"] == str(team.id)), None
        ),
        "ties": [ShownTie(tie, times.get((tie.round_id, tie.place), tie.round.starts_at)) for tie in ties],
        "records": [(record, in_words(sorted(names[id] for id in record.players))) for record in records],
    }


def cross_tables(event: Event) -> list[dict[str, Any]]:
    """One for each group, in the order of the table. A row is at home to the columns."""
    ties = cross_table(event) if event.boards and event.traits.draws_ahead else {}
    groups: dict[str, list[dict[str, Any]]] = {}
    for row in Ranking(event.club, event, "teams").published.results if ties else ():
        groups.setdefault(row.get("group") or "", []).append(row)

    def cell(home: str, away: str) -> list[ShownTie] | None:
        return None if home == away else [ShownTie(tie) for tie in ties.get((home, away), ())]

    return [
        {
            "name": group and group_name(group),
            "rows": [(row, [cell(row["id"], other["id"]) for other in rows]) for row in rows],
        }
        for group, rows in groups.items()
    ]
