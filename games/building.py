"""The one way in which a match is made, whether it is started, drawn or imported."""

from collections.abc import Mapping
from copy import copy
from datetime import datetime
from typing import Any
from uuid import uuid4

from games.models import Match, Season
from games.operations.seats import Sides, seat
from players.models import Club
from scoring.rules import HouseRules

# A copy costs a tenth of working out some fifty defaults, and draws and imports make matches by the hundred.
_BLANK = Match()


def rules_in(club: Club, season: Season | None, own: Mapping[str, Any]) -> dict[str, Any]:
    """An event's or a match's own house rules, over the season's, over the club's. Raises RuleError."""
    return HouseRules.from_dict(club.rules, season.rules if season else {}, own).as_dict()


def build_match(sides: Sides, rules: Mapping[str, Any], now: datetime, **columns: Any) -> Match:
    """Unsaved. `games.totals.settle` gives it its totals, and `games.history.first_entry` its history."""
    match = copy(_BLANK)
    own = {"id": uuid4(), "rules": rules, "created_at": now, "changed_at": now, "played_at": now, "tally": {}}
    for name, value in (own | columns).items():
        setattr(match, name, value)
    seat(match, sides)
    return match
