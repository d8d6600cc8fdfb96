"""Each format is played to its end, untidily. With `SOAK` set, for every field from 0 to 41."""

import os
from random import Random

import pytest

from games.models import Status
from games.operations.endings import remove_ruling, rule
from games.operations.matches import mend_match
from leagues.formats.base import progress_of
from leagues.operations.brackets import settle_conflicts
from leagues.operations.drawing import draw_round
from leagues.operations.entrants import change_entrant
from leagues.operations.leaving import withdraw
from leagues.operations.teams import award_tie
from leagues.verification import broken_invariants
from tests.leagues import model
from tests.leagues.nights import ORGANISER, League, Night

# Nothing here depends on the database, and it is slow.
pytestmark = pytest.mark.once


FORMATS = {
    "groups": lambda n: (
        "round_robin",
        {"groups": max(2, n // 4), "playoff": {"size": 6, "third_place": True}},
    ),
    "swiss": lambda n: ("swiss", {"round_limit": 2, "playoff": {"size": 4, "best_of": 3}}),
    "knockout": lambda n: ("knockout", {"playoff": {"third_place": True, "final_best_of": 5}}),
    "manual": lambda n: ("manual", {"round_limit": 2}),
    "teams": lambda n: ("round_robin", {"boards": 2, "groups": max(2, n // 3), "playoff": {"size": 4}}),
    "cup of teams": lambda n: ("knockout", {"boards": 2, "playoff": {"third_place": True}}),
}
SIZES = range(42) if os.environ.get("SOAK") else (0, 1, 3, 4, 9)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("kind", FORMATS)
def test_it_comes_to_an_end_with_a_place_for_everyone(cast, kind, size):
    format, settings = FORMATS[kind](size)
    night = (League if "boards" in settings else Night)(cast, format, size, **settings)
    event, random = cast.club.events.get(pk=night.id), Random(f"{kind} {size}")
    for _ in range(200):
        if not next_step(event, random):
            break
        model.check(event)
    else:
        pytest.fail("It never ends.")
    progress = progress_of(event)
    assert progress.obstacle().code == "event_over"
    assert progress.over or len(progress.active) < (4 if event.groups and not progress.rounds else 2)
    assert len(night.api.get(f"{night.path}placings/")["results"]) == size
    assert list(broken_invariants(cast.club)) == []


def next_step(event, random):
    """Does what the board asks for, as an organiser would. False at the end."""
    progress = progress_of(event)
    code = (obstacle := progress.obstacle()) and obstacle.code
    if progress.bracket and progress.bracket.conflicts:
        settle_conflicts(ORGANISER, event, random.choice(["replay", "stand"]))
    elif progress.open_matches:
        play(progress, random)
    elif code == "tie_at_cut":
        for place, key in enumerate(progress.bracket.cut.level):
            change_entrant(ORGANISER, progress.entrants[key], decider=random.randrange(100) * 100 + place)
    elif not code:
        keys = [progress.field[key].id for key in progress.active]
        pairings = list(zip(keys[::2], keys[1::2], strict=False)) if progress.by_hand else None
        draw_round(ORGANISER, event, progress.next_round, pairings=pairings)
        if random.random() < 0.3:
            leaver = progress.entrants[random.choice(progress.active)]
            withdraw(ORGANISER, leaver, random.choice(["forfeit", "void"]))
    else:
        return False
    return True


def play(progress, random):
    event = progress.event
    earlier = list(
        event.matches.counted().filter(locked=True, reason="awarded").order_by("round__number", "slot")
    )
    for fixture in progress.open_matches:
        if fixture.status == Status.SCHEDULED and random.random() < 0.1:
            rule(ORGANISER, fixture.id, "double_forfeit")
        elif event.boards and fixture.status != Status.SCHEDULED:
            award_tie(ORGANISER, progress.team_ties[fixture.round, fixture.tie], "a")
        else:
            mend_match(ORGANISER, fixture.id, locked=False)
            rule(ORGANISER, fixture.id, "award", random.choice("ab"))
    if earlier and random.random() < 0.5:
        match = random.choice(earlier)
        mend_match(ORGANISER, match.id, locked=False)
        remove_ruling(ORGANISER, match.id)
        rule(ORGANISER, match.id, "award", "b" if match.winner == "a" else "a")
