"""The real server, on a hall's laptop and behind a proxy that speaks HTTPS."""

import json
import re
import signal
import socket
import sqlite3
import sys
from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest
from django.core.exceptions import ImproperlyConfigured

from avinas_club import environment
from avinas_club.server.limits import MAX_REQUEST
from tests.avinas_club.pages.organiser.setup.visits import CLUB, account, link_in
from tests.cast import CAT_FOR_B, sevens
from tests.following import Stream
from tests.services import ROOT, Program, Redis, Server, Site, wait_for

pytestmark = pytest.mark.once
JSON = {"Content-Type": "application/json"}
PROXY = "127.0.0.2"


class Visitor:
    """Keeps cookies, and sends the same headers each time."""

    def __init__(self, server, source="127.0.0.1", **headers):
        self.port, self.source, self.cookies = server.port, source, SimpleCookie()
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}

    def send(self, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30, source_address=(self.source, 0))
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        connection.request(
            "GET" if body is None else "POST", path, body, {**self.headers, "Cookie": cookies, **headers}
        )
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        for line in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(line)
        return response

    def submit(self, path, fields, origin):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.send(path).text)
        body = urlencode({**fields, "csrfmiddlewaretoken": token[1] if token else ""})
        return self.send(
            path, body, **{"Content-Type": "application/x-www-form-urlencoded", "Origin": origin}
        )

    def wrong_code(self, start):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.send("/code/", f"code={start}22222", **form).status


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    with Server(Site(tmp_path_factory.mktemp("laptop")).migrated()) as server:
        yield server


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    """Its Redis is frozen throughout."""
    with Redis() as redis:
        variables = {"AVINAS_PUBLIC_URL": "https://avinas.example", "AVINAS_TRUSTED_PROXIES": PROXY}
        with Server(
            Site(tmp_path_factory.mktemp("hosted"), REDIS_URL=redis.url, **variables).migrated()
        ) as server:
            redis.signal_all(signal.SIGSTOP)
            yield server


def through_proxy(server, client="192.0.2.7", scheme="https", host="avinas.example"):
    return Visitor(server, PROXY, Host=host, X_Forwarded_For=client, X_Forwarded_Proto=scheme)


def test_a_laptop_signs_in_over_plain_http_by_any_address(laptop):
    phone, link = Visitor(laptop, Host="192.168.1.20:8000", X_Forwarded_Proto="https"), link_in(laptop.output)
    assert phone.submit(link, CLUB | account(), "http://elsewhere.example").status == 403
    assert phone.submit(link, CLUB | account(), "http://192.168.1.20:8000").status == 302
    page = phone.send("/c/sesupes-avinai/manage/")
    assert (page.status, page.getheader("Strict-Transport-Security")) == (200, None)
    assert not any(cookie["secure"] for cookie in phone.cookies.values())
    assert (phone.cookies["sessionid"]["httponly"], phone.cookies["sessionid"]["samesite"]) == (True, "Lax")
    api = phone.send("/api/v1/clubs/sesupes-avinai/players/", '{"name": "Ona"}', **JSON)
    assert (api.status, json.loads(api.text)["errors"][0]["code"]) == (403, "csrf_failed")


def test_forwarded_addresses_are_ignored_unless_a_proxy_is_named(laptop):
    statuses = [Visitor(laptop, X_Forwarded_For=f"192.0.2.{n}").wrong_code("AAAA") for n in range(11)]
    assert statuses == [400] * 10 + [429]


def test_a_chunked_body_is_read_whole_and_has_the_same_limits(laptop):
    body = json.dumps({"hands": [sevens()], "rules": {}}).encode() + b" " * 200_000
    pieces = [body[:1], body[1:20], body[20:]]
    answer = Visitor(laptop).send("/api/v1/score/", iter(pieces), **JSON)
    assert (answer.status, json.loads(answer.text)["rams"]) == (200, {"a": 0, "b": 1})
    assert Visitor(laptop).send("/api/v1/score/", iter([body] * 6), **JSON).status == 413
    endless = Visitor(laptop).send("/sign-in/", iter([b"x" * MAX_REQUEST, b"x"]))
    assert (endless.status, "20 MB" in endless.text) == (413, True)


@pytest.mark.parametrize("length", ["13, 13", "0" * 5000 + "13"], ids=["repeated", "padded"])
def test_an_oddly_written_length_is_no_server_error(laptop, length):
    answer = Visitor(laptop).send("/api/v1/score/", b'{"hands": []}', **JSON, **{"Content-Length": length})
    assert answer.status in (200, 400)


def test_a_form_or_file_that_breaks_off_is_not_acted_on(laptop):
    """Ten wrong codes that got through would stop the eleventh."""
    form = "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 99\r\n\r\ncode=CCCC22222"
    multipart = {"Content-Type": "multipart/form-data; boundary=edge"}
    part = '--edge\r\nContent-Disposition: form-data; name="code"\r\n\r\nCCCC22222'
    upload = f"Content-Type: {multipart['Content-Type']}\r\nTransfer-Encoding: chunked\r\n\r\n"
    for rest in [form, f"{upload}{len(part):x}\r\n{part}\r\n"] * 10:
        with socket.create_connection(("127.0.0.1", laptop.port), 30) as line:
            line.sendall(f"POST /code/ HTTP/1.1\r\nHost: hall\r\n{rest}".encode())
            line.shutdown(socket.SHUT_WR)
            line.recv(100)
    whole = Visitor(laptop).send("/code/", iter([part.encode(), b"\r\n--edge--\r\n"]), **multipart)
    assert (whole.status, "No table has this code" in whole.text) == (400, True)


def test_behind_https_cookies_are_secure_and_the_deployment_check_is_clean(hosted):
    assert "no issues (0 silenced)" in hosted.site.run("check", "--deploy", "--fail-level", "WARNING").stdout
    assert "https://avinas.example/link/" in hosted.output
    browser, link = through_proxy(hosted), link_in(hosted.output)
    assert browser.submit(link, CLUB | account(), "http://avinas.example").status == 403
    assert browser.submit(link, CLUB | account(), "https://avinas.example").status == 302
    assert "max-age=31536000" in browser.send("/account/?lang=lt").getheader("Strict-Transport-Security")
    assert {name for name, cookie in browser.cookies.items() if cookie["secure"]} == {
        *("csrftoken", "sessionid", "known_browser", "language")
    }


def test_behind_https_other_hosts_are_refused_and_http_is_redirected(hosted):
    assert through_proxy(hosted, host="elsewhere.example").send("/").status == 400
    assert (
        through_proxy(hosted, scheme="http").send("/code/").getheader("Location")
        == "https://avinas.example/code/"
    )
    assert Visitor(hosted).send("/healthz").status == 200


def test_only_the_named_proxy_says_who_the_visitor_is(hosted):
    claims = [through_proxy(hosted, f"198.51.100.{n}, 192.0.2.1").wrong_code("AAAA") for n in range(11)]
    assert claims == [400] * 10 + [429]
    assert through_proxy(hosted, "192.0.2.2").wrong_code("AAAA") == 400
    assert Visitor(hosted, X_Forwarded_For="192.0.2.1").wrong_code("AAAA") == 400


def test_a_header_with_underscores_never_stands_for_one_with_hyphens(hosted):
    visitors = [through_proxy(hosted, "192.0.2.3") for _ in range(11)]
    for number, visitor in enumerate(visitors):
        visitor.headers["X_Forwarded_For"] = f"198.51.100.{number}"
    assert [visitor.wrong_code("DDDD") for visitor in visitors] == [400] * 10 + [429]


def test_an_address_that_is_not_text_is_no_server_error(laptop):
    for address in (b"/%ff", b"/?a=%ff", b"/?a=\xff", b"/\xff"):
        with socket.create_connection(("127.0.0.1", laptop.port), 30) as line:
            line.sendall(b"GET " + address + b" HTTP/1.1\r\nHost: hall\r\n\r\n")
            assert int(line.recv(12)[9:]) < 500


def test_a_wsgi_server_of_ones_own_serves_it_with_its_background_work(tmp_path):
    site = Site(tmp_path, AVINAS_PUBLIC_URL="https://avinas.example", PYTHONPATH=str(ROOT)).migrated()
    headers = {"Authorization": f"Bearer {site.found_club()}", **JSON}
    words = "-m granian --interface wsgi --blocking-threads 4 --port {port} avinas_club.wsgi:application"
    with Program(sys.executable, *words.split(), env=site.env) as server:

        def ask(path, body=None):
            chunked = body and iter([json.dumps(body).encode()])
            return json.loads(Visitor(server).send(f"/api/v1/clubs/club/{path}", chunked, **headers).text)

        a, b = (ask("players/", {"name": name})["id"] for name in ("Ona", "Jonas"))
        assert ask("matches/", {"sides": {"a": [a], "b": [b]}, "hands": CAT_FOR_B})["outcome"]
        wait_for(lambda: len(ask("standings/?by=players")["results"]) == 2, what="the standings")


@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGINT], ids=["a closed terminal", "Ctrl+C"])
def test_it_stops_with_pages_open_and_frees_its_port(tmp_path, how):
    site = Site(tmp_path).migrated()
    token = site.found_club()
    with (
        Server(site) as server,
        socket.create_connection(("127.0.0.1", server.port), 30) as page,
        Stream(server.port, bearer=token) as stream,
    ):
        assert stream.answer.readline() == b": live\n"
        page.sendall(b"POST /code/ HTTP/1.1\r\nHost: hall\r\nContent-Length: 9\r\n\r\n")
        family = server.family()
        server.signal_all(how)
        assert (server.process.wait(15), [member for member in family if member.is_running()]) == (0, [])
        assert "Traceback" not in server.output
        socket.create_server(("127.0.0.1", server.port)).close()


def test_sqlite_flushes_the_disks_own_cache_on_macos(tmp_path):
    with closing(sqlite3.connect(tmp_path / "file")) as database:
        database.executescript(environment.database(tmp_path)["OPTIONS"]["init_command"])
        assert database.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_hosts_origins_and_proxies_are_read_from_the_environment(monkeypatch):
    assert environment.origin("https://Avinas.Example:443") == "https://avinas.example"
    assert environment.allowed_hosts("http://192.168.1.20:8000", https=False) == ["*"]
    monkeypatch.setenv("AVINAS_ALLOWED_HOSTS", "web, old.example")
    assert environment.allowed_hosts("https://katė.example:8443", https=True)[:3] == [
        *("web", "old.example", "katė.example".encode("idna").decode())
    ]
    monkeypatch.setenv("AVINAS_TRUSTED_PROXIES", "caddy")
    with pytest.raises(ImproperlyConfigured, match="AVINAS_TRUSTED_PROXIES takes addresses"):
        environment.networks("AVINAS_TRUSTED_PROXIES")


NOTICES_LATE = """
import multiprocessing.connection, time, types
from avinas_club.server import listening
def sleep(seconds):
    multiprocessing.connection.wait([child.sentinel for child in multiprocessing.active_children()])
    time.sleep(1)
listening.time = types.SimpleNamespace(sleep=sleep)
"""


def test_a_stop_that_ends_the_web_process_first_is_no_failure(tmp_path):
    with Server(Site(tmp_path).migrated().tuned(NOTICES_LATE)) as server:
        server.signal_all(signal.SIGTERM)
        assert server.process.wait(30) == 0
