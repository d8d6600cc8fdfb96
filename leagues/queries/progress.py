"""How far an event has got, and what stands in the way of its next draw."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext, ngettext

from common.refusals import Conflict
from games.models import Event, Match, Status
from leagues.draws.draw import Meeting
from leagues.draws.knockout import rounds_needed
from leagues.draws.round_robin import meetings_left
from leagues.models import Bye, Entrant
from leagues.queries.events import entrants_of
from leagues.queries.keys import as_text, key_reader

Format = Event.Format


class Fixture(NamedTuple):
    """What draws need of a drawn match."""

    id: UUID
    round: int
    slot: int
    status: str
    winner: str
    reason: str
    pairs: Meeting
    sides: tuple[tuple[str, ...], tuple[str, ...]]

    @property
    def through(self) -> str | None:
        """The pair that has won."""
        return self.pairs[self.winner == "b"] if self.status == Status.FINISHED and self.winner else None


class Rest(NamedTuple):
    round: int
    slot: int
    key: str


class Progress:
    """Four queries. Entrants are known by `key`, the id of their pair or player."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.seeds = list(event.rounds.order_by("number").values_list("seed", flat=True))
        self.entrants = {entrant.key: entrant for entrant in entrants_of(event)}
        self.active = [key for key, entrant in self.entrants.items() if entrant.active]
        self.fixtures = list(_fixtures(event))
        byes = Bye.objects.filter(round__event=event).order_by("round__number", "slot")
        self.rests = [
            Rest(number, slot, str(pair or player))
            for number, slot, pair, player in byes.values_list(
                "round__number", "slot", "entrant__pair", "entrant__player"
            )
        ]

    @property
    def rounds_drawn(self) -> int:
        return len(self.seeds)

    @property
    def next_round(self) -> int:
        return self.rounds_drawn + 1

    @property
    def meetings(self) -> list[Meeting]:
        """A void match is among them: it was drawn, and its ruling can be taken back."""
        return [fixture.pairs for fixture in self.fixtures]

    @property
    def open_matches(self) -> list[Fixture]:
        """Those that still need a result, a confirmation or, in a knockout, a ruling."""
        if self.event.format == Format.KNOCKOUT:
            return [f for f in self.fixtures if not (f.through or f.reason == "double_forfeit")]
        return [fixture for fixture in self.fixtures if fixture.status not in (Status.FINISHED, Status.VOID)]

    @property
    def over(self) -> bool:
        """Closed, or played to its end."""
        played_out = self.rounds_drawn and not self.open_matches and self._exhausted()
        return self.event.closed or bool(played_out)

    @property
    def bracket_size(self) -> int:
        """How many a knockout began with, or would begin with now."""
        opening = 2 * sum(f.round == 1 for f in self.fixtures) + sum(rest.round == 1 for rest in self.rests)
        return opening or len(self.active)

    def came_through(self, number: int) -> list[str | None]:
        """For each tie of a knockout's round, who goes on from it. Those who have left do not."""
        through = {f.slot: f.through for f in self.fixtures if f.round == number}
        through |= {rest.slot: rest.key for rest in self.rests if rest.round == number}
        active, ties = set(self.active), 2 ** (rounds_needed(self.bracket_size) - number)
        return [key if (key := through.get(slot)) in active else None for slot in range(ties)]

    def obstacle(self) -> Conflict | None:
        """Why the next round cannot be drawn now. Its `detail` is fit to show."""
        event = self.event
        if event.season and event.season.closed:
            return Conflict("season_closed", gettext("This season is closed."))
        if event.closed:
            return Conflict("event_over", gettext("This event is closed."))
        if event.format != Format.ROUND_ROBIN and (waiting := self.open_matches):
            return Conflict("round_open", _still_open(waiting))
        reason = self._exhausted() or self._too_few()
        if reason:
            return Conflict("event_over", reason)
        # A merge of two records while the event was closed can leave one player in two pairs.
        return entered_twice(self.entrants[key] for key in self.active)

    def _exhausted(self) -> str | None:
        event = self.event
        if event.round_limit and self.rounds_drawn >= event.round_limit:
            return gettext("All the rounds of this event have been drawn.")
        if event.format == Format.KNOCKOUT and self.rounds_drawn:
            through = self.came_through(self.rounds_drawn)
            return None if len(through) > 1 and any(through) else gettext("The knockout has been played out.")
        # A Swiss goes on to rematches of everyone only where the organiser asked for that many rounds.
        all_play_all = event.format == Format.ROUND_ROBIN or (
            event.format == Format.SWISS and not event.round_limit
        )
        legs = event.legs if event.format == Format.ROUND_ROBIN else 1
        if all_play_all and len(self.active) > 1 and not meetings_left(self.active, self.meetings, legs):
            return gettext("Every pair has been drawn against every other.")
        return None

    def _too_few(self) -> str | None:
        event = self.event
        if event.format == Format.KNOCKOUT and self.rounds_drawn:
            return None
        if event.of_pairs:
            return gettext("A round needs at least two pairs.") if len(self.active) < 2 else None
        if event.leftovers == Event.Leftovers.BYE and len(self.active) < 4:
            return gettext("A round needs at least four players, unless those left over may play.")
        return gettext("A round needs at least two players.") if len(self.active) < 2 else None


def entered_twice(entrants: Iterable[Entrant]) -> Conflict | None:
    """Nobody can sit at two tables, so a player is in one active pair at most."""
    seats = Counter(player for entrant in entrants for player in entrant.players)
    for player in (player for player, count in seats.items() if count > 1):
        message = gettext("%(name)s is already in another pair of this event.")
        return Conflict("player_entered", message % {"name": player.name}, "pair")
    return None


def _fixtures(event: Event) -> Iterator[Fixture]:
    ids, key = as_text("pair_a", "pair_b", "a1", "a2", "b1", "b2"), key_reader()
    matches = Match.objects.filter(round__event=event).order_by("round__number", "slot")
    for row in matches.values_list("id", "round__number", "slot", "status", "winner", "reason", *ids):
        pair_a, pair_b, a1, a2, b1, b2 = map(key, row[6:])
        sides = (a1, a2) if a2 else (a1,), (b1, b2) if b2 else (b1,)
        yield Fixture._make((*row[:6], (pair_a, pair_b), sides))


def _still_open(waiting: list[Fixture]) -> str:
    if all(fixture.status in (Status.FINISHED, Status.VOID) for fixture in waiting):
        return gettext("A knockout match needs a winner. Award the drawn or void match to one side.")
    message = ngettext(
        "%(count)d match of an earlier round still needs a result or its confirmation.",
        "%(count)d matches of earlier rounds still need a result or its confirmation.",
        len(waiting),
    )
    return message % {"count": len(waiting)}
