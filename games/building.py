"""The one way in which a match is made, whether it is started, drawn or imported."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from games.models import Match, Season
from games.operations.seats import Sides, seat
from players.models import Club
from scoring.rules import HouseRules


def rules_in(club: Club, season: Season | None, own: Mapping[str, Any]) -> dict[str, Any]:
    """An event's or a match's own house rules, over the season's, over the club's. Raises RuleError."""
    return HouseRules.from_dict(club.rules, season.rules if season else {}, own).as_dict()


def build_match(sides: Sides, rules: Mapping[str, Any], now: datetime, **columns: Any) -> Match:
    """Unsaved. `games.totals.settle` gives it its totals, and `games.history.first_entry` its history."""
    match = Match(rules=rules, created_at=now, changed_at=now, **{"played_at": now, **columns})
    seat(match, sides)
    return match
