"""Runs each `*.test.mjs` here under `node --test`, against a real server whose clock the test turns."""

import json
import os
import subprocess
from datetime import datetime
from pathlib import Path

import pytest
from django.core.signals import request_started

from tests.browser import node_package

pytestmark = pytest.mark.once


@pytest.fixture
def clock_follows_requests(monkeypatch):
    class Turned(datetime):
        seconds = None

        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(cls.seconds, tz) if cls.seconds else datetime.now(tz)

    def turn(environ, **signal):
        Turned.seconds = int(environ["HTTP_X_NOW"]) / 1000

    monkeypatch.setattr("django.utils.timezone.datetime", Turned)
    request_started.connect(turn)
    yield
    request_started.disconnect(turn)


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.test.mjs")), ids=lambda path: path.name)
def test_under_node(path, live_server, cast, clock_follows_requests):
    node_package("linkedom")
    given = {"SERVER": live_server.url, "TOKEN": cast.organiser.bearer, "PLAYERS": json.dumps(cast.players)}
    command = ["node", "--experimental-vm-modules", "--no-warnings", "--test", "--test-reporter=spec", path]
    run = subprocess.run(command, env=os.environ | given, capture_output=True, text=True)
    print(run.stdout, run.stderr)
    assert run.returncode == 0
