"""Real processes for tests and benchmarks: PostgreSQL, Redis, the server and the workers, on free ports."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
import time
import urllib.request
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

import psutil
import psycopg

ROOT = Path(__file__).parents[1]
TUNED = """
import django, os
if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "avinas_club.settings"
    django.setup()
{script}
    from avinas_club.cli import main
    main()
"""


_reserved: list[socket.socket] = []


def free_port() -> int:
    """Below the ports that outgoing connections take, and kept from other test runs by holding its UDP twin."""
    for port in range(20000 + os.getpid() % 100 * 100, 32000):
        twin = socket.socket(type=socket.SOCK_DGRAM)
        try:
            twin.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            twin.close()
        else:
            _reserved.append(twin)
            return port
    raise OSError("no port is free")


def wait_for(check: Any, seconds: float = 60, what: str = "") -> Any:
    """Returns the first true value of `check()`. A refused connection counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, psycopg.OperationalError):
            if value := check():
                return value
        time.sleep(0.05)
    raise TimeoutError(f"gave up waiting for {what or check}")


class Service:
    """A process and its children. It can be killed, frozen, and started again on the same port."""

    stop_signal = signal.SIGTERM

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="avinas-service-"))
        self.port = free_port()
        self.options: dict[str, Any] = {}
        self.process: subprocess.Popen[bytes] | None = None

    def command(self) -> list[str]:
        raise NotImplementedError

    def ready(self) -> bool:
        socket.create_connection(("127.0.0.1", self.port), 1).close()
        return True

    @property
    def output(self) -> str:
        return (self.folder / "output").read_text(errors="replace")

    def start(self) -> Self:
        with (self.folder / "output").open("ab") as log:
            options = {"cwd": self.folder, "stdin": subprocess.DEVNULL, **self.options}
            self.process = process = subprocess.Popen(self.command(), stdout=log, stderr=log, **options)
        wait_for(lambda: process.poll() is not None or self.ready(), 120, type(self).__name__)
        if process.poll() is not None:
            raise RuntimeError(f"{type(self).__name__} ended at once:\n{self.output}")
        return self

    def family(self) -> list[psutil.Process]:
        if self.process is None or self.process.poll() is not None:
            return []
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def signal_all(self, number: int) -> None:
        for member in self.family():
            with suppress(psutil.NoSuchProcess):
                member.send_signal(number)

    def kill(self) -> None:
        self.signal_all(signal.SIGKILL)
        if self.process:
            self.process.wait()

    def stop(self) -> None:
        if self.process:
            self.signal_all(signal.SIGCONT)
            self.process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(15)
            self.kill()

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def __enter__(self) -> Self:
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *error: object) -> None:
        self.close()


class Postgres(Service):
    """Without `durable` it skips fsync, which only a power cut would notice."""

    stop_signal = signal.SIGINT

    def __init__(self, *, durable: bool = False) -> None:
        super().__init__()
        self.durable, self.template = durable, ""
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            self.options = {"user": "nobody"}
            shutil.chown(self.folder, "nobody")
        initdb = [str(self.program("initdb")), *"-D data -U avinas -A trust -E UTF8 -N --locale=C".split()]  # noqa: SIM905
        subprocess.run(initdb, cwd=self.folder, check=True, capture_output=True, **self.options)

    @staticmethod
    def program(name: str) -> str | None:
        debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
        return str(debian[-1]) if debian else shutil.which(name)

    @classmethod
    def installed(cls) -> bool:
        return cls.program("initdb") is not None

    def command(self) -> list[str]:
        settings = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", *([] if self.durable else ["-F"])]
        return [str(self.program("postgres")), "-D", "data", *settings]

    def ready(self) -> bool:
        psycopg.connect(self.url("postgres"), connect_timeout=2).close()
        return True

    def url(self, database: str) -> str:
        return f"postgres://avinas@127.0.0.1:{self.port}/{database}"

    def new_database(self, *, migrated: bool = False) -> str:
        """Migrating takes seconds, and copying a database that has been migrated does not."""
        if migrated and not self.template:
            url = self.new_database()
            Site(self.folder / "site", DATABASE_URL=url).run("migrate")
            self.template = url.rpartition("/")[2]
        name = f"avinas_{time.monotonic_ns()}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(
                f"CREATE DATABASE {name} TEMPLATE {self.template if migrated else 'template1'}"
            )
        return self.url(name)


class Program(Service):
    """Any other process. `{port}` among its words is the port that it will be waited for on."""

    def __init__(self, *words: str, **options: Any) -> None:
        super().__init__()
        self.words, self.options = words, options
        self.url = f"http://127.0.0.1:{self.port}"

    def command(self) -> list[str]:
        return [word.replace("{port}", str(self.port)) for word in self.words]


class Redis(Service):
    @staticmethod
    def installed() -> bool:
        return shutil.which("redis-server") is not None

    def command(self) -> list[str]:
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"


class Site:
    """One installation: a data folder, the environment of its commands, and the command itself."""

    def __init__(self, folder: Path, avinas: list[str] | None = None, **variables: str) -> None:
        ours = ("AVINAS_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "COV_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"AVINAS_DATA_DIR": str(folder), **variables}
        self.folder = folder
        self.avinas = avinas or [sys.executable, str(ROOT / "manage.py")]

    def run(self, *args: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [*self.avinas, *args], env=self.env, capture_output=True, text=True, timeout=600
        )
        if check and done.returncode:
            raise RuntimeError(f"avinas {' '.join(args)} failed:\n{done.stdout}{done.stderr}")
        return done

    def migrated(self) -> Self:
        """Starts its SQLite from a copy, in place of migrating."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.folder / "avinas.sqlite3").write_bytes(_migrated_sqlite())
        return self

    def tuned(self, script: str) -> Self:
        """Runs `script` ahead of each command, to shorten a limit or to stand in for another system."""
        self.env["PYTHONPATH"] = str(ROOT)
        self.avinas = [sys.executable, "-c", TUNED.format(script=textwrap.indent(script, "    "))]
        return self

    def found_club(self, slug: str = "club") -> str:
        """Returns an organiser's token. One process runs both commands, since starting it is most of the cost."""
        script = (
            "from django.core.management import call_command as run;"
            f"run('create_club', '{slug}', name='{slug.title()}'); run('create_token', club='{slug}', role='organiser')"
        )
        return self.run("shell", "-v0", "-c", script).stdout.split()[-1]


@cache
def _migrated_sqlite() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Site(Path(folder)).run("migrate")
        with closing(sqlite3.connect(f"{folder}/avinas.sqlite3")) as database:
            return database.serialize()


class Server(Service):
    def __init__(self, site: Site, *args: str) -> None:
        super().__init__()
        self.site, self.args, self.options = site, args, {"env": site.env}
        self.url = f"http://127.0.0.1:{self.port}"

    def command(self) -> list[str]:
        return [*self.site.avinas, "serve", "--port", str(self.port), *self.args]

    def ready(self) -> bool:
        with urllib.request.urlopen(f"{self.url}/healthz", timeout=20):
            return True


class Worker(Service):
    def __init__(self, site: Site, *args: str) -> None:
        super().__init__()
        self.site, self.args, self.options = site, args, {"env": site.env}

    def command(self) -> list[str]:
        return [*self.site.avinas, "worker", *self.args]

    def ready(self) -> bool:
        return len(self.family()) > 1
