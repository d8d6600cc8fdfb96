"""What the file holds. Its names are promised for good: add fields, and raise VERSION for anything else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from django.db.models import Model, Q, QuerySet
from rest_framework import serializers

from avinas_club.api.competitions import CompetitionSettings
from avinas_club.api.matches.serializers import PaperResult
from avinas_club.api.sheets import HandFacts, HouseRules
from common.fields import Choice, StrictSerializer, Text, Whole
from games.models import EnteredHand, Event, HistoryEntry, Match, Round, Season, Table
from games.operations.endings import MAX_NOTE, RULING_KINDS
from leagues.models import Adjustment, Bye, Entrant
from leagues.operations.competitions import MAX_ROUNDS
from leagues.operations.events import MAX_LEGS
from players.models import Club, Pair, Player
from scoring.seats import SEATS, SIDES

FORMAT = "avinas-club"
VERSION = 1

Check: TypeAlias = "serializers.Field[Any, Any, Any, Any]"


@dataclass(frozen=True, eq=False)
class Section:
    """A list of rows. `checks` says what a field may hold where its column's type does not say enough."""

    name: str
    model: type[Model]
    listed: str
    # The ways from a row to its club, or to its match for the lists within a match.
    owner: str = "club"
    order: tuple[str, ...] = ("created_at", "id")
    checks: Mapping[str, Check] = field(default_factory=dict)

    @property
    def fields(self) -> list[str]:
        return self.listed.split()

    def rows_in(self, club: Club) -> QuerySet[Any]:
        ways = dict.fromkeys(self.owner.split(), club)
        return self.model._default_manager.filter(Q(**ways, _connector=Q.OR))


class StoredRuling(StrictSerializer):
    kind = Choice([kind for kind in RULING_KINDS if kind != "time"])
    side = Choice(SIDES, allow_null=True)
    note = Text(MAX_NOTE, allow_blank=True, trim_whitespace=False)


class StoredDispute(StrictSerializer):
    side = Choice(SIDES)
    note = Text(MAX_NOTE, allow_blank=True, trim_whitespace=False)


SETTINGS = Section(
    "club", Club, "slug name time_zone language rules require_confirmation", checks={"rules": HouseRules()}
)
HANDS = Section(
    "hands",
    EnteredHand,
    "id position duplicate_of facts record version inserted removed entered_at",
    "match",
    ("position", "id"),
    {"facts": HandFacts()},
)
HISTORY = Section("history", HistoryEntry, "version action actor at before after", "match", ("version",))
MATCHES = Section(
    "matches",
    Match,
    "id table season event round slot a1 a2 b1 b2 pair_a pair_b dealer rules played_at result ruling dispute "
    "time_called cut_short needs_confirmation confirmed_a confirmed_b locked "
    "version created_at changed_at began_at ended_at finished_at",
    order=("played_at", "created_at", "id"),
    checks={
        "dealer": Choice(SEATS),
        "rules": HouseRules(),
        "result": PaperResult(allow_null=True),
        "ruling": StoredRuling(allow_null=True),
        "dispute": StoredDispute(allow_null=True),
    },
)
PLAYERS = Section("players", Player, "id name guest erased merged_into created_at")
PAIRS = Section("pairs", Pair, "id first second name merged_into created_at")
COMPETITION = {name: CompetitionSettings._declared_fields[name] for name in ("rules", "points", "tie_breaks")}
EVENTS = Section(
    "events",
    Event,
    "id season name format starts_on rules points tie_breaks round_limit leftovers legs "
    "seeding_season seeding_event closed created_at",
    checks={**COMPETITION, "legs": Whole(1, MAX_LEGS, required=False)},
)
ROUND: dict[str, Check] = {"number": Whole(1, MAX_ROUNDS), "seed": Text(32, required=False, allow_blank=True)}
ENTRANTS = Section("entrants", Entrant, "id event pair player active seed created_at", "event__club")
BYES = Section("byes", Bye, "id round entrant slot scored", "entrant__event__club", ("round", "slot"))
ADJUSTMENTS = Section(
    "adjustments",
    Adjustment,
    "id season event pair player points reason actor created_at",
    "pair__club player__club",
)
# Each after those that it refers to.
SECTIONS = (
    PLAYERS,
    PAIRS,
    Section("tables", Table, "id name open created_at"),
    Section(
        "seasons",
        Season,
        "id name starts_on ends_on rules points tie_breaks best_nights closed created_at",
        checks={**COMPETITION, "best_nights": Whole(1, MAX_ROUNDS, required=False, allow_null=True)},
    ),
    EVENTS,
    Section("rounds", Round, "id event number starts_at seed created_at", "event__club", checks=ROUND),
    ENTRANTS,
    BYES,
    ADJUSTMENTS,
    MATCHES,
)
OWNED_BY_THE_CLUB = [section.model for section in SECTIONS if section.owner == "club"]
