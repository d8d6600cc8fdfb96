"""Tables that enter hands, and retry, as the phone's page does."""

import http.client
import json
import threading
import time
from random import Random
from typing import NamedTuple
from uuid import UUID

# As in static/js/table/.
TIMEOUT = 8
RETRY_AFTER = 2.5
# The share of answers that the hall's wifi loses, on top of what the faults lose.
LOST_ANSWERS = 0.02


class Answer(NamedTuple):
    """Status 0 is no answer."""

    status: int
    body: dict
    retry_after: str | None
    sent: float
    seconds: float


def call(port, bearer, method, path, body=None):
    sent = time.monotonic()
    headers = {"Authorization": f"Bearer {bearer}", "Content-Type": "application/json"}
    line = http.client.HTTPConnection("127.0.0.1", port, timeout=TIMEOUT)
    try:
        line.request(method, f"/api/v1/{path}", body and json.dumps(body), headers)
        response = line.getresponse()
        status, text, retry_after = response.status, response.read(), response.getheader("Retry-After")
    except (OSError, http.client.HTTPException):
        return Answer(0, {}, None, sent, time.monotonic() - sent)
    finally:
        line.close()
    seconds = time.monotonic() - sent
    return Answer(
        status, json.loads(text) if text.startswith(b"{") else {"text": text}, retry_after, sent, seconds
    )


class Phone(threading.Thread):
    """`sheets` is what the server has acknowledged: for each match, its hands in order."""

    def __init__(self, key, players, ports, seed, pace):
        super().__init__(daemon=True)
        self.key, self.players, self.ports, self.pace = key, players, ports, pace
        self.random = Random(seed)
        self.sheets = {}
        self.finished = self.hands = self.already_stored = 0
        self.entries, self.faults = [], []
        self.leave = threading.Event()
        self.on_the_line = threading.Lock()
        self.put_off = False

    def run(self):
        match = last = None
        while not self.leave.wait(self.random.uniform(0, 2 * self.pace)) and not self.faults:
            if match is None:
                match = self.start_match(after=last)
            elif self.enter_hand(match):
                match, last = None, match
                self.finished += 1

    def start_match(self, after):
        id, seats = self.new_id(), self.random.sample(self.players, 4)
        body = {"id": id, "sides": {"a": seats[:2], "b": seats[2:]}, "after": after}
        if self.send("clubs/club/matches/", body):
            self.sheets[id] = []
        return id

    def enter_hand(self, match):
        """Whether it ended the match."""
        sheet = self.sheets[match]
        hand = {**self.some_hand(), "id": self.new_id()}
        after = sheet[-1]["id"] if sheet else None
        if answer := self.send(f"matches/{match}/hands/", {**hand, "after": after}):
            sheet.append(hand)
            self.hands += 1
        return bool(answer and answer.body["outcome"])

    def send(self, path, body):
        """Again and again, each time to either server as a proxy would choose, until one acknowledges it."""
        heard = False
        while True:
            with self.on_the_line:
                answer = call(self.random.choice(self.ports), self.key, "POST", path, body)
                self.put_off = answer.status not in (200, 201)
                if "kind" in body:
                    self.entries.append(answer._replace(body={}))
            if answer.status in (200, 201):
                self.already_stored += answer.status == 200 and not heard
                heard = True
                if self.random.random() >= LOST_ANSWERS:
                    return answer
            elif answer.status and not (answer.status == 503 and answer.retry_after):
                self.faults.append(f"POST {path} was answered {answer.status}: {answer.body}")
                return None
            time.sleep(RETRY_AFTER)

    def new_id(self):
        return str(UUID(int=self.random.getrandbits(128), version=4))

    def some_hand(self):
        """Harsher than real play, so that matches end often and the standings are always due."""
        result = {"declarer": self.random.choice("ab"), "won": self.random.random() < 0.5}
        hands = [
            {"kind": "sevens", "sevens": self.random.randint(1, 4), **result},
            {"kind": "auction", "margin": self.random.choice(["normal", "under_31", "no_points"]), **result},
            {"kind": "passed"},
        ]
        return self.random.choices(hands, [5, 4, 1])[0]


def differences(acknowledged, stored):
    """Both map a match to its hands. A stored hand has more fields than were sent."""
    for match in sorted(acknowledged.keys() | stored.keys()):
        if match not in stored or match not in acknowledged:
            yield f"match {match} was {'lost' if match in acknowledged else 'never acknowledged'}"
            continue
        sent, kept = acknowledged[match], stored[match]
        if len(sent) != len(kept):
            yield f"match {match}: {len(sent)} hands were acknowledged and {len(kept)} are stored"
        elif not all(one.items() <= other.items() for one, other in zip(sent, kept, strict=True)):
            yield f"match {match}: the stored hands are not the acknowledged ones in their order"
