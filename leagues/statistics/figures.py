"""What a player or a pair has done, added up match by match in the order played."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated

from leagues.statistics.played import Declared, Played, SideView


@dataclass(slots=True)
class Score:
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0

    def count(self, lead: int) -> None:
        self.played += 1
        if lead > 0:
            self.won += 1
        elif lead:
            self.lost += 1
        else:
            self.drawn += 1


@dataclass(slots=True)
class CareerTotals(Score):
    winning_run: int = 0
    longest_winning_run: int = 0
    cats_given: int = 0
    cats_taken: int = 0
    declared: Annotated[int, "By a player: only hands entered with that seat, or alone."] = 0
    declared_won: int = 0
    side_declared: Annotated[int, "By either partner, or entered with only the side."] = 0
    side_declared_won: int = 0
    defended: int = 0
    defended_won: int = 0
    knocks_made: Annotated[int, "By either partner."] = 0
    knocks_lost: int = 0
    rams_given: Annotated[int, "Left standing on beaten opponents."] = 0
    rams_taken: Annotated[int, "Left standing at the end of lost matches."] = 0
    rams_written_for: Annotated[int, "Won in hands, before striking out."] = 0
    rams_written_against: int = 0

    def add(self, side: SideView, own: Declared) -> None:
        self.count(side.lead)
        if side.lead > 0:
            self.winning_run += 1
            self.longest_winning_run = max(self.longest_winning_run, self.winning_run)
            self.cats_given += side.cat
            self.rams_given += side.losers_rams
        else:
            self.winning_run = 0
            self.cats_taken += side.cat
            self.rams_taken += side.losers_rams
        declaring, defending = side.declaring, side.defending
        self.declared += own.declared
        self.declared_won += own.won
        self.side_declared += declaring.declared
        self.side_declared_won += declaring.won
        self.defended += defending.declared
        self.defended_won += defending.declared - defending.won
        self.knocks_made += declaring.knocks
        self.knocks_lost += declaring.knocks_lost
        self.rams_written_for += side.rams_written_for
        self.rams_written_against += side.rams_written_against


@dataclass
class Career:
    """Partners and opponents are keyed by players' ids. The partner None stands for playing alone."""

    figures: CareerTotals = field(default_factory=CareerTotals)
    nights: dict[date, Score] = field(default_factory=lambda: defaultdict(Score))
    partners: dict[str | None, Score] = field(default_factory=lambda: defaultdict(Score))
    opponents: dict[str, Score] = field(default_factory=lambda: defaultdict(Score))


def career_of(players: set[str], matches: Iterable[Played]) -> Career:
    """Of one player, or of two in the matches where they sat together."""
    career = Career()
    for side in (side for match in matches for side in match.views() if players.issubset(side.players)):
        if len(players) == 1:
            career.figures.add(side, side.by_player[side.players[0] not in players])
            career.partners[next((id for id in side.players if id not in players), None)].count(side.lead)
        else:
            career.figures.add(side, side.declaring)
        career.nights[side.day].count(side.lead)
        for opponent in side.opponents:
            career.opponents[opponent].count(side.lead)
    return career
