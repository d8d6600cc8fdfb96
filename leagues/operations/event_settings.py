"""An event's own settings. Those that cannot work together are refused when they are made."""

from collections.abc import Collection, Mapping
from copy import copy
from typing import Any

from django.utils.translation import gettext

from common.documents import timestamp
from common.refusals import Conflict, Invalid
from games.models import Event, Season
from games.operations.matches import open_season
from leagues.draws.groups import MAX_GROUPS, NAMES
from leagues.formats.base import formats, progress_of
from leagues.operations.competitions import apply_settings, require_within
from leagues.operations.entrants import MAX_ENTRANTS
from leagues.queries.standings import find_scope
from players.names import clean_text

MAX_LEGS = 2
MAX_BOARDS = 20
MAX_MINUTES = 24 * 60
MAX_DIVISION = 100
MAX_PLACE = 200
MAX_DESCRIPTION = 4000
BEST_OF = (1, 3, 5)
BOUNDS = {
    "legs": (1, MAX_LEGS),
    "groups": (2, MAX_GROUPS),
    "boards": (1, MAX_BOARDS),
    "round_minutes": (1, MAX_MINUTES),
    "division": (1, MAX_DIVISION),
}
# Release 1.0 took the formats' other settings with any format, and passed over them.
ONLY_IN_THEIR_FORMATS = ("groups", "playoff", "boards")
COPIED = (
    *("name", "format", "rules", "points", "tie_breaks", "round_limit", "leftovers", "legs"),
    *ONLY_IN_THEIR_FORMATS,
    *("division", "round_minutes", "start_time", "place", "description"),
)


def settings_like(last: Event, given: Mapping[str, Any]) -> dict[str, Any]:
    """`given`, and the rest as in `last`, but for its dates, a closed season, and what another format cannot have."""
    settings = {name: getattr(last, name) for name in COPIED}
    if given.get("format", last.format) != last.format:
        settings |= dict.fromkeys(ONLY_IN_THEIR_FORMATS)
    if last.season and not last.season.closed:
        settings["season"] = last.season_id
    if last.seeding_event or (last.seeding_season and not last.seeding_season.closed):
        settings["seeded_from"] = last.seeding_event_id or last.seeding_season_id
    if last.sign_up and not given.get("boards"):
        settings["sign_up"] = {"capacity": last.sign_up["capacity"]}
    return settings | dict(given)


def apply_to_event(event: Event, changes: Mapping[str, Any]) -> None:
    changes, before = dict(changes), copy(event)
    if (season := changes.pop("season", event.season_id)) != event.season_id:
        event.season = open_season(event.club, season)
    if "seeded_from" in changes:
        id = changes.pop("seeded_from")
        scope = find_scope(event.club, id) if id else None
        if id and (not isinstance(scope, Season | Event) or scope == event):
            raise Invalid("does_not_exist", gettext("This club has no such season or event."), "seeded_from")
        changes["seeding_season"] = scope if isinstance(scope, Season) else None
        changes["seeding_event"] = scope if isinstance(scope, Event) else None
    for name, limit in (("place", MAX_PLACE), ("description", MAX_DESCRIPTION)):
        if name in changes:
            changes[name] = clean_text(changes[name], name, limit)
    for name, normal in (("playoff", _playoff), ("sign_up", _sign_up)):
        if changes.get(name) is not None:
            changes[name] = normal(changes[name])
    apply_settings(event, changes)
    _require_one_of(event.format, formats(), "format")
    _require_one_of(event.leftovers, Event.Leftovers.values, "leftovers")
    for name, bounds in BOUNDS.items():
        if getattr(event, name) is not None:
            require_within(getattr(event, name), *bounds, name)
    if not event._state.adding:
        _require_undrawn(before, event)
    check_together(event)


def _require_one_of(value: object, allowed: Collection[object], attr: str) -> None:
    if value not in allowed:
        message = gettext("This must be one of: {choices}.").format(choices=", ".join(map(str, allowed)))
        raise Invalid("invalid_choice", message, attr)


def _playoff(given: Mapping[str, Any]) -> dict[str, Any]:
    best_of = given.get("best_of") or 1
    playoff = {
        "size": given.get("size"),
        "third_place": bool(given.get("third_place")),
        "best_of": best_of,
        "final_best_of": given.get("final_best_of") or best_of,
    }
    if playoff["size"] is not None:
        require_within(playoff["size"], 2, MAX_ENTRANTS, "playoff.size")
    for name in ("best_of", "final_best_of"):
        _require_one_of(playoff[name], BEST_OF, f"playoff.{name}")
    return playoff


def _sign_up(given: Mapping[str, Any]) -> dict[str, Any]:
    capacity, closes_at = given.get("capacity"), given.get("closes_at")
    if capacity is not None:
        require_within(capacity, 1, MAX_ENTRANTS, "sign_up.capacity")
    return {"capacity": capacity, "closes_at": timestamp(closes_at)}


def check_together(event: Event) -> None:
    format, playoff = formats()[event.format], event.playoff
    for name in ONLY_IN_THEIR_FORMATS:
        if getattr(event, name) and name not in format.settings:
            message = {
                "groups": gettext("Only a round robin is played in groups."),
                "playoff": gettext("A play-off follows a round robin or a Swiss."),
                "boards": gettext("A mixer is for single players, so it cannot be played by teams."),
            }[name]
            raise Invalid("invalid", message, name)
    if event.boards and event.sign_up:
        message = gettext("Teams are entered by the organiser, and cannot sign up.")
        raise Invalid("invalid", message, "sign_up")
    format.check(event)
    if not playoff:
        return
    if format.whole_bracket and playoff["size"]:
        raise Invalid("invalid", gettext("Everyone is in a knockout, so it takes no size."), "playoff.size")
    if not (format.whole_bracket or playoff["size"]):
        raise Invalid("required", gettext("Say how many go on to the play-off."), "playoff.size")
    if playoff["third_place"] and (playoff["size"] or 4) < 4:
        message = gettext("A match for third place needs a play-off of at least four.")
        raise Invalid("invalid", message, "playoff.third_place")
    if event.boards and max(playoff["best_of"], playoff["final_best_of"]) > 1:
        message = gettext("A tie of teams is decided by its boards, not by a series.")
        raise Invalid("invalid", message, "playoff.best_of")


def _require_undrawn(before: Event, event: Event) -> None:
    """A setting is fixed once a draw has gone by it."""
    progress = progress_of(before)

    def refuse_change(name: str, message: str) -> None:
        if getattr(before, name) != getattr(event, name):
            raise Conflict("in_use", message, name)

    if progress.rounds:
        refuse_change("format", gettext("The format cannot change once a round is drawn."))
        message = gettext("This cannot change once a round is drawn. Take the draw back first.")
        refuse_change("groups", message)
        refuse_change("boards", message)
    if before.entered_by != event.entered_by and progress.field:
        message = gettext("Players, pairs and teams cannot enter the same event. Remove the entrants first.")
        raise Conflict("in_use", message, "format" if before.format != event.format else "boards")
    if (bracket := progress.bracket) and bracket.drawn:
        message = gettext("This cannot change once the bracket is drawn. Take the draw back first.")
        old, new = (_playoff(each.playoff or {}) for each in (before, event))
        fixed = old.keys() if progress.rounds_drawn >= bracket.last else ("size", "best_of")
        if any(old[name] != new[name] for name in fixed):
            refuse_change("playoff", message)
        for name in () if progress.whole_bracket else ("round_limit", "legs"):
            refuse_change(name, message)
    if before.groups != event.groups:
        event.entrants.exclude(group__in=NAMES[: event.groups or 0]).update(group="")
