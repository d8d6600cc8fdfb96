"""Drawing rounds."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from common.retries import earlier_try, fingerprint_of
from games.access import require, require_not_closed
from games.callers import Caller
from games.models import Event, Round
from games.operations.batches import hold_matches, lock_matches
from games.queries import find_event
from leagues.draws.draw import Meeting
from leagues.formats.base import Format, progress_of
from leagues.operations.competitions import MAX_ROUNDS, require_within
from leagues.operations.drafts import Draft
from leagues.operations.holding import holding_event
from leagues.queries.events import DrawnRound, drawn_rounds
from players.abilities import Ability
from players.changes import Type, last_change, record

MAX_FIXTURES = 5000
MAX_DAYS_APART = 366
MOST_PLANNINGS = 5
# These leave a round robin's schedule as it was planned.
HARMLESS = [type for type in Type if type.startswith("match.") or type.endswith(".published")]


def draw_round(
    caller: Caller,
    event: Event,
    number: int,
    starts_at: datetime | None = None,
    *,
    pairings: Sequence[Sequence[UUID]] | None = None,
    tables: Sequence[UUID | None] = (),
    seed: str | None = None,
    id: UUID | None = None,
) -> tuple[DrawnRound, bool]:
    """Draws round `number`, or returns it if it exists: two people may press the button together.

    Each of the `pairings` takes its own of the `tables`, if that is free.
    """
    with holding_event(caller, event) as event:
        require_within(number, 1, MAX_ROUNDS, "number")
        content = (event.id, number, starts_at and starts_at.timestamp(), *(pairings or ()))
        progress, fingerprint = progress_of(event), fingerprint_of(content) if id else ""
        if round := earlier_try(Round, id, fingerprint) or next(
            iter(progress.rounds[number - 1 : number]), None
        ):
            return drawn_rounds([round])[0], False
        follows_results = event.playoff or not progress.draws_ahead
        if follows_results:
            # No correction may slip in between reading the results and locking them.
            hold_matches(event.matches.filter(locked=False))
        if obstacle := progress.obstacle():
            raise obstacle
        if number != progress.next_round:
            message = gettext("Round %(number)d is the next to be drawn.")
            raise Conflict("round_skipped", message % {"number": progress.next_round}, "number")
        locks = progress.next_bracket or not progress.draws_ahead
        round = Round(id=id or uuid4(), fingerprint=fingerprint, starts_at=starts_at, seed=seed or "")
        draft = Draft(caller, progress)
        _plan(draft, round, _checked(progress, pairings), () if event.boards else tables)
        if locks:
            lock_matches(caller, event.matches.all(), "next_round")
        draft.store()
        (drawn,) = draft.drawn()
        record(
            caller,
            Type.ROUND_DRAWN,
            round.subject,
            results=bool(drawn.byes or starts_at or progress.bracket or draft.new_groups),
        )
        return drawn, True


def _plan(
    draft: Draft, round: Round, pairings: Sequence[Meeting] = (), tables: Sequence[UUID | None] = ()
) -> None:
    progress = draft.progress
    round.event, round.number, bracket = progress.event, progress.next_round, progress.next_bracket
    round.seed = round.seed or uuid4().hex[-16:]
    round.stage = bracket.stage if bracket else Round.Stage.MAIN
    draft.add_round(round, bracket.plan() if bracket else progress.plan(round.seed, pairings), tables)


def _checked(progress: Format, pairings: Sequence[Sequence[UUID]] | None) -> list[Meeting]:
    """Entrants are named by their own ids, or by their pairs' or teams'."""
    if progress.by_hand != bool(pairings):
        message = (
            gettext("Say who plays whom.") if progress.by_hand else gettext("This format makes its own draw.")
        )
        raise Invalid("required" if progress.by_hand else "invalid", message, "pairings")
    if not pairings:
        return []
    free = {str(id): key for key in progress.active for id in (key, progress.field[key].id)}
    keys: list[str] = []
    for index, id in ((index, str(id)) for index, pairing in enumerate(pairings) for id in pairing):
        if id not in free:
            raise Invalid(
                "does_not_exist",
                gettext("They are not entered in this event, or have left."),
                f"pairings.{index}",
            )
        if free[id] in keys:
            message = gettext("%(name)s is named twice.") % {"name": progress.entrants[free[id]].name}
            raise Invalid("invalid", message, f"pairings.{index}")
        keys.append(free[id])
    return list(zip(keys[::2], keys[1::2], strict=True))


def draw_fixtures(caller: Caller, event: Event, starts_at: datetime, every_days: int = 7) -> list[DrawnRound]:
    """Draws all that is left of a round robin, at the same hour on the club's clock. Returns the new rounds."""
    require(caller, event.club, Ability.ORGANISE)
    require_within(every_days, 1, MAX_DAYS_APART, "every_days")
    # Planning takes seconds in a large league, and on SQLite no table could score meanwhile.
    for _ in range(MOST_PLANNINGS):
        seen = last_change(event.club_id)
        event = find_event(caller, event.pk)
        draft = _schedule(caller, event, starts_at, every_days)
        with holding_event(caller, event):
            if event.club.changes.filter(number__gt=seen).exclude(type__in=HARMLESS).exists():
                continue
            draft.store()
            for round in draft.rounds:
                record(caller, Type.ROUND_DRAWN, round.subject)
        return draft.drawn()
    raise Conflict(
        "club_changed", gettext("The club kept changing while the fixtures were planned. Try again.")
    )


def _schedule(caller: Caller, event: Event, starts_at: datetime, every_days: int) -> Draft:
    require_not_closed(event)
    progress = progress_of(event)
    if not progress.draws_ahead:
        raise Conflict("wrong_format", gettext("Only a round robin can be drawn ahead."))
    if progress.meetings_left() * (event.boards or 1) > MAX_FIXTURES:
        message = gettext("At most %(limit)d fixtures can be drawn at once. Draw them round by round.")
        raise Conflict("too_many_fixtures", message % {"limit": MAX_FIXTURES})
    if not progress.rounds and (obstacle := progress.obstacle()):
        raise obstacle
    draft = Draft(caller, progress)
    while not (progress.next_bracket or progress.obstacle()) and progress.next_round <= MAX_ROUNDS:
        _plan(
            draft,
            Round(
                starts_at=starts_at.astimezone(event.club.zone)
                + timedelta(days=every_days * len(draft.rounds))
            ),
        )
    return draft
