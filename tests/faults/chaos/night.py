"""One run: seat the tables, break things in turn, then compare what is stored with what was acknowledged."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from tests.faults.chaos.followers import Follower, StreamFollower, misheard, undelivered
from tests.faults.chaos.phones import Answer, Phone, call, differences
from tests.faults.chaos.stages import BACKGROUND, Fault
from tests.following import Receiver
from tests.services import wait_for

PATIENCE = 300
# A webhook gets one message at a time, and may fall behind a load that no hall could make.
HEARD_WITHIN = 300


class Window(NamedTuple):
    """A stretch of time with one fault, or with None."""

    fault: Fault | None
    start: float
    end: float
    fresh_after: float = 0


@dataclass
class Report:
    hands: int = 0
    matches: int = 0
    already_stored: int = 0
    changes: int = 0
    delivered_again: int = 0
    windows: list[Window] = field(default_factory=list)
    entries: list[Answer] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def faults(self):
        return [window for window in self.windows if window.fault]

    def entries_during(self, part):
        """With None, those of the calm stretches."""
        windows = [window for window in self.windows if (window.fault and window.fault.part) == part]
        return [e for e in self.entries if any(window.start <= e.sent < window.end for window in windows)]


class Night:
    def __init__(self, stage, *, tables, pace, seed):
        self.stage, self.random, self.report = stage, Random(seed), Report()
        self.ports = [server.port for server in stage.servers]
        self.token = stage.site.found_club()
        players = [self.ask("clubs/club/players/", {"name": f"Player {n}"})["id"] for n in range(24)]
        keys = [self.ask("clubs/club/tables/", {"name": f"Table {n}"})["key"] for n in range(tables)]
        self.phones = [Phone(key, players, self.ports, f"{seed} {n}", pace) for n, key in enumerate(keys)]
        self.receiver = Receiver()
        self.ask("clubs/club/webhooks/", {"url": self.receiver.url})
        self.first = self.ask("clubs/club/changes/")["last"]
        self.followers = [
            kind(self.token, self.ports, self.first, f"{seed} follower {n}")
            for n, kind in enumerate([Follower, *[StreamFollower] * 3])
        ]

    def ask(self, path, body=None):
        answer = call(self.ports[0], self.token, "POST" if body else "GET", path, body)
        if answer.status not in (200, 201):
            raise ConnectionError(f"{path}: {answer.status} {answer.body}")
        return answer.body

    def total(self, name):
        return sum(getattr(phone, name) for phone in self.phones)

    def play(self, **plan):
        for follower in self.followers:
            follower.start()
        try:
            self.break_things(**plan)
            self.audit()
            self.audit_followers()
        finally:
            self.receiver.__exit__()
            for follower in self.followers:
                follower.leave.set()
        return self.report

    def break_things(self, *, hands, faults, only=None, calm=0, say=lambda line: None):
        """Each lap takes every fault once, in a seeded order, after `calm` seconds without any."""
        chosen = [fault for fault in self.stage.faults if only is None or fault.name in only]
        for phone in self.phones:
            phone.start()
        try:
            self.caught_up(seconds=120)
            lap = []
            while len(self.report.faults) < faults or self.total("hands") < hands:
                if not any(phone.is_alive() for phone in self.phones):
                    break
                if not lap:
                    lap = self.random.sample(chosen, len(chosen))
                    self.await_retries()
                    time.sleep(calm)
                    self.report.windows.append(Window(None, time.monotonic() - calm, time.monotonic()))
                    self.await_answers()
                say(self.described(self.suffer(lap.pop())))
        finally:
            for phone in self.phones:
                phone.leave.set()

    def suffer(self, fault):
        if fault.part == BACKGROUND:
            self.await_retries()
        with fault.during():
            start = time.monotonic()
            time.sleep(fault.seconds)
            end = time.monotonic()
        window = Window(fault, start, end, self.caught_up(seconds=PATIENCE))
        self.report.windows.append(window)
        self.await_answers()
        return window

    def await_answers(self):
        """Else the next fault would cut off requests that are counted against this window."""
        for phone in self.phones:
            with phone.on_the_line:
                pass

    def await_retries(self):
        """After an outage all the phones try again together. That burst belongs to neither side of the p99s."""
        wait_for(
            lambda: not any(phone.put_off and phone.is_alive() for phone in self.phones), 60, "the retries"
        )

    def described(self, window):
        entries = [entry for phone in self.phones for entry in phone.entries[-20:]]
        slowest = max((e.seconds for e in entries if window.start <= e.sent < window.end), default=0)
        figures = f"slowest answer {slowest:.2f} s, " if slowest else ""
        figures += f"fresh after {window.fresh_after:.1f} s"
        return f"{window.fault.name}: {figures}, {self.total('hands')} hands so far"

    def caught_up(self, seconds):
        """Seconds until the standings count every match that has ended, and one that ends from now on."""
        start, wanted = time.monotonic(), self.total("finished") + 1
        wait_for(lambda: time.sleep(0.2) or self.counted() >= wanted, seconds, "fresh standings")
        return time.monotonic() - start

    def counted(self):
        return sum(row["played"] for row in self.ask("clubs/club/standings/?by=players")["results"]) // 4

    def audit(self):
        report = self.report
        wait_for(lambda: not any(phone.is_alive() for phone in self.phones), 90, "the last hands")
        wait_for(lambda: not self.ask("clubs/club/standings/")["stale"], PATIENCE, "the last standings")
        acknowledged = {match: hands for phone in self.phones for match, hands in phone.sheets.items()}
        report.failures += [fault for phone in self.phones for fault in phone.faults]
        report.failures += differences(acknowledged, self.stored())
        if (counted := self.counted()) != self.total("finished"):
            report.failures.append(
                f"{self.total('finished')} matches ended, and the standings count {counted}"
            )
        if (verified := self.stage.site.run("verify", check=False)).returncode:
            report.failures.append(f"avinas verify: {verified.stdout}{verified.stderr}")
        report.hands, report.matches = self.total("hands"), len(acknowledged)
        report.already_stored = self.total("already_stored")
        report.entries = [entry for phone in self.phones for entry in phone.entries]

    def audit_followers(self):
        report, feed, page = self.report, [], {"last": self.first, "more": True}
        while page["more"]:
            page = self.ask(f"clubs/club/changes/?after={page['last']}")
            feed += page["results"]

        def missing():
            yield from undelivered(feed, self.receiver.got)
            for follower in self.followers:
                yield from follower.faults or misheard(feed, follower.seen)

        with suppress(TimeoutError):
            wait_for(lambda: time.sleep(0.2) or not any(missing()), HEARD_WITHIN)
        report.failures += missing()
        if len(feed) < report.hands + report.matches:
            report.failures.append(
                f"{report.hands} hands in {report.matches} matches made {len(feed)} changes"
            )
        ids = [headers["webhook-id"] for _, headers, _ in self.receiver.got]
        report.changes, report.delivered_again = len(feed), len(ids) - len(set(ids))

    def stored(self):
        sheets, path = {}, "clubs/club/matches/?page_size=500"
        while path:
            page = self.ask(path)
            for row in page["results"]:
                # A reader too may be told to slow down.
                match = wait_for(lambda row=row: self.ask(f"matches/{row['id']}/"), 30, "a match")
                sheets[row["id"]] = match["hands"]
            path = page["next"] and page["next"].partition("/api/v1/")[2]
        return sheets
