"""What every format has: an event's progress, its table and its places."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, cast

from django.utils.translation import gettext, ngettext

from common.refusals import Conflict
from games.models import Event, Round
from games.models.matches import SETTLED
from games.models.seasons import FORMATS
from leagues.draws.draw import Place
from leagues.draws.groups import Contender
from leagues.formats.bracket import Bracket, PlayOff
from leagues.models import Entrant
from leagues.queries.drawn import Drawn
from leagues.queries.standings import Facts, Scope, facts_of
from leagues.queries.ties import Fixture, Tie, boards_of
from leagues.standings.results import By
from leagues.standings.table import Row
from players.models import Player
from players.names import sort_key

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Format(Drawn):
    """One event, as far as it has got. `progress_of` chooses the class."""

    name: ClassVar[str]
    title: ClassVar["StrOrPromise"]
    description: ClassVar["StrOrPromise"]
    # Where it comes among those offered.
    order: ClassVar[int]
    # The event's fields that mean something in this format, besides those that all have.
    settings: ClassVar[tuple[str, ...]] = ("round_limit", "boards")
    of_pairs: ClassVar[bool] = True
    bye_earns: ClassVar[bool] = True
    # Few of those who are level will have met, so head to head is no tie-break by default.
    few_meet: ClassVar[bool] = False
    # Its rounds do not follow from results, so they may be drawn before the last is played.
    draws_ahead: ClassVar[bool] = False
    # The bracket is the whole event, and no play-off after it.
    whole_bracket: ClassVar[bool] = False
    # The organiser gives the pairings.
    by_hand: ClassVar[bool] = False

    # An event's `traits` is the class itself, which a template would otherwise try to call.
    do_not_call_in_templates = True

    def __init_subclass__(cls) -> None:
        FORMATS[cls.name] = cast(Any, cls)

    @classmethod
    def check(cls, event: Event) -> None:
        """Refuses settings that cannot work together in this format."""

    def plan(self, seed: str, pairings: Sequence[tuple[str, str]]) -> list[Place]:
        """The next round of the main stage, place by place. Stores nothing."""
        raise NotImplementedError

    def meetings_left(self) -> int:
        """How many are still to be drawn. Asked only of a format that `draws_ahead`."""
        raise NotImplementedError

    def played_out(self) -> str | None:
        """Why the main stage has no further round, if it has none whatever its limit."""
        return None

    def too_few(self) -> str | None:
        if len(self.active) >= 2:
            return None
        if self.event.boards:
            return gettext("A round needs at least two teams.")
        return gettext("A round needs at least two pairs.")

    def bye_is_scored(self, byes_so_far: int) -> bool:
        return True

    def new_groups(self) -> dict[str, str]:
        """The group that the next draw gives each entrant who has none."""
        return {}

    @cached_property
    def bracket(self) -> Bracket | None:
        return PlayOff(self, self.contenders) if self.event.playoff else None

    @property
    def next_bracket(self) -> Bracket | None:
        """The bracket, if the next round belongs to it."""
        bracket = self.bracket
        return bracket if bracket and (bracket.drawn or (self.rounds and self._main_stage_over())) else None

    @property
    def takes_latecomers(self) -> bool:
        return not (self.bracket and self.bracket.drawn)

    def in_bracket(self, round: Round | int) -> bool:
        number = round if isinstance(round, int) else round.number
        return bool(self.bracket and self.bracket.drawn and number >= self.bracket.first)

    def tie_at(self, number: int, place: int) -> Tie:
        if self.bracket and self.in_bracket(number):
            return self.bracket.ties[number, place]
        return boards_of(self.team_ties[number, place], self.tied[number, place])

    @cached_property
    def open_matches(self) -> list[Fixture]:
        """Those that still need a result, a confirmation or, in a bracket, a ruling."""
        main = [f for f in self.fixtures if f.status not in SETTLED and not self.in_bracket(f.round)]
        return main + (self.bracket.open_matches if self.bracket else [])

    @property
    def finished(self) -> bool:
        """Played to its end."""
        if not self.rounds or self.open_matches:
            return False
        return self.bracket.finished if self.bracket else bool(self._main_stage_over())

    @property
    def over(self) -> bool:
        return self.event.closed or self.finished

    def obstacle(self) -> Conflict | None:
        """Why the next round cannot be drawn now. Its `detail` is fit to show."""
        event, bracket = self.event, self.next_bracket
        if event.season and event.season.closed:
            return Conflict("season_closed", gettext("This season is closed."))
        if event.closed:
            return Conflict("event_over", gettext("This event is closed."))
        if (bracket or not self.draws_ahead) and self.open_matches:
            return Conflict("round_open", _still_open(event, self.open_matches))
        if bracket:
            if refusal := bracket.obstacle():
                return refusal
        elif reason := self._main_stage_over() or self.too_few():
            return Conflict("event_over", reason)
        # A merge of two records while the event was closed can leave one player in two pairs.
        return entered_twice(self.field[key].players for key in self.active)

    def _main_stage_over(self) -> str | None:
        if self.event.round_limit and self.rounds_drawn >= self.event.round_limit:
            return gettext("All the rounds of this event have been drawn.")
        return self.played_out()

    @property
    def by(self) -> By:
        """The table that its entrants are in."""
        return cast(By, f"{self.event.entered_by}s")

    @cached_property
    def facts(self) -> Facts:
        return facts_of(self.event)

    def reached(self) -> Mapping[str, int]:
        """What the event's own table goes by before points."""
        return {}

    def table(self, by: By | None = None, names: Mapping[str, str] | None = None) -> list[Row]:
        """Those who are in have a row before they have played. A row's entrant may be its player's pair."""
        by, field = by or self.by, self.field
        of_members = bool(self.event.boards) and by != self.by
        if of_members:
            entrant_of = self._teams_of_members(by)
        elif by == "players":
            # Someone who has changed partners goes with the pair that is still in.
            in_order = sorted(field, key=lambda key: field[key].active)
            entrant_of = {str(player): key for key in in_order for player in field[key].players}
        else:
            entrant_of = {key: key for key in field} if by == self.by else {}
        reached, left = self.reached(), {row for row, key in entrant_of.items() if not field[key].active}
        rows = self.facts.table(
            by,
            names or {},
            [] if of_members else [row for row in entrant_of if row not in left],
            groups={row: field[key].group for row, key in entrant_of.items()} if self.event.groups else None,
            reached={row: reached.get(key, 0) for row, key in entrant_of.items()},
        )
        return [row | {"left": row["id"] in left} for row in rows]

    def _teams_of_members(self, by: By) -> dict[str, str]:
        found: dict[str, str] = {}
        for fixture in self.fixtures:
            for team, pair, side in zip(self.keys_in(fixture), fixture.pairs, fixture.sides, strict=True):
                found |= dict.fromkeys(side if by == "players" else [pair], team)
        return {member: team for member, team in found.items() if team in self.field}

    def contenders(self) -> list[Contender]:
        """Every entrant who has a row in the main stage's table."""
        return [
            Contender(
                row["id"],
                row.get("group") or "",
                row["rank"],
                Fraction(row["points"], row["played"] or 1) if self.event.groups else Fraction(),
                self.field[row["id"]].decider,
            )
            for row in self.table(names=dict.fromkeys(self.field, ""))
            if row["id"] in self.field
        ]

    @property
    def seeding_scope(self) -> Scope:
        event = self.event
        return event.seeding_event or event.seeding_season or event.season or event.club

    def seeding(self) -> list[str]:
        """The active entrants, best first: those seeded by hand, then by the table, then in the order of entry."""
        rows = table_of(self.seeding_scope, self.by, {})
        ranks = {row["id"]: row["rank"] for row in rows if row["played"] or row["points"]}
        return self.with_seeds(sorted(self.active, key=lambda key: ranks.get(key, len(rows) + 1)))

    def with_seeds(self, order: Sequence[str]) -> list[str]:
        """`order`, with those who are seeded by hand moved to their places."""
        seeded = [key for key in order if not self.field[key].seed]
        for seed, key in sorted((seed, key) for key in order if (seed := self.field[key].seed)):
            seeded.insert(seed - 1, key)
        return seeded

    def placings(self) -> list[tuple[int, str]]:
        """Every entrant's place and key. A bracket comes first; those whom nothing separates share a place."""
        reached = self.bracket.reached() if self.bracket else {}
        ranks = {row["id"]: row["rank"] for row in self.table(names=dict.fromkeys(self.field, ""))}
        # Rows of those who were never entered, such as a mixer's stand-ins, take no place.
        merit = {
            key: (-reached[key], 0) if key in reached else (0, ranks.get(key, len(ranks) + 1))
            for key in self.field
        }
        order = sorted(merit.values())
        return [(order.index(merit[key]) + 1, key) for key in sorted(merit, key=merit.__getitem__)]

    def named_placings(self) -> list[tuple[int, Entrant]]:
        """Those who share a place are in the club's alphabet."""
        language = self.event.club.language
        placed = [(place, self.entrants[key]) for place, key in self.placings()]
        return sorted(placed, key=lambda placing: (placing[0], sort_key(placing[1].name, language)))


def progress_of(event: Event) -> Format:
    return formats()[event.format](event)


def formats() -> dict[str, type[Format]]:
    return cast(dict[str, type[Format]], FORMATS)


def table_of(scope: Scope, by: By, names: Mapping[str, str], facts: Facts | None = None) -> list[Row]:
    """Rows that share a rank are in the order of `names`."""
    facts = facts or facts_of(scope)
    if not isinstance(scope, Event):
        return facts.table(by, names)
    progress = progress_of(scope)
    progress.facts = facts
    return progress.table(by, names)


def entered_twice(entrants: Iterable[Iterable[Any]]) -> Conflict | None:
    """Given the ids of each entrant's players. Nobody can sit at two tables, so a player is in one at most."""
    seats = Counter(player for players in entrants for player in players)
    for id in (player for player, count in seats.items() if count > 1):
        message = gettext("%(name)s is already in another pair of this event.")
        return Conflict("player_entered", message % {"name": Player.objects.get(pk=id).name}, "pair")
    return None


def _still_open(event: Event, waiting: Sequence[Fixture]) -> str:
    if all(fixture.status in SETTLED for fixture in waiting):
        if event.boards:
            return gettext("A knockout tie needs a winner. Award the level tie to one team.")
        return gettext("A knockout match needs a winner. Award the drawn or void match to one side.")
    message = ngettext(
        "%(count)d match of an earlier round still needs a result or its confirmation.",
        "%(count)d matches of earlier rounds still need a result or its confirmation.",
        len(waiting),
    )
    return message % {"count": len(waiting)}
