"""Making one sheet of what two phones kept."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid
from common.retries import id_reused
from games import history
from games.access import existing, require_open, require_scoring
from games.alignment import align
from games.callers import Caller
from games.cards import require_dealer
from games.hands import MAX_HANDS
from games.models import EnteredHand, Match
from games.operations import hands
from games.operations.changing import HeldMatch
from games.operations.hands import Entry, hand_conflict
from games.scopes import KEY_LIFE
from games.totals import ScoredMatch, replay
from players.changes import operation
from scoring.sheet import Sheet


@dataclass(frozen=True)
class SecondSheet:
    """All that a sender has entered since the hand `after`, and what a person has chosen."""

    after: UUID | None
    hands: Sequence[Entry]
    separate: Collection[UUID] = ()
    remove: Collection[UUID] = ()


class Line(NamedTuple):
    stored: EnteredHand | None
    sent: EnteredHand | None


class Preview(NamedTuple):
    """The match as it is, the lines that would follow `after`, and the whole sheet as it would be."""

    scored: ScoredMatch
    lines: Sequence[Line]
    sheet: Sheet


def preview(caller: Caller, match_id: UUID, second: SecondSheet) -> Preview:
    with operation():
        plan = _Plan(_hold(caller, match_id), second)
        _require_asking(caller, plan.match)
        return Preview(plan.held.unchanged(), plan.lines, replay(plan.match, (r.hand for r in plan.sheet)))


def reconcile(caller: Caller, match_id: UUID, second: SecondSheet, version: int) -> ScoredMatch:
    """Carries out the preview that had this `version`."""
    with operation():
        held = _hold(caller, match_id)
        plan = _Plan(held, second)
        changes_sheet = plan.added or plan.removed
        # A repeat finds nothing left to do, whatever has become of the match since.
        if (second.hands or second.remove) and not (changes_sheet or plan.duplicates):
            return held.unchanged()
        _require_asking(caller, held.match)
        if version != held.match.version:
            raise hand_conflict()
        if changes_sheet:
            held.require_unlocked()
            require_scoring(caller, held.match)
        for row in plan.duplicates:
            hands.store(held, row)
        return _rewrite(plan) if changes_sheet else held.unchanged()


def _hold(caller: Caller, match_id: UUID) -> HeldMatch:
    match = existing(caller, Match.objects.held().select_related("club", "round").filter(pk=match_id).first())
    require_reconciling(caller, match)
    return HeldMatch(caller, match)


def require_reconciling(caller: Caller, match: Match) -> None:
    if not _just_over(caller, match):
        require_scoring(caller, match, even_if_closed=True)


def _require_asking(caller: Caller, match: Match) -> None:
    require_open(None if _just_over(caller, match) else caller.table)


def _just_over(caller: Caller, match: Match) -> bool:
    """Whether it is the caller's table's, and has lately ended or been locked, which is its last change."""
    since = match.changed_at if match.locked else match.ended_at
    own = caller.table is not None and caller.table.id == match.table_id
    return own and since is not None and since >= timezone.now() - KEY_LIFE


class _Plan:
    """Works out what a second sheet would do to a held match. It changes nothing."""

    def __init__(self, held: HeldMatch, second: SecondSheet) -> None:
        self.held, self.match, self.second = held, held.match, second
        self.removed = self._to_remove()
        # The hand that each sent id already names, as after a lost answer.
        self.known: dict[UUID, EnteredHand | None] = {}
        self.sent = self._sent_rows()
        kept = [row for row in held.hands if row not in self.removed]
        place = hands.position_of(held, second.after) if second.after else 0
        shared = [row for row in kept if (row.position or 0) <= place]
        self.lines = self._line_up(kept[len(shared) :])
        self.sheet = shared + [row for line in self.lines if (row := line.stored or line.sent)]
        self.added = [sent for stored, sent in self.lines if sent and not stored]
        self.duplicates = []
        for stored, sent in self.lines:
            if stored and sent and sent.id not in self.known:
                sent.duplicate_of = stored.id
                self.duplicates.append(sent)
        if len(self.sheet) > MAX_HANDS:
            raise Conflict("too_many_hands", hands.too_many_hands())
        for row in self.added:
            within = f"hands.{self.sent.index(row)}.record"
            require_dealer(self.match, row, self.sheet.index(row), within)

    def _to_remove(self) -> list[EnteredHand]:
        rows = []
        for index, id in enumerate(self.second.remove):
            if (row := hands.named(self.held, id)) is None:
                raise Invalid("does_not_exist", gettext("This match has no such hand."), f"remove.{index}")
            rows.append(row)
        return [row for row in self.held.hands if row in rows]

    def _sent_rows(self) -> list[EnteredHand]:
        second = self.second
        ids = [entry.id for entry in second.hands]
        for index, id in enumerate(second.separate):
            if id not in ids:
                message = gettext("No hand with this id was sent.")
                raise Invalid("does_not_exist", message, f"separate.{index}")
        earlier = EnteredHand.objects.in_bulk(ids)
        rows: dict[UUID, EnteredHand] = {}
        for index, (entry, after) in enumerate(zip(second.hands, [second.after, *ids], strict=False)):
            # Fingerprinted as if sent by itself, so that either way of sending it repeats the other.
            row = replace(entry, after=after).row_in(self.match, f"hands.{index}")
            if row.id in rows:
                raise Invalid("invalid", gettext("Each hand needs an id of its own."), f"hands.{index}.id")
            rows[row.id] = row
            if old := earlier.get(row.id):
                repeated = old.fingerprint == row.fingerprint or old.facts == row.facts
                if old.match_id != self.match.id or not repeated:
                    raise id_reused()
                if not (old.duplicate_of and row.id in second.separate):
                    self.known[row.id] = hands.named(self.held, row.id)
        return list(rows.values())

    def _line_up(self, stored: Sequence[EnteredHand]) -> list[Line]:
        sent, known, separate = self.sent, self.known, set(self.second.separate)
        stored_values = [hands.value_in(self.match, row.hand) for row in stored]
        sent_values = [hands.value_in(self.match, row.hand) for row in sent]
        spoken_for = set(known.values())

        def worth(i: int, j: int) -> int:
            if sent[j].id in known:
                # More than any number of hands that are only alike.
                return (MAX_HANDS + 1) * (known[sent[j].id] is stored[i])
            alike = stored_values[i].same_entry_as(sent_values[j])
            return alike and stored[i] not in spoken_for and sent[j].id not in separate

        tapped = zip(sent, self.second.hands, strict=True)
        sent_at = [None if entry.age is None else row.entered_at.timestamp() for row, entry in tapped]
        lines = [
            Line(None if i is None else stored[i], None if j is None else sent[j])
            for i, j in align([row.entered_at.timestamp() for row in stored], sent_at, worth)
        ]
        # A hand that arrived before, and has been removed since, does not come back.
        return [line for line in lines if line.stored or (line.sent and line.sent.id not in known)]


def _rewrite(plan: _Plan) -> ScoredMatch:
    held, match = plan.held, plan.match
    steps: list[tuple[str, object, object]] = [
        ("hand_removed", hands.strike(held, row), None) for row in plan.removed
    ]
    # An id that was taken for a duplicate, and that a person has called separate, becomes a hand's own.
    EnteredHand.objects.filter(pk__in=[row.id for row in plan.added]).delete()
    held.rows = [row for row in held.rows if row not in plan.added]
    for row in plan.added:
        before = next((later.id for later in plan.sheet[plan.sheet.index(row) :] if later.position), None)
        row.position, row.inserted = hands.make_room(held, before), before is not None
        hands.store(held, row)
        steps.append(("hand_inserted" if before else "hand_entered", None, hands.described(held, row)))
    # History has a row for each hand, but the sheet is replayed only once it is whole.
    match.changed_at = timezone.now()
    for step in steps[:-1]:
        match.version += 1
        history.entry(match, held.caller.actor, *step).save(force_insert=True)
    return held.correct(*steps[-1])
