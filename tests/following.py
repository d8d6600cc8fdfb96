"""The far ends of streams and webhooks, on loopback."""

import http.client
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from django.conf import settings
from django.db import connection

from tests.services import Server, Site


def server_on_test_database(tuning="", **variables):
    """It does not sweep, so it changes nothing unasked."""
    site = Site(settings.DATA_DIR, DATABASE_URL=f"sqlite:///{connection.settings_dict['NAME']}", **variables)
    script = f"from avinas_club.server import background, front, streams\nbackground.SWEEPS.clear()\n{tuning}"
    return Server(site.tuned(script))


class Stream:
    """Iterating gives each change, until the server ends it."""

    def __init__(self, port, query="", bearer=None, club="club", timeout=30, **headers):
        self.line = http.client.HTTPConnection("127.0.0.1", port, timeout=timeout)
        headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
        headers |= {"Accept": "text/event-stream"} | ({"Authorization": f"Bearer {bearer}"} if bearer else {})
        self.line.request("GET", f"/api/v1/clubs/{club}/changes/?{query}", headers=headers)
        self.answer = self.line.getresponse()

    def __iter__(self):
        return self

    def __next__(self):
        fields = {}
        while (line := self.answer.readline().decode()).endswith("\n"):
            name, _, value = line.rstrip("\n").partition(": ")
            if name in ("id", "data", "event"):
                fields[name] = value
            elif line == "\n" and fields:
                change = json.loads(fields.pop("data"))
                assert fields == {"id": str(change["number"])}
                return change
        raise StopIteration

    def refusal(self):
        return self.answer.status, json.load(self.answer)["errors"][0]["code"]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.line.close()


class Receiver(ThreadingHTTPServer):
    """`got` is each message's path, headers and body. `status` may be a function, which may take its time."""

    daemon_threads = True

    def __init__(self, status=204):
        super().__init__(("127.0.0.1", 0), Receiving)
        self.status, self.got = status, []
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.socket.close()


class Receiving(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver, length = self.server, int(self.headers["Content-Length"])
        if len(body := self.rfile.read(length)) < length:
            return
        receiver.got.append((self.path, dict(self.headers), body))
        with suppress(OSError):
            self.send_response(receiver.status() if callable(receiver.status) else receiver.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    def log_message(self, *args):
        pass
