"""Drawing rounds and storing them."""

import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import chain, repeat
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext

from common.refusals import Conflict
from common.retries import create_once, earlier_try, fingerprint_of
from games.callers import Caller
from games.history import first_entry
from games.models import Event, HistoryEntry, Match, Round, Status
from games.operations.seats import seat
from games.totals import settle
from leagues.draws.draw import Draw
from leagues.draws.knockout import following_ties, opening_ties
from leagues.draws.mixer import draw_mixer
from leagues.draws.round_robin import draw_round_robin, meetings_left
from leagues.draws.swiss import draw_swiss
from leagues.models import Bye
from leagues.operations.competitions import MAX_ROUNDS, require_within
from leagues.operations.holding import hold_matches, holding_event, lock_matches, require_not_closed
from leagues.queries.brackets import seeding
from leagues.queries.events import DrawnRound, drawn_rounds
from leagues.queries.progress import Progress
from leagues.queries.standings import facts_of
from players.changes import Type, record
from players.models import Club, Pair
from scoring.rules import HouseRules

Format = Event.Format
MAX_FIXTURES = 5000
MAX_DAYS_APART = 366


class Place(NamedTuple):
    """A table of the draw, by the keys of its entrants. With nobody on side b it is a bye."""

    a: tuple[str, ...]
    b: tuple[str, ...] = ()


def draw_round(
    caller: Caller,
    event: Event,
    number: int,
    starts_at: datetime | None = None,
    *,
    seed: str | None = None,
    id: UUID | None = None,
) -> tuple[DrawnRound, bool]:
    """Draws round `number`, or returns it if it exists: two people may press the button together."""
    with holding_event(caller, event) as event:
        require_within(number, 1, MAX_ROUNDS, "number")
        content = (event.id, number, starts_at and starts_at.timestamp())
        round = earlier_try(Round, id, fingerprint_of(content)) or event.rounds.filter(number=number).first()
        if round:
            return drawn_rounds([round])[0], False
        follows_results = event.format != Format.ROUND_ROBIN
        if follows_results:
            # No correction may slip in between reading the results and locking them.
            hold_matches(event.matches.all())
        progress = Progress(event)
        if obstacle := progress.obstacle():
            raise obstacle
        if number != progress.next_round:
            message = gettext("Round %(number)d is the next to be drawn.")
            raise Conflict("round_skipped", message % {"number": progress.next_round}, "number")

        def create(id: UUID, fingerprint: str) -> Round:
            return _draw(
                caller, progress, Round(id=id, fingerprint=fingerprint, starts_at=starts_at, seed=seed or "")
            )

        drawn = drawn_rounds([create_once(Round, id, content, create)[0]])[0]
        if follows_results:
            lock_matches(caller, event.matches.filter(round__number=number - 1), "next_round")
        record(caller, Type.ROUND_DRAWN, drawn.round.subject, results=bool(drawn.byes or starts_at))
        return drawn, True


def draw_fixtures(caller: Caller, event: Event, starts_at: datetime, every_days: int = 7) -> list[DrawnRound]:
    """Draws all that is left of a round robin, at the same hour on the club's clock. Returns the new rounds."""
    with holding_event(caller, event) as event:
        require_not_closed(event)
        require_within(every_days, 1, MAX_DAYS_APART, "every_days")
        if event.format != Format.ROUND_ROBIN:
            raise Conflict("wrong_format", gettext("Only a round robin can be drawn ahead."))
        progress = Progress(event)
        if meetings_left(progress.active, progress.meetings, event.legs) > MAX_FIXTURES:
            message = gettext("At most %(limit)d fixtures can be drawn at once. Draw them round by round.")
            raise Conflict("too_many_fixtures", message % {"limit": MAX_FIXTURES})
        if not progress.rounds_drawn and (obstacle := progress.obstacle()):
            raise obstacle
        rounds: list[Round] = []
        while not progress.obstacle() and progress.next_round <= MAX_ROUNDS:
            when = starts_at.astimezone(event.club.zone) + timedelta(days=every_days * len(rounds))
            rounds.append(_draw(caller, progress, Round(starts_at=when)))
            progress = Progress(event)
        for round in rounds:
            record(caller, Type.ROUND_DRAWN, round.subject)
        return drawn_rounds(rounds)


def _draw(caller: Caller, progress: Progress, round: Round) -> Round:
    event = round.event = progress.event
    round.number = progress.next_round
    if event.format == Format.ROUND_ROBIN and progress.seeds:
        # A round robin is one schedule, so all its rounds share a seed.
        round.seed = progress.seeds[0]
    round.seed = round.seed or secrets.token_hex(8)
    round.save(force_insert=True)
    places = [(slot, place) for slot, place in enumerate(plan(progress, round.seed)) if place.a]
    _store_matches(caller, progress, round, [(slot, place) for slot, place in places if place.b])
    had = Counter(rest.key for rest in progress.rests)
    Bye.objects.bulk_create(
        Bye(round=round, entrant=progress.entrants[key], slot=slot, scored=bye_scores(event, had[key]))
        for slot, ((key, *_), opponents) in places
        if not opponents
    )
    return round


def bye_scores(event: Event, byes_so_far: int) -> bool:
    """In a round robin only one bye a leg earns points, however long a late arrival keeps others waiting."""
    return event.format != Format.ROUND_ROBIN or byes_so_far < event.legs


def plan(progress: Progress, seed: str) -> list[Place]:
    """The next round, slot by slot. Stores nothing."""
    event, byes = progress.event, [rest.key for rest in progress.rests]
    if event.format == Format.MIXER:
        seated = [fixture.sides for fixture in progress.fixtures]
        mixed = draw_mixer(progress.active, seated, byes, "bye" if event.leftovers == "bye" else "play", seed)
        return [*(Place(*sides) for sides in mixed.tables), *(Place((key,)) for key in mixed.byes)]
    if event.format == Format.KNOCKOUT:
        done = progress.rounds_drawn
        ties = following_ties(progress.came_through(done)) if done else opening_ties(seeding(progress))
        return [Place((a,), (b,)) if a and b else Place(tuple(filter(None, (a, b)))) for a, b in ties]
    draw: Draw
    if event.format == Format.SWISS:
        points = facts_of(event).points("pairs")
        draw = draw_swiss({key: points[key] for key in progress.active}, progress.meetings, byes, seed)
    else:
        draw = draw_round_robin(progress.active, progress.meetings, event.legs, seed)
    return [*(Place((a,), (b,)) for a, b in draw.meetings), *(Place((key,)) for key in draw.byes)]


def _store_matches(
    caller: Caller, progress: Progress, round: Round, places: Sequence[tuple[int, Place]]
) -> None:
    event, now = progress.event, timezone.now()
    club = event.club
    rules = HouseRules.from_dict(
        club.rules, event.season.rules if event.season else {}, event.rules
    ).as_dict()
    shared = {"club": club, "season": event.season, "event": event, "round": round, "rules": rules}
    times = {"played_at": round.starts_at or now, "created_at": now, "changed_at": now}

    def players(keys: tuple[str, ...]) -> list[UUID]:
        return [player for key in keys for player in progress.entrants[key].player_ids]

    partners = (
        {} if event.of_pairs else _pairs(club, (players(side) for _, place in places for side in place))
    )

    def pair(keys: tuple[str, ...]) -> UUID | None:
        return progress.entrants[keys[0]].pair_id or partners.get(frozenset(players(keys)))

    matches = []
    for (slot, (a, b)), table in zip(places, chain(_open_tables(event), repeat(None)), strict=False):
        match = Match(slot=slot, table_id=table, pair_a_id=pair(a), pair_b_id=pair(b), **shared, **times)
        match.needs_confirmation = club.require_confirmation
        seat(match, {"a": players(a), "b": players(b)})
        settle(match, ())
        matches.append(match)
    Match.objects.bulk_create(matches)
    HistoryEntry.objects.bulk_create(first_entry(match, caller.actor) for match in matches)


def _pairs(club: Club, sides: Iterable[Sequence[UUID]]) -> dict[frozenset[UUID], UUID]:
    """The pairs of a mixer's partners, made as needed in two queries."""
    wanted = sorted(sorted(side) for side in sides if len(side) == 2)
    new = [Pair(club=club, first_id=first, second_id=second) for first, second in wanted]
    Pair.objects.bulk_create(new, ignore_conflicts=True)
    found = club.pairs.filter(
        first__in=[first for first, _ in wanted], second__in=[last for _, last in wanted]
    )
    return {frozenset(players): id for id, *players in found.values_list("id", "first", "second")}


def _open_tables(event: Event) -> list[UUID]:
    """In their order, but those that something else is using come last."""
    waiting = Q(status=Status.SCHEDULED, played_at__lte=timezone.now())
    others = Match.objects.filter(Q(status=Status.PLAYING) | waiting, club=event.club_id).exclude(event=event)
    tables = event.club.tables.filter(open=True).annotate(busy=Exists(others.filter(table=OuterRef("pk"))))
    return list(tables.order_by("busy", "created_at", "id").values_list("id", flat=True))
