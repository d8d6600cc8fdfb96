"""The files of deploy/: checked by their own tools, then run as plain processes on loopback."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import pytest
import requests

from tests.cast import CAT_FOR_B
from tests.services import ROOT, Postgres, Redis, Service, Site, free_port, wait_for

pytestmark = pytest.mark.once
DEPLOY = ROOT / "deploy"
UNITS = DEPLOY / "systemd"


def installed(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def compose_config(**variables):
    files = ["--file", DEPLOY / "compose.yaml", "--env-file", DEPLOY / "env.example"]
    command = [installed("docker-compose"), *files, "config", "--format", "json"]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    done = compose_config(AVINAS_DOMAIN="avinas.example", POSTGRES_PASSWORD="made-up p@ss/word")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


def test_compose_will_not_start_without_a_password_and_opens_only_caddy(services):
    assert "POSTGRES_PASSWORD" in compose_config(AVINAS_DOMAIN="avinas.example").stderr
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]
    assert all("healthcheck" in service and "restart" in service for service in services.values())


def test_the_image_is_not_root_and_copies_all_that_a_build_needs(tmp_path):
    text = (DEPLOY / "Dockerfile").read_text()
    assert re.findall(r"^USER (\d+)", text.rpartition("\nFROM")[2], re.M) == ["10001"]
    for *sources, target in map(str.split, re.findall(r"^COPY (?!--from)(.*)", text, re.M)):
        for source in (ROOT / name for name in sources):
            (shutil.copytree if source.is_dir() else shutil.copy)(source, tmp_path / target)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--wheel"], cwd=tmp_path, check=True)
    [wheel] = tmp_path.glob("dist/*.whl")
    shutil.unpack_archive(wheel, tmp_path / "unpacked", "zip")
    site = Site(
        tmp_path / "data", [sys.executable, "-P", "-m", "avinas_club"], PYTHONPATH=f"{tmp_path}/unpacked"
    )
    assert "no issues" in site.run("check").stdout


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    for unit in UNITS.glob("avinas-*"):
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/avinas/bin/avinas", sys.executable))
    (tmp_path / "caddy.service").write_text(f"[Service]\nExecStart={sys.executable}\n")
    (tmp_path / "caddy.service.d").mkdir()
    shutil.copy(UNITS / "caddy.conf", tmp_path / "caddy.service.d")
    units = [path for path in tmp_path.iterdir() if path.is_file()]
    done = subprocess.run([installed("systemd-analyze"), "verify", *units], capture_output=True, text=True)
    # It only warns of a misspelt key.
    assert (done.returncode, str(tmp_path) in done.stderr, "avinas" in done.stderr) == (0, False, False), (
        done.stderr
    )


class Plain(Service):
    def __init__(self, words, env):
        super().__init__()
        self.words, self.options = words, {"env": env}

    def command(self):
        return self.words

    def ready(self):
        return True

    def stop(self):
        self.signal_all(signal.SIGTERM)
        super().stop()


class Host:
    """Stands for the machine: the files' names, ports and paths are replaced by loopback's and a folder's."""

    def __init__(self, folder, stack):
        self.folder, self.enter = folder, stack.enter_context
        self.web_port, self.domain = free_port(), f"localhost:{free_port()}"
        command = folder / "avinas"
        command.write_text(f'#!/bin/sh\nexec {shlex.join(Site(folder).avinas)} "$@"\n')
        command.chmod(0o755)
        paths = [
            folder,
            Path(sys.executable).parent,
            Path(Postgres.program("initdb")).parent,
            os.environ["PATH"],
        ]
        self.env = Site(folder / "data", PATH=os.pathsep.join(map(str, paths))).env
        self.places = {
            "avinas.example": self.domain,
            "0.0.0.0": "127.0.0.1",
            "web:8000": f"127.0.0.1:{self.web_port}",
            "8000": str(self.web_port),
            "/opt/avinas/bin": str(folder),
            "/var/lib/avinas": str(folder / "data"),
            "/data": str(folder / "data"),
            "/tmp/heartbeat": str(folder / "heartbeat"),
            "10.0.0.0/8": "127.0.0.0/8",
        }

    def here(self, text):
        return re.sub("|".join(map(re.escape, self.places)), lambda found: self.places[found[0]], text)

    def settings(self, variables):
        return self.env | {name: self.here(value) for name, value in variables.items()}

    def start(self, words, variables):
        return self.enter(Plain([self.here(word) for word in words], self.settings(variables)))

    def run(self, words, variables):
        words = [self.here(word) for word in words]
        return subprocess.run(
            words, env=self.settings(variables), capture_output=True, text=True, timeout=120
        )

    def start_caddy(self, variables):
        """For localhost Caddy signs its own certificate. It is kept from adding that to this machine's trust."""
        aside = f"{{\ndebug\ndefault_bind 127.0.0.1\nhttp_port {free_port()}\nskip_install_trust"
        # HTTP/3 would want the UDP port, which `free_port` holds.
        aside += "\nservers {\nprotocols h1 h2\n}"
        path = self.folder / "Caddyfile"
        path.write_text(self.here((DEPLOY / "Caddyfile").read_text()).replace("{", aside, 1))
        self.env |= {"XDG_DATA_HOME": str(self.folder), "XDG_CONFIG_HOME": str(self.folder)}
        env = self.settings(variables)
        subprocess.run(
            [installed("caddy"), "validate", "--config", DEPLOY / "Caddyfile"], env=env, check=True
        )
        return self.enter(Plain(["caddy", "run", "--config", str(path)], env))

    def request(self, path, body=None, bearer=None, stream=False):
        return requests.request(
            "POST" if body else "GET",
            f"https://{self.domain}{path}",
            json=body,
            headers={
                "Authorization": bearer and f"Bearer {bearer}",
                "Accept": "text/event-stream" if stream else "*/*",
            },
            stream=stream,
            verify=str(self.folder / "caddy/pki/authorities/local/root.crt"),
            timeout=30,
        )

    def play_a_match(self, variables):
        """Through Caddy, over HTTPS: a stream, and a match up to its standings. Returns a card's address."""
        wait_for(lambda: self.request("/readyz").ok, what="the site")
        assert self.request("/readyz").json()["broker"] == "ok"
        assert self.run(["avinas", "check", "--deploy", "--fail-level", "WARNING"], variables).returncode == 0
        site = Site(self.folder)
        site.env = self.settings(variables)
        token = site.found_club()

        def api(path, body=None):
            return self.request(f"/api/v1/clubs/club/{path}", body, token).json()

        with self.request("/api/v1/clubs/club/changes/", bearer=token, stream=True) as stream:
            lines = stream.iter_lines()
            assert next(lines) == b": live"
            a, b = (api("players/", {"name": name})["id"] for name in ("Ona", "Jonas"))
            assert any(b"club.changed" in line for line in islice(lines, 6))
        api("matches/", {"sides": {"a": [a], "b": [b]}, "hands": CAT_FOR_B})
        wait_for(lambda: len(api("standings/?by=players")["results"]) == 2, what="the standings")
        card = api("tables/", {"name": "1"})["url"].removeprefix(f"https://{self.domain}")
        assert "max-age" in self.request(card).headers["Strict-Transport-Security"]
        return card


@pytest.fixture
def host(tmp_path, postgres):
    installed("caddy"), installed("redis-server")
    with ExitStack() as stack:
        yield Host(tmp_path, stack)


def with_arguments(kind, arguments):
    return type(kind.__name__, (kind,), {"command": lambda self: [*kind.command(self), *arguments]})()


def test_the_compose_services_as_plain_processes(services, host):
    postgres = host.enter(with_arguments(Postgres, services["postgres"]["command"][1:]))
    redis = host.enter(with_arguments(Redis, services["redis"]["command"][1:]))
    host.places = {
        "postgres://avinas@postgres:5432/avinas": postgres.new_database(),
        "redis://redis:6379/0": redis.url,
        "5432": str(postgres.port),
        "6379": str(redis.port),
        **host.places,
    }

    def healthy(name):
        kind, *words = services[name]["healthcheck"]["test"]
        return host.run(words if kind == "CMD" else ["sh", "-c", *words], {}).returncode == 0

    running = {}
    for name in ("web", "worker", "backup"):
        assert not healthy(name)
        running[name] = host.start(services[name]["command"], services[name]["environment"])
        wait_for(lambda name=name: healthy(name) or running[name].process.poll(), 120, name)
        assert running[name].process.poll() is None, running[name].output
    assert (healthy("postgres"), healthy("redis")) == (True, True)
    caddy = host.start_caddy(services["caddy"]["environment"])
    card = host.play_a_match(services["web"]["environment"])

    running["web"].stop()
    assert running["web"].process.returncode == 0
    away = host.request(card)
    assert (away.status_code, away.headers["Retry-After"]) == (503, "2")
    wait_for(lambda: "http.log.error" in caddy.output, 20, what="Caddy's log")
    assert "avk_" not in caddy.output + running["web"].output + running["worker"].output


def test_the_systemd_units_as_plain_processes(host, postgres, redis):
    host.places |= {
        "postgres:///avinas": postgres.new_database(migrated=True),
        "redis://127.0.0.1:6379/0": redis.url,
    }
    variables = dict(re.findall(r"^(\w+)=(.*)", (UNITS / "avinas.env").read_text(), re.M))

    def command(unit):
        return re.search(r"^ExecStart=(.*)", (UNITS / f"avinas-{unit}.service").read_text(), re.M)[1].split()

    host.start(command("web"), variables)
    host.start(command("worker"), variables)
    host.start_caddy(dict(re.findall(r"^Environment=(\w+)=(.*)", (UNITS / "caddy.conf").read_text(), re.M)))
    host.play_a_match(variables)
    assert "clubs: 1, matches: 1" in host.run(command("backup"), variables).stdout
