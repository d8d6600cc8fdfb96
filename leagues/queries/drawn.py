"""All that has been entered and drawn in an event."""

from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import UUIDField
from django.db.models.functions import Coalesce

from common.prepared import Prepared, Slot
from games.models import Event, Round
from leagues.draws.draw import Meeting
from leagues.models import Bye, Entrant, TeamTie
from leagues.queries.events import entrants_of
from leagues.queries.ties import Fixture, by_tie, fixtures_of


class Entered(NamedTuple):
    """What draws need of an entrant. A team has no `players` here."""

    id: UUID
    active: bool
    seed: int | None
    group: str
    decider: int | None
    stands_in: list[int]
    players: tuple[UUID, ...]


class Rest(NamedTuple):
    round: int
    slot: int
    key: str


_EVENT = Slot("event", UUIDField)
_PARTNERS = [f"pair__{who}{column}" for who in ("first", "second") for column in ("__sort_key", "__name", "")]
_field = Prepared(
    lambda: (
        Entrant.objects.filter(event=_EVENT)
        .order_by("created_at", "id")
        .values_list(*Entered._fields[:-1], Coalesce("pair", "player", "team"), *_PARTNERS)
    )
)
_rests = Prepared(
    lambda: (
        Bye.objects.filter(round__event=_EVENT)
        .order_by("round__number", "slot")
        .values_list("round__number", "slot", Coalesce("entrant__pair", "entrant__player", "entrant__team"))
    )
)


class Drawn:
    """Entrants are known by `key`, the id of their pair, player or team. Each part is read when first used."""

    def __init__(self, event: Event) -> None:
        self.event = event

    @cached_property
    def rounds(self) -> list[Round]:
        return list(self.event.rounds.order_by("number"))

    @cached_property
    def entrants(self) -> dict[str, Entrant]:
        """With their names, for showing."""
        return {entrant.key: entrant for entrant in entrants_of(self.event)}

    @cached_property
    def field(self) -> dict[str, Entered]:
        """In the order of entry. A pair's players are in the club's alphabet, which is how they are seated."""
        field = {}
        for row in _field(event=self.event.id):
            key, one, other = row[6], row[7:10], row[10:]
            players = (
                (min(one, other)[2], max(one, other)[2]) if one[2] else () if self.event.boards else (key,)
            )
            field[str(key)] = Entered._make((*row[:6], players))
        return field

    @cached_property
    def active(self) -> list[str]:
        return [key for key, entrant in self.field.items() if entrant.active]

    @cached_property
    def fixtures(self) -> list[Fixture]:
        return list(fixtures_of(self.event))

    @cached_property
    def rests(self) -> list[Rest]:
        return [Rest(number, slot, str(key)) for number, slot, key in _rests(event=self.event.id)]

    @cached_property
    def team_ties(self) -> dict[tuple[int, int], TeamTie]:
        """By round and place."""
        ties = (
            TeamTie.objects.filter(round__event=self.event)
            .select_related("round")
            .order_by("round__number", "place")
        )
        return {(tie.round.number, tie.place): tie for tie in ties} if self.event.boards else {}

    @cached_property
    def tied(self) -> dict[tuple[int, int], list[Fixture]]:
        """The fixtures of each tie, by round and place."""
        return {**{at: [] for at in self.team_ties}, **by_tie(self.fixtures)}

    @cached_property
    def meetings(self) -> list[Meeting]:
        """A void match is among them: it was drawn, and its ruling can be taken back."""
        if self.event.boards:
            return [(str(tie.a_id), str(tie.b_id)) for tie in self.team_ties.values()]
        return [fixture.pairs for fixture in self.fixtures]

    @property
    def rounds_drawn(self) -> int:
        return len(self.rounds)

    @property
    def next_round(self) -> int:
        return self.rounds_drawn + 1

    @cached_property
    def ever_drawn(self) -> set[str]:
        teams = (key for meeting in self.meetings for key in meeting) if self.event.boards else ()
        return {
            *teams,
            *(rest.key for rest in self.rests),
            *(key for fixture in self.fixtures for key in self.keys_in(fixture)),
        }

    def places_in(self, number: int) -> dict[str, list[Fixture]]:
        """Each entrant who was drawn in the round, with their matches there: none for a bye."""
        places: dict[str, list[Fixture]] = {rest.key: [] for rest in self.rests if rest.round == number}
        for fixture in self.fixtures:
            for key in self.keys_in(fixture) if fixture.round == number else ():
                places.setdefault(key, []).append(fixture)
        return places

    def keys_in(self, fixture: Fixture) -> list[str]:
        """The entrants whose match it is."""
        if self.event.boards:
            tie = self.team_ties[fixture.round, fixture.tie or 0]
            return [str(tie.a_id), str(tie.b_id)]
        keys = fixture.pairs if self.event.of_pairs else (*fixture.sides[0], *fixture.sides[1])
        return [key for key in keys if key in self.field]
