"""A bracket, as a whole knockout or as a play-off: who has come through, and who sits where they should not."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext

from common.refusals import Conflict
from games.models import Round, Status
from games.models.matches import SETTLED
from leagues.draws.draw import Place
from leagues.draws.groups import Contender, Cut, cut
from leagues.draws.knockout import Lines, following_ties, kept_apart, opening_ties, rounds_needed
from leagues.queries.drawn import Drawn
from leagues.queries.ties import Fixture, Tie, boards_of, series_of

# In the final's round.
THIRD_PLACE = 1


class Outcome(NamedTuple):
    """Of one place of a drawn round: a tie, a bye, or nobody."""

    lines: Lines
    decided: bool = True
    winner: str | None = None
    loser: str | None = None


class Bracket:
    """Its rounds are the event's of its `stage`. `opening` gives the first one's ties, while it is not drawn."""

    stage = Round.Stage.MAIN

    def __init__(self, event: Drawn, opening: Callable[[], list[Lines]]) -> None:
        self.of, self.opening = event, opening
        self.settings = event.event.playoff or {}

    @property
    def first(self) -> int:
        return next(
            (round.number for round in self.of.rounds if round.stage == self.stage), self.of.next_round
        )

    @property
    def drawn(self) -> bool:
        return self.of.rounds_drawn >= self.first

    @cached_property
    def size(self) -> int:
        """How many it began with, or would begin with now."""
        if not self.drawn:
            return min(len(self.of.active), self.settings.get("size") or len(self.of.active))
        ties = sum(number == self.first for number, _ in self.of.tied)
        return 2 * ties + sum(rest.round == self.first for rest in self.of.rests)

    @property
    def last(self) -> int:
        """The number of the final's round."""
        return self.first + rounds_needed(self.size) - 1

    def best_of(self, number: int, place: int) -> int:
        usual = int(self.settings.get("best_of", 1))
        return int(self.settings.get("final_best_of", usual)) if (number, place) == (self.last, 0) else usual

    def has_third_place(self, number: int) -> bool:
        return bool(self.settings.get("third_place")) and self.first < number == self.last

    def width(self, number: int) -> int:
        return 1 << max(0, self.last - number)

    @cached_property
    def ties(self) -> dict[tuple[int, int], Tie]:
        """By round and place."""
        teams = self.of.team_ties
        return {
            at: boards_of(teams[at], fixtures) if teams else series_of(fixtures, self.best_of(*at))
            for at, fixtures in self.of.tied.items()
            if at[0] >= self.first
        }

    @cached_property
    def _rests(self) -> dict[tuple[int, int], str]:
        return {(rest.round, rest.slot): rest.key for rest in self.of.rests}

    def outcome(self, number: int, place: int) -> Outcome:
        if tie := self.ties.get((number, place)):
            return Outcome(tie.keys, bool(tie.winner) or tie.both_forfeited, tie.winner, tie.loser)
        resting = self._rests.get((number, place))
        return Outcome((resting, None), winner=resting)

    def outcomes(self, number: int) -> list[Outcome]:
        """The match for third place is the last of its round."""
        return [
            self.outcome(number, place) for place in range(self.width(number) + self.has_third_place(number))
        ]

    @property
    def open_matches(self) -> list[Fixture]:
        found: list[Fixture] = []
        for at, tie in self.ties.items():
            if not self.outcome(*at).decided:
                unsettled = [fixture for fixture in tie.fixtures if fixture.status not in SETTLED]
                found += unsettled or [f for f in tie.fixtures if not f.won_by] or tie.fixtures[-1:]
        return found

    def present(self, keys: Iterable[str | None]) -> list[str | None]:
        return [key if key and key in self.of.field and self.of.field[key].active else None for key in keys]

    def next_lines(self) -> list[Lines]:
        """The ties of the next round. Those who have left do not go on."""
        if not self.drawn:
            return self.opening()
        number = self.of.next_round
        before = self.outcomes(number - 1)
        lines = following_ties(self.present(outcome.winner for outcome in before))
        losers = self.present(outcome.loser for outcome in before)
        return lines + following_ties(losers) if self.has_third_place(number) and all(losers) else lines

    def plan(self) -> list[Place]:
        return [Place.of(*lines) for lines in self.next_lines()]

    def _played_out(self) -> str | None:
        done, limit = self.of.rounds_drawn, self.of.event.round_limit
        if self.stage == Round.Stage.MAIN and limit and done >= limit:
            return gettext("All the rounds of this event have been drawn.")
        if self.drawn and (done >= self.last or not any(map(any, self.next_lines()))):
            return gettext("The knockout has been played out.")
        return None

    @property
    def finished(self) -> bool:
        return self.drawn and not self.conflicts and bool(self._played_out())

    def obstacle(self) -> Conflict | None:
        if self.conflicts:
            message = gettext(
                "A result has changed since the bracket went on. Have the match replayed, or let it stand."
            )
            return Conflict("bracket_conflict", message)
        if reason := self._played_out():
            return Conflict("event_over", reason)
        if self.size < 2:
            return Conflict("event_over", gettext("A round needs at least two pairs."))
        return None

    @cached_property
    def conflicts(self) -> dict[tuple[int, int], Lines]:
        """By round and place, who should be where others are. Only for the earliest round that has any."""
        for number in range(self.first, self.of.rounds_drawn + 1):
            if mended := self._opening_mended() if number == self.first else self._mended(number):
                return {(number, place): lines for place, lines in mended.items()}
        return {}

    def _opening_mended(self) -> dict[int, Lines]:
        return {}

    def _stands(self, key: str, number: int) -> bool:
        return key in self.of.field and number in self.of.field[key].stands_in

    def _mended(self, number: int) -> dict[int, Lines]:
        before, seated = self.outcomes(number - 1), self.outcomes(number)
        places = dict(enumerate(seated[: self.width(number)]))
        mended = self._replace(number, before, [outcome.winner for outcome in before], places)
        if self.has_third_place(number) and (number, THIRD_PLACE) in self.ties:
            third = {THIRD_PLACE: seated[THIRD_PLACE]}
            mended |= self._replace(number, before, [outcome.loser for outcome in before], third)
        return mended

    def _replace(
        self, number: int, before: list[Outcome], due: list[str | None], places: Mapping[int, Outcome]
    ) -> dict[int, Lines]:
        """`due` is whom each place `before` sends to these `places`. An organiser may have swapped them about."""
        seated = {key for outcome in places.values() for key in outcome.lines}
        pending = {key for outcome in before if not outcome.decided for key in outcome.lines}
        missing = {
            source: key
            for source, key in enumerate(self.present(due))
            if key and key not in seated and not self._stands(key, number)
        }
        came_from = {key: source for source, outcome in enumerate(before) for key in outcome.lines}
        lines = {place: list(outcome.lines) for place, outcome in places.items()}
        for place, pair in lines.items():
            for side, key in enumerate(pair):
                if key and key not in due and key not in pending and not self._stands(key, number):
                    source = came_from.get(key, 2 * (place - min(places)) + side)
                    if key in came_from or before[source].decided:
                        pair[side] = missing.pop(source, None)
        for source, key in missing.items():
            for pair in (lines[min(places) + source // 2], *lines.values()):
                if None in pair:
                    pair[pair.index(None)] = key
                    break
        return {place: (a, b) for place, (a, b) in lines.items() if {a, b} != set(places[place].lines)}

    def free_to_mend(self) -> dict[tuple[int, int], Lines]:
        """The conflicts in which nothing has begun. The final and the match for third place go together."""
        begun = {at for at in self.conflicts if at in self.ties and self.ties[at].begun}
        return {
            (number, place): lines
            for (number, place), lines in self.conflicts.items()
            if number > self.first and (number, place) not in begun and not (begun and number == self.last)
        }

    def due_to_go_on(self) -> list[tuple[int, int]]:
        """The series whose last match has been won without deciding them."""
        return [
            at
            for at, tie in self.ties.items()
            if not tie.decided
            and not tie.id
            and at not in self.conflicts
            and sum(tie.wins) == len(tie.fixtures)
        ]

    def surplus(self) -> list[Fixture]:
        """Matches not begun that a correction has made needless."""
        surplus = (fixture for tie in self.ties.values() for fixture in tie.surplus)
        return [fixture for fixture in surplus if fixture.status == Status.SCHEDULED]

    def reached(self) -> dict[str, int]:
        """How far each has come: more is further. From a round that is in conflict on, nobody has won."""
        reached: dict[str, int] = {}
        for number in range(self.first, self.of.rounds_drawn + 1):
            for place, outcome in enumerate(self.outcomes(number)):
                level = 4 * (number - self.first + 1)
                if place == THIRD_PLACE and self.has_third_place(number):
                    level -= 3
                for key in filter(None, self.conflicts.get((number, place), outcome.lines)):
                    won = key == outcome.winner and (number, place) not in self.conflicts
                    reached[key] = level + (2 if won else 0)
            if any(at[0] == number for at in self.conflicts):
                break
        return reached


class PlayOff(Bracket):
    """For the best of a main stage."""

    stage = Round.Stage.PLAYOFF

    def __init__(self, event: Drawn, contenders: Callable[[], list[Contender]]) -> None:
        super().__init__(event, self._opening)
        self._contenders = contenders

    @cached_property
    def cut(self) -> Cut:
        """Those who have left are passed over, unless they left after the play-off was drawn."""
        seated = self._seated()
        contenders = [
            each for each in self._contenders() if each.key in seated or self.of.field[each.key].active
        ]
        return cut(sorted(contenders, key=lambda each: each.key not in seated), self.size)

    def _seated(self) -> set[str]:
        outcomes = self.outcomes(self.first) if self.drawn else []
        return {key for outcome in outcomes for key in outcome.lines if key}

    def _opening(self) -> list[Lines]:
        if not self.of.event.groups:
            return opening_ties(self.cut.through)
        return kept_apart(self.cut.through, {key: entrant.group for key, entrant in self.of.field.items()})

    def obstacle(self) -> Conflict | None:
        if not self.drawn and self.cut.level:
            names = ", ".join(self.of.entrants[key].name for key in self.cut.level)
            message = gettext(
                "These are level for the last places in the play-off: %(names)s. Settle their order first."
            )
            return Conflict("tie_at_cut", message % {"names": names})
        return super().obstacle()

    def _opening_mended(self) -> dict[int, Lines]:
        seated, through = self._seated(), self.cut.through
        out = [key for key in sorted(seated) if key not in through and not self._stands(key, self.first)]
        passed_over = [key for key in through if key not in seated and not self._stands(key, self.first)]
        right: dict[str | None, str] = dict(zip(out, passed_over, strict=False))
        lines = {place: outcome.lines for place, outcome in enumerate(self.outcomes(self.first))}
        return {
            place: (right.get(a, a), right.get(b, b))
            for place, (a, b) in lines.items()
            if a in right or b in right
        }
