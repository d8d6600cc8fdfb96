"""What the file holds. Its names are promised for good: add fields and lists; raise VERSION for anything else.

A new field is one more word in its section, and a new model one more section. Checking, new ids, undoing and
the search for a name when someone is erased all follow from the model.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from django.db.models import Model, Q, QuerySet

from games.models import EnteredHand, Event, HistoryEntry, Match, Round, Season, Table
from leagues.draws.groups import MAX_GROUPS, NAMES
from leagues.models import Adjustment, Bye, Entrant, SignUp, StandIn, Team, TeamMember, TeamTie
from leagues.standings.scheme import Points
from leagues.standings.tie_breaks import TIE_BREAKS
from players.models import Club, Pair, Player
from records.club_file.checking import (
    Check,
    check_of,
    flag,
    list_of,
    moment,
    money,
    object_of,
    one_of,
    or_null,
    text,
    whole,
)
from scoring.seats import SEATS, SIDES

FORMAT = "avinas-club"
VERSION = 1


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

    @cached_property
    def columns(self) -> dict[str, Any]:
        return {name: self.model._meta.get_field(name) for name in self.fields}

    @cached_property
    def check(self) -> Check:
        """A field that has a default may be absent, so that a file from before it was added still imports."""
        checks, required = {}, []
        for name, column in self.columns.items():
            check = self.checks.get(name) or check_of(column)
            checks[name] = or_null(check) if column.null else check
            if column.primary_key or not (column.has_default() or column.null or column.blank):
                required.append(name)
        return object_of(checks, required)

    def rows_in(self, club: Club) -> QuerySet[Any]:
        ways = dict.fromkeys(self.owner.split(), club)
        return self.model._default_manager.filter(Q(**ways, _connector=Q.OR))


# Only the types: `scoring` judges the values as each sheet is scored.
RULES = object_of(
    dict.fromkeys(("target_marks", "pack"), whole())
    | dict.fromkeys(("false_bid", "auction_stop"), text())
    | {"hand_limit": or_null(whole()), "stake_fixed": money, "stake_per_ram": money}
)
FACTS = object_of(
    dict.fromkeys(("kind", "knock", "margin", "trump"), text())
    | dict.fromkeys(("sevens", "declarer_points", "defender_points", "bid"), whole())
    | {"declarer": one_of([*SEATS, *SIDES]), "won": flag, "false_bid": flag},
    required=["kind"],
)
SIDE, TOTALS = one_of(SIDES), object_of(dict.fromkeys(SIDES, whole(0, 30_000)), SIDES)
RULING = one_of(["forfeit", "double_forfeit", "award", "void"])
COMPETITION = {
    "rules": RULES,
    "points": object_of({points.name: whole(0, 1000) for points in fields(Points)}),
    "tie_breaks": list_of(one_of(["points", *TIE_BREAKS])),
}
COUNT = whole(1, 30_000)
PLAYOFF = {"size": or_null(whole(2, 30_000)), "third_place": flag, "best_of": COUNT, "final_best_of": COUNT}
SIGN_UP = {"capacity": or_null(COUNT), "closes_at": or_null(lambda value: moment(value) and value)}
SCHEME = ("points", "tie_breaks")

SETTINGS = Section(
    "club", Club, "slug name time_zone language rules require_confirmation", checks={"rules": RULES}
)
HANDS = Section(
    "hands",
    EnteredHand,
    "id position duplicate_of facts record version inserted removed entered_at",
    "match",
    ("position", "id"),
    {"facts": FACTS},
)
HISTORY = Section("history", HistoryEntry, "version action actor at before after", "match", ("version",))
MATCHES = Section(
    "matches",
    Match,
    "id table season event round slot tie replayed awaits_table away stand_ins set_for upheld "
    "a1 a2 b1 b2 pair_a pair_b dealer rules played_at result ruling dispute "
    "time_called cut_short needs_confirmation confirmed_a confirmed_b locked "
    "version created_at changed_at began_at ended_at finished_at",
    order=("played_at", "created_at", "id"),
    checks={
        "dealer": one_of(SEATS),
        "rules": RULES,
        "result": object_of(
            {"winner": SIDE, "marks": TOTALS, "rams": TOTALS, "cut_short": flag, "false_bid": flag}
        ),
        "ruling": object_of(
            {"kind": RULING, "side": or_null(SIDE), "note": text()}, ["kind", "side", "note"]
        ),
        "dispute": object_of({"side": SIDE, "note": text()}, ["side", "note"]),
    },
)
PLAYERS = Section("players", Player, "id name guest erased merged_into created_at")
PAIRS = Section("pairs", Pair, "id first second name drawn merged_into created_at")
EVENTS = Section(
    "events",
    Event,
    "id season name format starts_on rules points tie_breaks round_limit leftovers legs "
    "seeding_season seeding_event groups playoff boards division round_minutes start_time place description "
    "sign_up closed closed_scheme old_figures created_at",
    checks={
        **COMPETITION,
        "legs": whole(1, 2),
        "groups": whole(2, MAX_GROUPS),
        "playoff": object_of(PLAYOFF, PLAYOFF),
        "sign_up": object_of(SIGN_UP, SIGN_UP),
        "closed_scheme": object_of({name: COMPETITION[name] for name in SCHEME}, SCHEME),
    },
)
ENTRANTS = Section(
    "entrants",
    Entrant,
    "id event pair player team active seed group group_drawn decider stands_in created_at",
    "event__club",
    checks={"group": one_of(["", *NAMES]), "stands_in": list_of(COUNT)},
)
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
    Section("teams", Team, "id name venue created_at"),
    Section("team_members", TeamMember, "id team order pair player created_at", "team__club"),
    Section("tables", Table, "id name open created_at"),
    Section(
        "seasons",
        Season,
        "id name starts_on ends_on rules points tie_breaks best_nights closed old_figures created_at",
        checks={**COMPETITION, "best_nights": COUNT},
    ),
    EVENTS,
    Section(
        "rounds",
        Round,
        "id event number starts_at seed stage ends_at seconds_left rang created_at",
        "event__club",
        checks={"number": COUNT, "stage": one_of(Round.Stage.values)},
    ),
    ENTRANTS,
    BYES,
    Section(
        "team_ties",
        TeamTie,
        "id round place a b forfeited_a forfeited_b awarded",
        "round__event__club",
        ("round", "place"),
        {"awarded": one_of(["", *SIDES])},
    ),
    Section(
        "stand_ins", StandIn, "id entrant leaves enters evening", "entrant__event__club", ("evening", "id")
    ),
    Section("sign_ups", SignUp, "id event first_name second_name waiting entrant created_at", "event__club"),
    ADJUSTMENTS,
    MATCHES,
)
OWNED_BY_THE_CLUB = [section.model for section in SECTIONS if section.owner == "club"]
