"""Two events at once, through the real operations in any order. `SOAK=20` runs twenty times as many."""

import io
import os
from contextlib import suppress
from uuid import UUID

from django.db import transaction
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from common.refusals import Conflict, Invalid
from games.models import Match, Status
from games.operations import endings
from games.operations.hands import Entry, enter_hand
from games.operations.matches import mend_match
from games.operations.table_plan import seat_waiting
from games.operations.tables import add_table, open_tables
from games.queries import offered_match, tables_of
from games.verification import verify_matches
from leagues.formats.base import progress_of, table_of
from leagues.operations import brackets, drawing, entrants, events, leaving, rounds, swaps
from leagues.verification import broken_invariants
from players.changes import last_change
from players.queries import roster
from records.club_file.writing import write_club
from records.importing.operations import import_here
from records.people.merging import merge_players, verify_merges
from scoring.hands import Hand
from scoring.paper import PaperResult
from tests.cast import Cast
from tests.leagues import model
from tests.leagues.nights import ORGANISER, League, Night

EVENTS = [
    ("mixer", 5, {"leftovers": "bye"}),
    ("mixer", 7, {}),
    ("swiss", 5, {}),
    ("swiss", 4, {"round_limit": 1, "playoff": {"size": 2, "best_of": 3}}),
    ("round_robin", 3, {}),
    ("round_robin", 4, {"groups": 2, "playoff": {"size": 4, "third_place": True}}),
    ("knockout", 5, {"playoff": {"third_place": True}}),
    ("knockout", 4, {}),
    ("manual", 5, {}),
    ("round_robin", 3, {"boards": 2}),
    ("knockout", 3, {"boards": 2}),
]
# Rules choose by number among whatever there is, so that what Hypothesis draws never depends on the state.
ANY, SIDE = st.integers(0, 59), st.sampled_from("ab")


def pick(things, number):
    things = list(things)
    if not things:
        raise Invalid("none", "There is nothing to choose from.")
    return things[number % len(things)]


def act(**arguments):
    """A step of the night. It is either carried out or refused, and a refusal leaves no trace."""

    def decorate(step):
        def attempt(self, which, **values):
            before, event = last_change(self.club.id), self.club.events.get(pk=self.nights[which].id)
            try:
                step(self, event, **values)
            except (Invalid, Conflict):
                assert last_change(self.club.id) == before

        attempt.__name__ = step.__name__
        return rule(which=st.sampled_from([0, 0, 1]), **arguments)(attempt)

    return decorate


class UntidyNight(RuleBasedStateMachine):
    @initialize(kinds=st.lists(st.sampled_from(EVENTS), min_size=2, max_size=2), confirm=st.booleans())
    def open_the_hall(self, kinds, confirm):
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        self.cast = Cast(require_confirmation=confirm)
        self.club, self.final, self.checked = self.cast.club, {}, None
        for number in range(3):
            add_table(ORGANISER, self.club, f"Table {number}")
        self.nights = [
            (League if "boards" in more else Night)(self.cast, name, size, **more)
            for name, size, more in kinds
        ]

    def teardown(self):
        if hasattr(self, "transaction"):
            transaction.set_rollback(True)
            self.transaction.__exit__(None, None, None)

    def match(self, event, number):
        return pick(event.matches.order_by("round__number", "slot"), number)

    def entrant(self, event, number):
        return pick(event.entrants.order_by("created_at"), number)

    def player(self, number):
        return pick(roster(self.club).order_by("created_at"), number)

    @act()
    def enter(self, event):
        night = next(night for night in self.nights if night.id == str(event.id))
        if not event.closed and progress_of(event).takes_latecomers:
            night.keys.append(night.newcomer(len(night.keys)))
            entrants.enter(ORGANISER, event, **{event.entered_by: UUID(night.keys[-1])})

    @act(who=ANY, fixtures=st.sampled_from(["forfeit", "void", "keep"]))
    def leave(self, event, who, fixtures):
        entrant = leaving.withdraw(ORGANISER, self.entrant(event, who), fixtures)
        assert fixtures == "keep" or not leaving.unplayed_by(progress_of(event), entrant.key)

    @act(who=ANY)
    def come_back(self, event, who):
        entrants.change_entrant(ORGANISER, self.entrant(event, who), active=True)

    @act()
    def draw(self, event):
        progress = progress_of(event)
        keys = list(map(UUID, progress.active))
        pairings = list(zip(keys[::2], keys[1::2], strict=False)) if progress.by_hand else None
        drawing.draw_round(ORGANISER, event, progress.next_round, pairings=pairings)
        assert progress_of(event).places_in(progress.next_round).keys() <= set(progress.active)

    @act(side=SIDE)
    def play_the_round_and_draw(self, event, side):
        """Without this, few runs would reach a final."""
        for _ in range(0 if event.closed else 3):
            for match in event.matches.filter(locked=False).exclude(status=Status.FINISHED).order_by("slot"):
                with suppress(Conflict, Invalid):
                    if Match.objects.filter(pk=match.pk).exists():
                        endings.rule(ORGANISER, match.id, "award", side)
        with suppress(Conflict, Invalid):
            for place, entrant in enumerate(event.entrants.order_by("created_at")):
                entrants.change_entrant(ORGANISER, entrant, decider=place)
            drawing.draw_round(ORGANISER, event, event.rounds.count() + 1)

    @act()
    def take_back(self, event):
        rounds.take_back(ORGANISER, pick(event.rounds.order_by("-number"), 0))

    @act(one=ANY, other=ANY)
    def swap(self, event, one, other):
        both = [self.entrant(event, one).id, self.entrant(event, other).id]
        swaps.swap_entrants(ORGANISER, pick(event.rounds.order_by("-number"), 0), both)

    @act(at=ANY, seat=ANY, who=ANY, for_the_night=st.booleans())
    def substitute(self, event, at, seat, who, for_the_night):
        match = self.match(event, at)
        leaves = pick(match.seats.values(), seat)
        leaving.substitute(ORGANISER, match.id, leaves, self.player(who).id, for_the_night=for_the_night)

    @act(at=ANY, side=SIDE)
    def score(self, event, at, side):
        hand = Hand("auction", side, won=False, margin="no_points")
        enter_hand(ORGANISER, self.match(event, at).id, Entry(hand))

    @act(at=ANY, side=SIDE)
    def correct(self, event, at, side):
        match = self.match(event, at)
        with transaction.atomic():
            mend_match(ORGANISER, match.id, locked=False)
            endings.remove_ruling(ORGANISER, match.id)
            corrected = endings.set_result(ORGANISER, match.id, PaperResult.from_dict({"winner": side}))
        assert corrected.match.counts or not match.counts or match.ruling

    @act(at=ANY, ruling=st.sampled_from([("forfeit", "a"), ("award", "b"), ("double_forfeit",), ("void",)]))
    def make_a_ruling(self, event, at, ruling):
        endings.rule(ORGANISER, self.match(event, at).id, *ruling)

    @act(remedy=st.sampled_from(["replay", "stand"]))
    def settle(self, event, remedy):
        brackets.settle_conflicts(ORGANISER, event, remedy)

    @act(closed=st.booleans())
    def close_or_reopen(self, event, closed):
        event = events.change_event(ORGANISER, event, closed=closed)
        self.final.pop(event.id, None)
        self.final |= {event.id: self.figures(event)} if closed else {}

    @act(open=st.booleans())
    def open_or_close_the_tables(self, event, open):
        open_tables(ORGANISER, self.club, open)

    @act(one=ANY, other=ANY)
    def merge(self, event, one, other):
        merge_players(ORGANISER, self.player(one), self.player(other).id)
        self.final = {}

    def figures(self, event):
        return {row["id"]: (row["rank"], row["points"]) for row in table_of(event, progress_of(event).by, {})}

    @invariant()
    def all_holds(self):
        seat_waiting(self.club)
        if self.checked == (change := last_change(self.club.id)):
            return
        self.checked = change
        assert [*broken_invariants(self.club), *verify_matches(), *verify_merges()] == []
        for event in self.club.events.all():
            model.check(event)
            assert self.final.get(event.id) in (None, event.closed and self.figures(event))
        for table in tables_of(self.club):
            due = table.matches.undecided().filter(away=False)
            assert offered_match(table) in ([match.id for match in due] or [None])
        self.export_imports()

    def export_imports(self):
        write_club(self.club, file := io.BytesIO())
        with transaction.atomic():
            copy = Cast("copy").club
            job = import_here(copy, "club.json", file.getvalue())
            assert (job.went_in, copy.matches.count()) == (True, self.club.matches.count()), job.report
            transaction.set_rollback(True)


def test_the_night_holds_together(db):
    # A step takes too long for shrinking, and twenty of them can be read as they are.
    runs = 8 * int(os.environ.get("SOAK", 1))
    run_state_machine_as_test(
        UntidyNight, settings=settings(max_examples=runs, stateful_step_count=20, phases=[Phase.generate])
    )
