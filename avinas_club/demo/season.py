"""A made-up season in every format, with tonight's event in its third round."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any
from uuid import UUID, uuid5

from django.utils import timezone

from avinas_club.demo.play import PER_HAND, Hall, Played, write_down
from games.callers import system
from games.models import Event, Match
from games.operations.confirmation import dispute
from games.operations.endings import rule
from leagues.operations.adjustments import adjust
from leagues.operations.brackets import follow_through
from leagues.operations.drawing import draw_fixtures, draw_round
from leagues.operations.entrants import change_entrant, enter, enter_leaders, set_attendance
from leagues.operations.events import add_event, change_event
from leagues.operations.seasons import add_season
from leagues.operations.teams import add_team
from players.changes import SYSTEM, Subject, Type, record
from players.models import Club
from scoring.seats import Side, other

CALLER = system("demo")
ROUNDS = 3
HAND_LIMIT = 20
SHORT_HAND_LIMIT = 8
BOARDS = 3
VILLAGES = ["Ąžuolynė", "Beržai", "Liepalotas", "Šilagalis"]
PER_ROUND = timedelta(minutes=55)


class DemoSeason:
    def __init__(self, club: Club, hall: Hall, players: Sequence[UUID], pairs: Sequence[UUID]) -> None:
        self.club, self.hall, self.players, self.pairs = club, hall, players, pairs
        self.now = timezone.now().replace(second=0, microsecond=0)
        first, last = self.evening(7 * 7).date(), self.evening(-5 * 7).date()
        self.season = add_season(CALLER, club, "Club season", first, last)[0]

    def evening(self, days_ago: int) -> datetime:
        day = self.now.astimezone(self.club.zone).date() - timedelta(days=days_ago)
        return datetime.combine(day, time(18), self.club.zone)

    def play(self) -> None:
        chance = self.hall.chance
        self.night("Opening night", "swiss", self.evening(42), self.pairs[:10])
        self.night("Small mixer", "mixer", self.evening(35), chance.sample(self.players, 14))
        self.night("Pairs night", "swiss", self.evening(28), chance.sample(self.pairs, 9))
        self.night("Open mixer", "mixer", self.evening(21), self.players[:23])
        self.cup(self.evening(7))
        self.open(self.evening(12) - timedelta(hours=8))
        self.teams(self.evening(9))
        self.league(self.evening(17))
        adjust(CALLER, self.season, 1, "Set out the hall all season", pair=self.pairs[3])
        self.tonight()
        record(SYSTEM, Type.RECORDS_CHANGED, Subject(self.club.id))

    def event(self, name: str, format: str, starts_at: datetime, **settings: Any) -> Event:
        day = starts_at.astimezone(self.club.zone).date()
        return add_event(CALLER, self.club, name, format, season=self.season.id, starts_on=day, **settings)[0]

    def timed_event(
        self, name: str, format: str, starts_at: datetime, present: Sequence[UUID], rounds: int
    ) -> Event:
        event = self.event(name, format, starts_at, round_limit=rounds, rules={"hand_limit": HAND_LIMIT})
        set_attendance(CALLER, event, present)
        return event

    def draw(self, event: Event, number: int, starts_at: datetime) -> list[Match]:
        return draw_round(CALLER, event, number, starts_at, seed=f"{event.name} {number}")[0].matches

    def finish(self, match: Match, played: Played | None = None, *, cards: bool = False) -> None:
        played = played or self.hall.deal(match)
        write_down(match, played, match.played_at + PER_HAND * len(played), cards=cards)

    def play_rounds(
        self, event: Event, count: int, starts_at: datetime, each: timedelta = PER_ROUND, cards: bool = False
    ) -> None:
        for done in range(count):
            for match in self.draw(event, done + 1, starts_at + each * done):
                self.finish(match, cards=cards)

    def home_fixtures(self, event: Event, starts_at: datetime) -> list[Match]:
        """Draws them all, a week apart, and gives those that are past."""
        self.draw(event, 1, starts_at)
        draw_fixtures(CALLER, event, starts_at + timedelta(days=7))
        # Played at home, each by its own link.
        event.matches.update(table=None)
        return list(event.matches.filter(played_at__lt=self.now).order_by("played_at", "slot"))

    def night(self, name: str, format: str, starts_at: datetime, present: Sequence[UUID]) -> None:
        event = self.timed_event(name, format, starts_at, present, ROUNDS)
        self.play_rounds(event, ROUNDS, starts_at)
        change_event(CALLER, event, closed=True)

    def cup(self, starts_at: datetime) -> None:
        event = self.event("Club cup", "knockout", starts_at)
        enter_leaders(CALLER, event, 6)
        self.play_rounds(event, ROUNDS, starts_at, 2 * PER_ROUND, cards=True)
        change_event(CALLER, event, closed=True)

    def league(self, starts_at: datetime) -> None:
        event = self.event("Home league", "round_robin", starts_at)
        set_attendance(CALLER, event, self.pairs[:6])
        forfeited, *played = self.home_fixtures(event, starts_at)
        for match in played:
            self.finish(match)
        rule(CALLER, forfeited.id, "forfeit", "b", "Could not come")

    def open(self, starts_at: datetime) -> None:
        playoff = {"size": 4, "third_place": True, "final_best_of": 3}
        notice = {"place": "The village hall", "description": "Two groups, then a play-off. Soup at one."}
        rules = {"hand_limit": SHORT_HAND_LIMIT}
        event = self.event(
            "Village open", "round_robin", starts_at, groups=2, playoff=playoff, rules=rules, **notice
        )
        for place, pair in enumerate(self.pairs[4:], 1):
            # Settled beforehand, should any be level across the cut.
            change_entrant(CALLER, enter(CALLER, event, pair=pair)[0], decider=place)
        for done in range(ROUNDS + 2):
            self.draw(event, done + 1, starts_at + PER_ROUND * done)
            # A series gains its next match when the last one ends.
            while match := event.matches.scheduled().order_by("slot").first():
                self.finish(match, self.hall.deal_until(match, "rams"))
                if done >= ROUNDS:
                    follow_through(CALLER, event)
        change_event(CALLER, event, closed=True)

    def teams(self, starts_at: datetime) -> None:
        rules = {"hand_limit": SHORT_HAND_LIMIT}
        event = self.event("League of villages", "round_robin", starts_at, boards=BOARDS, rules=rules)
        for number, name in enumerate(VILLAGES):
            squad = {"pairs": self.pairs[number :: len(VILLAGES)], "venue": f"{name}, the old school"}
            team = add_team(CALLER, self.club, name=name, id=uuid5(self.pairs[0], name), **squad)[0]
            enter(CALLER, event, team=team.id)
        for match in self.home_fixtures(event, starts_at):
            self.finish(match)

    def tonight(self) -> None:
        starts_at = self.now - 3 * PER_ROUND
        event = self.timed_event("Club night", "swiss", starts_at, self.pairs[:11], ROUNDS + 1)
        self.play_rounds(event, 2, starts_at, cards=True)
        *playing, disputed, finished = self.draw(event, 3, starts_at + 2 * PER_ROUND)
        for place, match in enumerate(playing):
            played = self.hall.deal(match)
            so_far = played[: len(played) * (place + 2) // 5]
            write_down(match, so_far, self.now - timedelta(minutes=place * 3), cards=True)
        for match, reason in ((disputed, "rams"), (finished, "cat")):
            write_down(match, self.hall.deal_until(match, reason), self.now - PER_HAND, cards=True)
        winner: Side = "a" if disputed.winner == "a" else "b"
        dispute(CALLER, disputed.id, other(winner), winner, "We think that hand 4 was ours.")
