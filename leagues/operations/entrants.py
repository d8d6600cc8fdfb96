"""Who takes part in an event. Arrivals and departures change later draws, never one already made."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from common.retries import create_once, earlier_try, fingerprint_of
from games.access import existing
from games.callers import Caller
from games.models import Event
from games.queries import sat_by
from leagues.models import Entrant
from leagues.operations.competitions import require_within
from leagues.operations.holding import holding_event, record_competition, require_not_closed
from leagues.queries.brackets import seeding_scope
from leagues.queries.events import entrants_of
from leagues.queries.progress import Progress, entered_twice
from leagues.queries.standings import facts_of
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
    seed: int | None = None,
    id: UUID | None = None,
) -> tuple[Entrant, bool]:
    """A pair, or in a mixer a player. Asking again returns the entrant as it is."""
    with holding_event(caller, event) as event:
        content = (event.id, pair, player, seed)
        if entrant := earlier_try(Entrant, id, fingerprint_of(content)):
            return entrant, False
        if player and event.of_pairs:
            raise Invalid("invalid", gettext("This event is for pairs."), "player")
        if pair and not event.of_pairs:
            raise Invalid("invalid", gettext("A mixer is for single players."), "pair")
        who = pair_or_player(event.club, pair, player) if pair or player else None
        if who is None:
            raise Invalid(
                "required", gettext("This field is required."), "pair" if event.of_pairs else "player"
            )
        if entrant := entrants_of(event).filter(**who).first():
            return entrant, False
        _require_room(event, event.entrants.count() + 1)

        def create(id: UUID, fingerprint: str) -> Entrant:
            entrant = Entrant(id=id, fingerprint=fingerprint, event=event, **who)
            _set_seed(entrant, seed)
            _require_free(entrant)
            entrant.save(force_insert=True)
            record_competition(caller, event)
            return entrant

        return create_once(Entrant, id, content, create)


def change_entrant(caller: Caller, entrant: Entrant, **changes: Any) -> Entrant:
    """Takes `active` (false for one who has left, true for one who is back) and `seed`."""
    with holding_event(caller, entrant.event) as event:
        require_not_closed(event)
        entrant = existing(caller, entrants_of(event).filter(pk=entrant.pk).first())
        _set_seed(entrant, changes.get("seed", entrant.seed))
        entrant.active = changes.get("active", entrant.active)
        if entrant.active:
            _require_free(entrant)
        entrant.save(update_fields=["active", "seed"])
        record_competition(caller, event)
        return entrant


def remove_entrant(caller: Caller, entrant: Entrant) -> None:
    """Only one who has never been drawn."""
    with holding_event(caller, entrant.event) as event:
        require_not_closed(event)
        pair, player = entrant.pair_id, entrant.player_id
        sat = sat_by(player) if player else Q(pair_a=pair) | Q(pair_b=pair)
        if entrant.byes.exists() or event.matches.filter(sat).exists():
            raise Conflict("in_use", gettext("They have been drawn already. Mark them as having left."))
        Entrant.objects.filter(pk=entrant.pk).delete()
        record_competition(caller, event)


def set_attendance(caller: Caller, event: Event, present: Sequence[UUID]) -> list[Entrant]:
    """Makes exactly these pairs, or in a mixer players, the active entrants.

    Of the others, those who have been drawn stay as inactive and the rest are removed.
    """
    with holding_event(caller, event) as event:
        require_not_closed(event)
        progress = Progress(event)
        wanted = {each.key: progress.entrants.get(each.key, each) for each in _as_entrants(event, present)}
        new = [entrant for key, entrant in wanted.items() if key not in progress.entrants]
        drawn = {rest.key for rest in progress.rests}
        for fixture in progress.fixtures:
            drawn.update(fixture.pairs, *fixture.sides)
        absent = {key: entrant.id for key, entrant in progress.entrants.items() if key not in wanted}
        if new:
            _require_room(event, len(wanted) + len(absent.keys() & drawn))
        if refusal := entered_twice(wanted.values()):
            raise refusal
        event.entrants.filter(pk__in=[id for key, id in absent.items() if key not in drawn]).delete()
        event.entrants.update(active=~Q(pk__in=absent.values()) if absent else True)
        Entrant.objects.bulk_create(new, batch_size=200)
        record_competition(caller, event)
        return list(entrants_of(event))


def enter_leaders(caller: Caller, event: Event, count: int) -> list[Entrant]:
    """Makes the top of the seeding table the event's entrants, passing over a pair that shares a player."""
    with holding_event(caller, event) as event:
        require_within(count, 2, MAX_ENTRANTS, "count")
        table = facts_of(seeding_scope(event)).table("pairs" if event.of_pairs else "players", {})
        leaders: list[UUID] = []
        seated: set[UUID] = set()
        for entrant in _as_entrants(event, [UUID(row["id"]) for row in table]):
            if len(leaders) < count and seated.isdisjoint(entrant.player_ids):
                leaders.append(UUID(entrant.key))
                seated.update(entrant.player_ids)
        if not leaders:
            raise Conflict("no_results", gettext("That table has no results yet."))
        return set_attendance(caller, event, leaders)


def _as_entrants(event: Event, ids: Sequence[UUID]) -> list[Entrant]:
    club, now = event.club, timezone.now()
    kind = "pair" if event.of_pairs else "player"
    records = club.pairs.select_related("first", "second") if event.of_pairs else club.players.all()
    known = records.filter(merged_into=None).in_bulk(ids)
    entrants = []
    for place, id in enumerate(ids):
        named = (id, None) if event.of_pairs else (None, id)
        who = {kind: known[id]} if id in known else pair_or_player(club, *named)
        # Distinct times keep the order of entry, which seeds a knockout when nothing else does.
        entrants.append(Entrant(event=event, created_at=now + timedelta(microseconds=place), **who))
    return entrants


def _set_seed(entrant: Entrant, seed: int | None) -> None:
    if seed is not None and seed != entrant.seed:
        require_within(seed, 1, MAX_ENTRANTS, "seed")
        if Entrant.objects.filter(event=entrant.event_id, seed=seed).exists():
            raise Conflict("seed_taken", gettext("Another pair has this seed."), "seed")
    entrant.seed = seed


def _require_room(event: Event, size: int) -> None:
    require_not_closed(event)
    if event.format == Event.Format.KNOCKOUT and event.rounds.exists():
        raise Conflict("bracket_drawn", gettext("The bracket is drawn. Take the draw back to add a pair."))
    if size > MAX_ENTRANTS:
        message = gettext("An event may have at most %(limit)d entrants.")
        raise Conflict("event_full", message % {"limit": MAX_ENTRANTS})


def _require_free(entrant: Entrant) -> None:
    ids = entrant.player_ids
    sharing = entrants_of(entrant.event).filter(Q(pair__first__in=ids) | Q(pair__second__in=ids), active=True)
    if refusal := entered_twice([entrant, *sharing.exclude(pk=entrant.pk)]):
        raise refusal
