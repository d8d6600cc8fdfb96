"""Any run of entries and corrections leaves what a fresh replay of the surviving hands gives."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from common.refusals import Conflict
from games.callers import system
from games.models import Match
from games.operations.hands import Entry, correct_hand, enter_hand, remove_hand
from games.queries import scored_match
from games.verification import verify_matches
from scoring.penalties import possible_hands
from scoring.sheet import score

STEPS = st.tuples(
    st.sampled_from(["add", "add", "add", "insert", "correct", "remove"]),
    st.sampled_from(list(possible_hands())),
    st.integers(0, 30),
)


def test_any_run_of_changes_leaves_what_a_fresh_replay_gives(cast):
    caller = system("test")

    @settings(max_examples=30)
    @given(st.lists(STEPS, min_size=10, max_size=25))
    def run(steps):
        match = Match.objects.get(pk=cast.match(rules={"target_marks": 6})["id"])
        expected = []
        for action, hand, index in steps:
            rows = scored_match(match).hands
            index %= len(rows) or 1
            if action == "add" or not rows:
                with suppress(Conflict):
                    enter_hand(caller, match.id, Entry(hand, after=rows[-1].id if rows else None))
                if score(expected, rules=match.house_rules).outcome is None:
                    expected.append(hand)
            elif action == "insert":
                if enter_hand(caller, match.id, Entry(hand, before=rows[index].id)).created:
                    expected.insert(index, hand)
            elif action == "correct":
                correct_hand(caller, match.id, rows[index].id, hand)
                expected[index] = hand
            else:
                remove_hand(caller, match.id, rows[index].id)
                del expected[index]
        match.refresh_from_db()
        fresh = score(expected, rules=match.house_rules)
        assert ((match.rams_a, match.rams_b), (match.marks_a, match.marks_b)) == (fresh.rams, fresh.marks)
        assert match.reason == (fresh.outcome.reason if fresh.outcome else "")
        stored = scored_match(match).sheet
        assert [line.valuation for line in stored.lines] == [line.valuation for line in fresh.lines]

    run()
    assert list(verify_matches()) == []
