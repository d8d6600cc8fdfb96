"""Who takes part in an event. Arrivals and departures change later draws, never one already made."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q
from django.forms import model_to_dict
from django.utils import timezone
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from common.retries import create_once, earlier_try, fingerprint_of
from games.access import existing, require_not_closed
from games.callers import Caller
from games.models import Event
from leagues.draws.groups import NAMES
from leagues.formats.base import Format, entered_twice, progress_of, table_of
from leagues.models import Entrant
from leagues.operations.brackets import follow_through
from leagues.operations.competitions import require_within
from leagues.operations.holding import holding_event, record_competition
from leagues.queries.events import entrants_of
from leagues.queries.teams import names_in, teams_of
from players.models import Club, Pair, Player
from players.queries import find_pair, find_player

MAX_ENTRANTS = 1000


def pair_or_player(club: Club, pair: UUID | None, player: UUID | None) -> dict[str, Any]:
    """The one that a request names, under the name of its field."""
    if bool(pair) == bool(player):
        raise Invalid("invalid", gettext("Name either a pair or a player."), "player" if player else "pair")
    found: Pair | Player | None = find_pair(pair) if pair else find_player(player) if player else None
    if found is None or found.club_id != club.id:
        message = gettext("This club has no such pair.") if pair else gettext("This club has no such player.")
        raise Invalid("does_not_exist", message, "pair" if pair else "player")
    return {"pair" if pair else "player": found}


def enter(
    caller: Caller,
    event: Event,
    *,
    pair: UUID | None = None,
    player: UUID | None = None,
    team: UUID | None = None,
    seed: int | None = None,
    id: UUID | None = None,
    **placing: Any,
) -> tuple[Entrant, bool]:
    """A pair, a team, or in a mixer a player. Asking again returns the entrant as it is.

    `placing` may be `group` and `decider`.
    """
    with holding_event(caller, event) as event:
        content = (event.id, pair, player, seed, *filter(None, (team, placing)))
        if entrant := earlier_try(Entrant, id, fingerprint_of(content)):
            return entrant, False
        named, kind = {"player": player, "pair": pair, "team": team}, event.entered_by
        for other in (name for name, id in named.items() if id and name != kind):
            raise Invalid("invalid", _who_may_enter(kind), other)
        if not (key := named[kind]):
            raise Invalid("required", gettext("This field is required."), kind)
        [new] = _as_entrants(event, [key])
        if entrant := entrants_of(event).filter(**{kind: new.key}).first():
            return entrant, False
        _require_room(progress_of(event), event.entrants.count() + 1)

        def create(id: UUID, fingerprint: str) -> Entrant:
            new.id, new.fingerprint = id, fingerprint
            _place(new, {"seed": seed, **placing})
            _require_free(new)
            new.save(force_insert=True)
            record_competition(caller, event)
            return new

        return create_once(Entrant, id, content, create)


def _who_may_enter(kind: str) -> str:
    return {
        "pair": gettext("This event is for pairs."),
        "player": gettext("A mixer is for single players."),
        "team": gettext("This event is for teams."),
    }[kind]


def change_entrant(caller: Caller, entrant: Entrant, **changes: Any) -> Entrant:
    """Takes `active` (false for one who has left, true for one who is back), `seed`, `group` and `decider`."""
    with holding_event(caller, entrant.event) as event:
        require_not_closed(event)
        entrant = existing(caller, entrants_of(event).filter(pk=entrant.pk).first())
        before = model_to_dict(entrant)
        _place(entrant, changes)
        entrant.active = changes.get("active", entrant.active)
        if entrant.active:
            _require_free(entrant)
        if model_to_dict(entrant) != before:
            entrant.save()
            record_competition(caller, event)
            if entrant.active and not before["active"]:
                follow_through(caller, event)
        return entrant


def remove_entrant(caller: Caller, entrant: Entrant) -> None:
    """Only one who has never been drawn."""
    with holding_event(caller, entrant.event) as event:
        require_not_closed(event)
        if entrant.key in progress_of(event).ever_drawn:
            raise Conflict("in_use", gettext("They have been drawn already. Mark them as having left."))
        if Entrant.objects.filter(pk=entrant.pk).delete()[0]:
            record_competition(caller, event)


def set_attendance(caller: Caller, event: Event, present: Sequence[UUID]) -> list[Entrant]:
    """Makes exactly these pairs, teams or players the active entrants.

    Of the others, those who have been drawn stay as inactive and the rest are removed.
    """
    with holding_event(caller, event) as event:
        require_not_closed(event)
        progress = progress_of(event)
        wanted = {each.key: each for each in _as_entrants(event, present)}
        new = [entrant for key, entrant in wanted.items() if key not in progress.field]
        absent = {key: entrant.id for key, entrant in progress.field.items() if key not in wanted}
        if new:
            _require_room(progress, len(wanted) + len(absent.keys() & progress.ever_drawn))
        if refusal := entered_twice(entrant.player_ids for entrant in wanted.values()):
            raise refusal
        undrawn = [id for key, id in absent.items() if key not in progress.ever_drawn]
        if undrawn or wanted.keys() != set(progress.active):
            event.entrants.filter(pk__in=undrawn).delete()
            event.entrants.update(active=~Q(pk__in=absent.values()) if absent else True)
            Entrant.objects.bulk_create(new, batch_size=200)
            record_competition(caller, event)
            if wanted.keys() - set(progress.active):
                follow_through(caller, event)
        return list(entrants_of(event))


class Leaders(NamedTuple):
    """`tied` are those level across the cut, whether they got in or not."""

    entrants: list[Entrant]
    tied: list[Entrant]


def leaders_of(event: Event, count: int) -> Leaders:
    """The top of the seeding table as it is listed, without those who have left or share a player with one above."""
    require_within(count, 2, MAX_ENTRANTS, "count")
    progress = progress_of(event)
    rows = table_of(progress.seeding_scope, progress.by, names_in(progress.seeding_scope)[progress.by])
    # With groups, the winners come first.
    rows = sorted((row for row in rows if not row.get("left")), key=lambda row: row["rank"])
    ranks = {row["id"]: row["rank"] for row in rows}
    chosen: list[Entrant] = []
    level: list[Entrant] = []
    seated: set[UUID] = set()
    for entrant in _as_entrants(event, list(map(UUID, ranks))):
        if len(chosen) < count and seated.isdisjoint(entrant.player_ids):
            chosen.append(entrant)
            seated.update(entrant.player_ids)
        elif len(chosen) == count and ranks[entrant.key] == ranks[chosen[-1].key]:
            level.append(entrant)
    if not chosen:
        raise Conflict("no_results", gettext("That table has no results yet."))
    level_and_in = [each for each in chosen if level and ranks[each.key] == ranks[level[0].key]]
    return Leaders(chosen, level_and_in + level)


def enter_leaders(caller: Caller, event: Event, count: int) -> Leaders:
    with holding_event(caller, event) as event:
        chosen, tied = leaders_of(event, count)
        return Leaders(set_attendance(caller, event, [UUID(entrant.key) for entrant in chosen]), tied)


def _as_entrants(event: Event, ids: Sequence[UUID]) -> list[Entrant]:
    club, now, kind = event.club, timezone.now(), event.entered_by
    known: dict[UUID, Any]
    if kind == "team":
        known = teams_of(club).in_bulk(ids)
    else:
        records = club.pairs.select_related("first", "second") if kind == "pair" else club.players.all()
        known = records.filter(merged_into=None).in_bulk(ids)
    entrants = []
    for place, id in enumerate(ids):
        if id not in known and kind == "team":
            raise Invalid("does_not_exist", gettext("This club has no such team."), "team")
        named = (id, None) if kind == "pair" else (None, id)
        who: dict[str, Any] = {kind: known[id]} if id in known else pair_or_player(club, *named)
        # Distinct times keep the order of entry, which seeds an event when nothing else does.
        entrants.append(Entrant(event=event, created_at=now + timedelta(microseconds=place), **who))
    return entrants


def _place(entrant: Entrant, changes: Mapping[str, Any]) -> None:
    event, seed = entrant.event, changes.get("seed", entrant.seed)
    if seed is not None and seed != entrant.seed:
        require_within(seed, 1, MAX_ENTRANTS, "seed")
        if event.entrants.filter(seed=seed).exists():
            raise Conflict("seed_taken", gettext("Another pair has this seed."), "seed")
    entrant.seed, entrant.decider = seed, changes.get("decider", entrant.decider)
    if (group := changes.get("group", entrant.group) or "") == entrant.group:
        return
    if group and group not in NAMES[: event.groups or 0]:
        raise Invalid("invalid", gettext("This event has no such group."), "group")
    if entrant.key in progress_of(event).ever_drawn:
        raise Conflict("in_use", gettext("They have been drawn in their group already."), "group")
    entrant.group, entrant.group_drawn = group, False


def _require_room(progress: Format, size: int) -> None:
    require_not_closed(progress.event)
    if not progress.takes_latecomers:
        raise Conflict("bracket_drawn", gettext("The bracket is drawn. Take the draw back to add a pair."))
    if size > MAX_ENTRANTS:
        message = gettext("An event may have at most %(limit)d entrants.")
        raise Conflict("event_full", message % {"limit": MAX_ENTRANTS})


def _require_free(entrant: Entrant) -> None:
    ids, others = entrant.player_ids, entrants_of(entrant.event).filter(active=True).exclude(pk=entrant.pk)
    pair = "team__members__pair" if entrant.team_id else "pair"
    sharing = others.filter(Q(**{f"{pair}__first__in": ids}) | Q(**{f"{pair}__second__in": ids})).distinct()
    if refusal := entered_twice(each.player_ids for each in (entrant, *sharing)):
        raise refusal
