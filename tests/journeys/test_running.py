"""The service as people start it: real commands, granian, PostgreSQL, Redis and Celery."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import psycopg
import pytest
import requests

from tests.cast import CAT_FOR_B
from tests.services import ROOT, Program, Redis, Server, Site, Worker, wait_for

pytestmark = pytest.mark.once
WITH_SBIN = f"{os.environ['PATH']}{os.pathsep}/usr/sbin"


class Caller:
    def __init__(self, server, token):
        self.url, self.headers = f"{server.url}/api/v1/clubs/club", {"Authorization": f"Bearer {token}"}

    def call(self, path, body=None):
        response = requests.request(
            "POST" if body else "GET", f"{self.url}/{path}", json=body, headers=self.headers
        )
        response.raise_for_status()
        return response.json()

    def play_a_match(self):
        a, b = (self.call("players/", {"name": name})["id"] for name in ("Ona", "Jonas"))
        self.call("matches/", {"sides": {"a": [a], "b": [b]}, "hands": CAT_FOR_B})

    def standings(self):
        return self.call("standings/?by=players")

    def fresh_rows(self):
        wait_for(lambda: not self.standings()["stale"], what="fresh standings")
        return len(self.standings()["results"])


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_readme_walk_through(tmp_path):
    [script] = [
        s for s in re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S) if "curl" in s
    ]
    site = Site(tmp_path / "new" / "folder")
    with Server(site) as server:
        script = script.replace(".venv/bin/avinas", " ".join(site.avinas)).replace(":8000", f":{server.port}")
        done = subprocess.run(
            ["sh", "-ec", script], env=site.env, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert requests.get(f"{server.url}/readyz").json()["broker"] == "embedded"
        taken = site.run("serve", "--port", str(server.port), check=False)
    *_, match, standings = (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{"))
    assert match["outcome"] == {"winner": "a", "reason": "cat", "stake": "0.00"}
    assert [(row["name"], row["points"]) for row in standings["results"]] == [
        ("Jonas & Ona", 2),
        ("Aldona & Petras", 0),
    ]
    assert (taken.returncode, "try another --port" in taken.stderr) == (1, True)


def test_a_celery_worker_publishes_standings_and_its_sweep_repairs_a_lost_message(tmp_path, postgres, redis):
    site = Site(tmp_path, DATABASE_URL=postgres.new_database(migrated=True), REDIS_URL=redis.url)
    with Server(site) as server:
        api = Caller(server, site.found_club())
        redis.signal_all(signal.SIGSTOP)
        api.play_a_match()
        assert requests.get(f"{server.url}/readyz").json()["broker"] == "down"
        redis.kill()
        redis.start()
        assert api.standings() == {"stale": True, "computed_at": None, "results": []}
        assert requests.get(f"{server.url}/readyz").json()["oldest_work_seconds"] > 0
        with Worker(site, "--queue", "standings") as worker:
            assert api.fresh_rows() == 2
            # With the sweep frozen, only the server's own message can reach the worker.
            worker.process.send_signal(signal.SIGSTOP)
            api.play_a_match()
            assert api.fresh_rows() == 4
    site.run("verify")
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        database.execute("UPDATE games_match SET winner = 'b'")
    wrong = site.run("verify", check=False)
    assert (wrong.returncode, "winner is stored as b" in wrong.stdout) == (1, True)


@pytest.mark.skipif(not shutil.which("pgbouncer", path=WITH_SBIN), reason="pgbouncer is not installed")
def test_through_pgbouncer_in_transaction_mode(tmp_path, postgres):
    """It takes its connections to PostgreSQL in turn, so whatever counts on a session fails."""
    name = postgres.new_database().rpartition("/")[2]
    bouncer = Program(shutil.which("pgbouncer", path=WITH_SBIN), "settings.ini", **postgres.options)
    bouncer.folder.chmod(0o755)
    (bouncer.folder / "settings.ini").write_text(
        f"[databases]\n{name} = host=127.0.0.1 port={postgres.port} user=avinas\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {bouncer.port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 3\n"
    )
    url = f"postgres://avinas@127.0.0.1:{bouncer.port}/{name}?disable_server_side_cursors=true"
    site = Site(tmp_path, DATABASE_URL=url)
    with bouncer, Server(site) as server:
        api = Caller(server, site.found_club())
        api.play_a_match()
        assert api.fresh_rows() == 2
        wait_for(lambda: len(api.call("ratings/")["results"]) == 2, what="the ratings")
        assert requests.get(f"{api.url}/export/", headers=api.headers).json()["matches"]
        site.run("restore", "--replace", site.run("backup").stdout.split()[3])
        site.run("verify")
    with psycopg.connect(postgres.url(name)) as database:
        here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        assert not database.execute(
            f"SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND {here}"
        ).fetchall()


BOTH_ASK_THE_BROKER = """
from avinas_club.celery import app
from avinas_club.server.health import _broker
try:
    app.connection().ensure_connection(max_retries=0)
    print(_broker(), "ok")
except Exception as error:
    print(_broker(), "certificate" in str(error) and "down")
"""


@pytest.mark.skipif(
    not (Redis.installed() and shutil.which("openssl")), reason="Redis or openssl is not installed"
)
def test_celery_and_readyz_both_verify_the_certificate_of_redis(tmp_path):
    key, certificate = f"{tmp_path}/key.pem", f"{tmp_path}/certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=made-up"
    named = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *named], check=True, capture_output=True)
    serve = "redis-server --bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no"
    with Program(*serve.split(), "--tls-cert-file", certificate, "--tls-key-file", key) as redis:

        def answers(address):
            site = Site(tmp_path, REDIS_URL=address).migrated()
            return site.run("shell", "-v0", "-c", BOTH_ASK_THE_BROKER).stdout.split()

        assert answers(f"rediss://127.0.0.1:{redis.port}/0") == ["down", "down"]
        assert answers(f"rediss://localhost:{redis.port}/0?ssl_ca_certs={certificate}") == ["down", "down"]
        assert answers(f"rediss://127.0.0.1:{redis.port}/0?ssl_ca_certs={certificate}") == ["ok", "ok"]


@pytest.mark.parametrize(
    ("variables", "command", "cause"),
    [
        ({"DATABASE_URL": "mysql://x"}, "verify", "DATABASE_URL must begin with postgres://"),
        ({"AVINAS_THROTTLE": "no"}, "verify", "AVINAS_THROTTLE must be"),
        ({"AVINAS_PUBLIC_URL": "https://https://club.example"}, "verify", "AVINAS_PUBLIC_URL must be like"),
        ({}, "worker", "Set REDIS_URL"),
    ],
)
def test_a_wrong_setting_is_named_without_a_traceback(tmp_path, variables, command, cause):
    done = Site(tmp_path, **variables).migrated().run(command, check=False)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_a_postgresql_that_is_not_ready_is_named_without_a_traceback(tmp_path, postgres):
    for url, cause in (
        (postgres.new_database(), "Run `avinas migrate`"),
        (postgres.url("other"), "does not exist"),
    ):
        done = Site(tmp_path, DATABASE_URL=url).run("invite", "--owner", check=False)
        assert (done.returncode, cause in done.stderr.splitlines()[-1]) == (1, True)
        assert "Traceback" not in done.stderr


def test_first_commands_at_the_same_moment_share_one_database_and_one_key(tmp_path):
    site = Site(tmp_path)
    show = "from django.conf import settings; print(settings.SECRET_KEY, settings.DEBUG)"
    command = [*site.avinas, "shell", "-v0", "-c", show]
    started = [subprocess.Popen(command, env=site.env, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    printed = {process.communicate(timeout=120)[0].strip() for process in started}
    assert printed == {f"{(tmp_path / 'secret-key').read_text()} False"}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(tmp_path, source):
    """The dependencies are this environment's; the project itself comes from the wheel, or from git's HEAD."""
    target, wanted = tmp_path / "installed", f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT], check=True)
        [wanted] = tmp_path.glob("*.whl")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", target]
    subprocess.run([*pip, wanted], check=True)
    site = Site(tmp_path / "data", [str(target / "bin" / "avinas")], PYTHONPATH=str(target)).migrated()
    where = (
        "import common, games, leagues, players, records, scoring as s; print(s.__file__, leagues.__file__)"
    )
    with Server(site) as server:
        assert site.run("shell", "-v0", "-c", where).stdout.count(str(target)) == 2
        api = Caller(server, site.found_club())
        api.play_a_match()
        assert api.fresh_rows() == 2
        page = requests.get(f"{server.url}/rules/?lang=lt").text
        assert "septynakė" in page
        assert requests.get(server.url + re.search(r'href="(/static/[^"]+css)"', page)[1]).ok
