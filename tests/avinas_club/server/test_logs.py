import json
import logging
import sys

import pytest
from django.test import Client

from avinas_club.server.logs import Formatter, Unrepeated, redact
from games.keys import code_of, key_of, path_of
from players.operations.links import link_path, owner_link


def record(message, level=logging.ERROR, line=1):
    return logging.LogRecord("test", level, "file.py", line, message, None, sys.exc_info())


@pytest.mark.parametrize("layout", ["json", "text"])
def test_no_secret_is_in_a_message_or_a_traceback(cast, settings, layout):
    key, token, link, code = (
        key_of(cast.table),
        cast.organiser.bearer,
        link_path(owner_link()),
        code_of(cast.table),
    )
    said = {
        path_of(cast.table): key[4:],
        f"/sign-in/?next=%2Ft%2F{key}%2F": key[4:],
        f"/t/{key[1:]}/": key[4:],
        f"Authorization: Bearer {token}": token[4:],
        link: link[10:-1],
        "/v/avv_hush/projector/": "hush",
        "/c/club/embed/standings/?by=pairs&key=hush": "hush",
        f"no table has {code}": code,
        f"/code/?code={code.replace('-', '')}": code[-3:],
        "redis://:hush@127.0.0.1:6379/0": "hush",
        "postgres://avinas:a@b/hush@db/avinas": "hush",
        "host=db password='so hush' user=avinas": "hush",
        "Cookie: sessionid=hush; language=lt": "hush",
        "DETAIL: Failing row contains (1, hush).": "hush",
        f"the key is {settings.SECRET_KEY}": settings.SECRET_KEY,
    }
    for text, secret in said.items():
        try:
            raise ValueError(text)
        except ValueError:
            line = Formatter(layout).format(record(text))
        assert (secret in line, "ValueError" in line) == (False, True), text


def test_what_is_no_secret_stays():
    text = "GET /api/v1/matches/22222222-2222-4222-8222-222222222222/ at http://127.0.0.1:8000/c/m/events/"
    assert redact(text) == text


@pytest.mark.parametrize("layout", ["json", "text"])
def test_a_path_cannot_forge_a_line(layout):
    assert Formatter(layout).format(record("/a\nerror forged\x1b[2J")).isprintable()


def test_a_warning_is_not_repeated_but_every_error_is_kept():
    unrepeated = Unrepeated()
    records = (
        [record("away", logging.WARNING)] * 2 + [record("other", logging.WARNING, 2)] + [record("bug")] * 2
    )
    assert [unrepeated.filter(each) for each in records] == [True, False, True, True, True]


def test_at_level_info_each_request_is_one_json_line(cast, caplog):
    with caplog.at_level(logging.INFO, "avinas_club"):
        Client().get(path_of(cast.table) + "?search=Ona")
    [line] = (json.loads(Formatter("json").format(each)) for each in caplog.records)
    assert (line["level"], line["method"], line["path"], line["status"]) == ("info", "GET", "/t/avk_…/", 200)
    assert line.keys() >= {"time", "logger", "process", "ms"}
