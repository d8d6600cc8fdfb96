"""What seasons and events share: their settings, and closing and reopening them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext, ngettext

from common.refusals import Conflict, Invalid, rules_apply
from games.access import named_among
from games.callers import Caller
from games.models import Event, Season
from games.operations.batches import change_matches, hold_matches, lock_matches, unlock_matches
from games.operations.table_plan import seat_waiting
from leagues.queries.standings import scheme_of
from leagues.standings.scheme import Points
from leagues.standings.tie_breaks import TIE_BREAKS
from players.names import clean_name
from scoring.rules import HouseRules

MAX_POINTS = 100
MAX_ROUNDS = 1000
Copied = TypeVar("Copied", Season, Event)


def apply_settings(competition: Season | Event, changes: Mapping[str, Any]) -> None:
    """`rules`, `points` and `tie_breaks` each replace what the season or event had set."""
    for name, value in changes.items():
        if name == "name":
            value = clean_name(value)
        elif name == "rules":
            with rules_apply("rules"):
                checked = HouseRules.from_dict(value).as_dict()
            value = {rule: checked[rule] for rule in value}
        elif name == "points":
            value = _checked_points(value)
        elif name == "tie_breaks" and value is not None:
            value = _checked_tie_breaks(value)
        elif name in ("best_nights", "round_limit") and value is not None:
            require_within(value, 1, MAX_ROUNDS, name)
        competition._meta.get_field(name)  # A misspelt setting must not pass unseen.
        setattr(competition, name, value)


def require_within(value: int, least: int, most: int, attr: str) -> None:
    if not least <= value <= most:
        message = gettext("This must be from %(least)d to %(most)d.")
        raise Invalid("invalid", message % {"least": least, "most": most}, attr)


def _checked_points(points: Mapping[str, int]) -> dict[str, int]:
    for name, value in asdict(Points(**points)).items():
        require_within(value, 0, MAX_POINTS, f"points.{name}")
    return dict(points)


def _checked_tie_breaks(names: Sequence[str]) -> list[str]:
    """Points always come first, so naming them there changes nothing."""
    names = list(names[1:] if names and names[0] == "points" else names)
    if not set(names) <= TIE_BREAKS.keys() or len(set(names)) < len(names):
        message = gettext("Name each tie-break at most once, from: %(names)s.")
        raise Invalid("invalid", message % {"names": ", ".join(TIE_BREAKS)}, "tie_breaks")
    return names


def set_closed(caller: Caller, competition: Season | Event, closed: bool) -> None:
    """Closing locks the matches; reopening unlocks those that the closing locked. Saves nothing else."""
    if competition.closed == closed:
        return
    competition.closed, competition.old_figures = closed, False
    if isinstance(competition, Event):
        competition.closed_scheme = None
        if closed:
            scheme = scheme_of(competition)
            competition.closed_scheme = {
                "points": asdict(scheme.points),
                "tie_breaks": list(scheme.tie_breaks),
            }
    else:
        competition.events.filter(closed=False).update(old_figures=False)
    matches, cause = competition.matches.all(), f"{competition._meta.model_name}_closed"
    if not closed:
        unlock_matches(caller, matches, cause)
        matches.scheduled().filter(table=None).update(awaits_table=True)
        return
    hold_matches(matches)
    if count := matches.under_way().count():
        message = ngettext(
            "%(count)d match is in play or awaits confirmation. Finish it or void it first.",
            "%(count)d matches are in play or await confirmation. Finish them or void them first.",
            count,
        )
        raise Conflict("matches_open", message % {"count": count})
    # A fixture that will never be played must not stay on offer at its table.
    unplayed = matches.scheduled()
    for table in set(unplayed.exclude(table=None).values_list("table", flat=True)):
        seated = unplayed.filter(table=table)
        change_matches(caller, seated, {"table": None}, "mended", {"table": str(table)}, {"table": None})
    unplayed.filter(awaits_table=True).update(awaits_table=False)
    lock_matches(caller, matches, cause)
    seat_waiting(competition.club)


def original(among: QuerySet[Any, Copied], id: UUID | None) -> Copied | None:
    """The season or event that `copy_of` names."""
    return named_among(among, id, "copy_of", gettext("This club has no such season or event."))


def require_given(settings: dict[str, Any], *names: str) -> dict[str, Any]:
    if missing := [name for name in names if name not in settings]:
        raise Invalid("required", gettext("This field is required."), missing[0])
    return settings
