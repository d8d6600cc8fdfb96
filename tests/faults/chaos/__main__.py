"""`make chaos`. Exits 1 if a hand was lost or doubled, or a promise of docs/faults.md was not kept."""

import argparse
import sys
import time
from functools import partial

from tests.faults.chaos import stages
from tests.faults.chaos.night import Night

STAGES = {
    "cluster": stages.cluster,
    "embedded": stages.embedded,
    "full-postgres": stages.full_postgres,
    "full-sqlite": stages.full_sqlite,
}
SLOWER_AT_MOST = 0.2
# The phone gives up after 8.
QUICK = 6
FRESH_WITHIN = 30

say = partial(print, flush=True)


def share(answers, fraction):
    times = sorted(answer.seconds for answer in answers)
    return times[min(len(times) - 1, int(fraction * len(times)))]


def spread(answers):
    median, p99, most = (f"{1000 * share(answers, fraction):.0f}" for fraction in (0.5, 0.99, 1))
    return f"{len(answers)} answers, median {median} ms, p99 {p99} ms, slowest {most} ms"


def judge(report):
    """Prints the figures, and yields each promise about time that they break."""
    fresh = sorted(window.fresh_after for window in report.faults)
    say(f"  {report.hands} hands in {report.matches} matches, {len(report.faults)} faults")
    say(f"  requests with no answer: {sum(entry.status == 0 for entry in report.entries)}")
    say(f"  retries that found their hand or match already stored: {report.already_stored}")
    say(f"  {report.changes} changes followed; webhook messages that came again: {report.delivered_again}")
    say(f"  standings fresh after: median {fresh[len(fresh) // 2]:.1f} s, slowest {fresh[-1]:.1f} s")
    say(f"  entry with nothing broken: {spread(calm := report.entries_during(None))}")
    for window in (window for window in report.faults if window.fresh_after > FRESH_WITHIN):
        yield f"{window.fault.name}: the standings took {window.fresh_after:.0f} s"
    if entries := report.entries_during(stages.BACKGROUND):
        say(f"  entry with Redis or workers broken: {spread(entries)}")
        if share(entries, 0.99) > share(calm, 0.99) + SLOWER_AT_MOST:
            yield "entry was over 200 ms slower without Redis or workers"
        if any(entry.status not in (200, 201) for entry in entries):
            yield "entry failed without Redis or workers"
    if entries := report.entries_during(stages.DATABASE):
        if refused := [entry for entry in entries if entry.status == 503]:
            say(f"  503 with the database broken: {spread(refused)}")
        else:
            yield "the database was broken, and there was no 503"
        if late := [entry for entry in entries if entry.status == 0 or entry.seconds > QUICK]:
            yield f"the database was broken, and {len(late)} entries had no answer within {QUICK} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stage", action="append", choices=STAGES, help="only this; may be repeated")
    parser.add_argument("--hands", type=int, default=10_000)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--tables", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    failed = False
    for name in given.stage or STAGES:
        say(f"{name}:")
        start = time.monotonic()
        size = {"hands": 0, "faults": 2} if "full" in name else {"hands": given.hands, "faults": given.faults}
        with STAGES[name]() as stage:
            night = Night(stage, tables=given.tables, pace=0.8, seed=given.seed)
            report = night.play(**size, calm=3 if "full" in name else 5, say=lambda line: say(f"    {line}"))
        failures = [*report.failures, *judge(report)]
        for line in failures or ["no hand or change lost or doubled; avinas verify is clean"]:
            say(f"  {'FAILED: ' if failures else ''}{line}")
        say(f"  took {time.monotonic() - start:.0f} s")
        failed = failed or bool(failures)
    sys.exit(failed)


main()
