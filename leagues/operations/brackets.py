"""Following a result through its bracket: the next match of a series, and the seats that rest on it."""

from typing import Any, Literal
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Conflict
from games.access import require_not_closed
from games.callers import Caller
from games.history import who_sits
from games.models import Event, Match, Round
from games.operations.changing import HeldMatch
from games.operations.seats import mark_stand_ins, seat, stand_ins_at
from leagues.draws.draw import Place
from leagues.draws.knockout import Lines
from leagues.formats.base import Format, progress_of
from leagues.operations.drafts import Draft
from leagues.operations.holding import holding_event, record_competition
from players.changes import Type, record
from scoring.seats import SIDES, Side

Remedy = Literal["replay", "stand"]


def on_tie_changed(caller: Caller, match: Match, **kwargs: Any) -> None:
    if match.event and not match.replayed:
        follow_through(caller, match.event)


def follow_through(caller: Caller, event: Event) -> None:
    """Call it with the club held."""
    while (bracket := (progress := progress_of(event)).bracket) and bracket.drawn:
        if mended := bracket.free_to_mend():
            for (number, place), lines in mended.items():
                refill(caller, progress, progress.rounds[number - 1], place, lines)
        elif surplus := bracket.surplus():
            Match.objects.filter(pk__in=[fixture.id for fixture in surplus]).delete()
            record(caller, Type.ROUND_CHANGED, progress.rounds[surplus[0].round - 1].subject, results=False)
        else:
            for number, place in bracket.due_to_go_on():
                _go_on(caller, progress, progress.rounds[number - 1], place)
            return


def _go_on(caller: Caller, progress: Format, round: Round, place: int) -> None:
    tie, draft = progress.tie_at(round.number, place), Draft(caller, progress)
    table = tie.fixtures[-1].table
    draft.add_tie(round, place, Place.of(*tie.keys), iter([UUID(table)] if table else []))
    draft.store()
    record(caller, Type.ROUND_CHANGED, round.subject, results=False)


def refill(caller: Caller, progress: Format, round: Round, place: int, lines: Lines) -> None:
    """Gives a tie in which nothing has begun, or a bye, to these entrants. A match of pairs keeps its id."""
    draft, (a, b) = Draft(caller, progress), lines
    matches = list(round.matches.filter(tie=place, replayed=False).order_by("slot").held())
    record(caller, Type.ROUND_CHANGED, round.subject)
    if a and b and matches and progress.event.of_pairs:
        _reseat(HeldMatch(caller, matches[0]), draft, round, {"a": a, "b": b})
        return
    tables = [match.table_id for match in matches or round.matches.filter(tie=place).order_by("slot")]
    Match.objects.filter(pk__in=[match.pk for match in matches]).delete()
    round.team_ties.filter(place=place).delete()
    round.byes.filter(slot=place).delete()
    if a and b:
        draft.add_tie(round, place, Place.of(a, b), iter(tables))
    elif key := a or b:
        draft.add_bye(round, place, key)
    draft.store()


def _reseat(held: HeldMatch, draft: Draft, round: Round, keys: dict[Side, str]) -> None:
    match, before = held.match, who_sits(held.match)
    sides, stand_ins = match.sides, stand_ins_at(match)
    for side in SIDES:
        if str(getattr(match, f"pair_{side}_id")) != keys[side]:
            sides[side], pair = draft.lineup(round, [keys[side]])
            stand_ins |= set(sides[side]) - set(draft.progress.field[keys[side]].players)
            setattr(match, f"pair_{side}_id", pair)
    if len({*sides["a"], *sides["b"]}) < len(sides["a"]) + len(sides["b"]):
        # A stand-in of the side that stays belongs to the pair that comes.
        sides, stand_ins = {side: list(draft.progress.field[keys[side]].players) for side in SIDES}, set()
    seat(match, sides)
    mark_stand_ins(match, stand_ins)
    held.correct("mended", before, who_sits(match))


def settle_conflicts(caller: Caller, event: Event, remedy: Remedy, tie: int | None = None) -> None:
    """For the ties of the earliest round that has a conflict, or with `tie` for the one at that place.

    Replaying voids what the wrong entrants played, and seats the right ones.
    """
    with holding_event(caller, event) as event:
        require_not_closed(event)
        progress = progress_of(event)
        bracket = progress.bracket
        conflicts = bracket.conflicts if bracket else {}
        if bracket and tie is not None:
            conflicts = {
                (number, place): lines
                for (number, place), lines in conflicts.items()
                if place == tie or number == bracket.last
            }
        if not (bracket and conflicts):
            message = gettext("The bracket has no conflict there. It may have been settled already.")
            raise Conflict("no_conflict", message)
        for (number, place), lines in conflicts.items():
            round = progress.rounds[number - 1]
            if remedy == "stand":
                for key in filter(None, set(lines) ^ set(bracket.outcome(number, place).lines)):
                    entrant = progress.entrants[key]
                    entrant.stands_in = sorted({*entrant.stands_in, number})
                    entrant.save(update_fields=["stands_in"])
                continue
            if (number, place) in bracket.ties and bracket.ties[number, place].begun:
                for match in round.matches.filter(tie=place, replayed=False).held():
                    _set_aside(HeldMatch(caller, match))
            refill(caller, progress, round, place, lines)
        follow_through(caller, event)
        record_competition(caller, event)


def _set_aside(held: HeldMatch) -> None:
    match, before = held.match, held.match.ruling
    match.ruling, match.replayed, match.locked = {"kind": "void", "side": None, "note": ""}, True, True
    held.correct("ruling_set", before, match.ruling)
