"""Programs that follow the club through the faults, and what they must have seen at the end."""

import http.client
import json
import threading
from contextlib import suppress
from random import Random

from tests.faults.chaos.phones import TIMEOUT, call
from tests.following import Stream

AGAIN_AFTER = 0.5


class Follower(threading.Thread):
    """It asks for the feed, each time from either server. `seen` is every change that it was given."""

    def __init__(self, token, ports, after, seed):
        super().__init__(daemon=True)
        self.token, self.ports, self.after, self.random = token, ports, after, Random(seed)
        self.seen, self.faults = [], []
        self.leave = threading.Event()

    @property
    def last(self):
        return self.seen[-1]["number"] if self.seen else self.after

    def run(self):
        while not self.leave.wait(AGAIN_AFTER) and not self.faults:
            with suppress(OSError, http.client.HTTPException):
                if (status := self.follow(self.random.choice(self.ports))) not in (0, 200, 503):
                    self.faults.append(f"a follower was answered {status}")

    def follow(self, port):
        answer = call(port, self.token, "GET", f"clubs/club/changes/?after={self.last}")
        self.seen += answer.body.get("results", [])
        return answer.status


class StreamFollower(Follower):
    def follow(self, port):
        with Stream(port, bearer=self.token, timeout=TIMEOUT, Last_Event_ID=self.last) as stream:
            for change in stream if stream.answer.status == 200 else ():
                self.seen.append(change)
            return stream.answer.status


def misheard(feed, seen):
    """`seen` may run on past the feed, since the workers go on publishing."""
    if seen[: len(feed)] != feed:
        yield f"a follower did not get the {len(feed)} changes once each and in order"


def undelivered(feed, messages):
    """`messages` are a receiver's. A change may come again, but only under its first `webhook-id`."""
    ids = {}
    for _, headers, body in messages:
        ids.setdefault(json.loads(body)["data"]["number"], set()).add(headers["webhook-id"])
    if wrong := [change["number"] for change in feed if len(ids.get(change["number"], ())) != 1]:
        yield f"the webhook got {len(wrong)} changes never, or under two ids; the first is {wrong[0]}"
