from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.alignment import align


def merged(stored, sent, stored_at=None, sent_at=None):
    """Capitals are on both sheets; "<" marks a hand only stored, and ">" one only sent."""
    lines = align(
        stored_at or [0] * len(stored), sent_at or [None] * len(sent), lambda i, j: stored[i] == sent[j]
    )
    return " ".join(
        f">{sent[j]}" if i is None else f"<{stored[i]}" if j is None else stored[i].upper() for i, j in lines
    )


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (("xyz", "wxyz"), ">w X Y Z"),
        (("", ""), ""),
        (("xy", "vw"), "<x <y >v >w"),
        (("xy", "vw", [30, 40], [10, 20]), ">v >w <x <y"),
        (("xy", "vw", [10, 30], [20, 40]), "<x >v <y >w"),
        (("x", "v", [10], [10]), "<x >v"),
        (("xx", "x"), "X <x"),
        (("x", "xyx", [30], [10, 20, 31]), ">x >y X"),
        (("xy", "v", [90, 20], [30]), "<x <y >v"),
    ],
)
def test_runs_are_lined_up(runs, expected):
    assert merged(*runs) == expected


RUN = st.lists(st.tuples(st.sampled_from("xyz"), st.floats(0, 99)), max_size=8)


@given(RUN, RUN)
def test_each_run_keeps_its_order_and_as_many_as_can_be_are_paired(stored, sent):
    def alike(i, j):
        return stored[i][0] == sent[j][0]

    @cache
    def most(i, j):
        if i == len(stored) or j == len(sent):
            return 0
        return 1 + most(i + 1, j + 1) if alike(i, j) else max(most(i + 1, j), most(i, j + 1))

    lines = align([at for _, at in stored], [at for _, at in sent], alike)
    assert [i for i, _ in lines if i is not None] == list(range(len(stored)))
    assert [j for _, j in lines if j is not None] == list(range(len(sent)))
    assert [alike(*line) for line in lines if None not in line] == [True] * most(0, 0)
