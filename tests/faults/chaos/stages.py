"""The installations to break, and the ways to break them."""

import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import redis

from tests.faults.chaos.phones import TIMEOUT
from tests.services import Postgres, Redis, Server, Service, Site, Worker, wait_for

DATABASE, BACKGROUND, WEB = "database", "background", "web"
# The webhook's receiver is on loopback.
SETTINGS = {"AVINAS_WEBHOOKS_PRIVATE": "on"}


class Fault(NamedTuple):
    """`during()` is a context: broken inside it, and running again after it."""

    name: str
    part: str
    during: Callable
    seconds: float = 1.5


class Stage(NamedTuple):
    site: Site
    servers: list[Server]
    faults: list[Fault]


def killed(*services, how=Service.kill):
    @contextmanager
    def during():
        for service in services:
            how(service)
        yield
        for service in services:
            wait_for(lambda service=service: _started(service), 60, "a restart")

    return during


def _started(service):
    """As a supervisor would, try again: PostgreSQL will not start while one of its old processes lingers."""
    with suppress(RuntimeError):
        return service.start()
    return None


def frozen(*services):
    @contextmanager
    def during():
        for service in services:
            service.signal_all(signal.SIGSTOP)
        yield
        for service in services:
            service.signal_all(signal.SIGCONT)

    return during


def kill_parent_alone(service):
    """Its children must follow by themselves."""
    parent, *children = service.family()
    parent.kill()
    service.process.wait()
    try:
        wait_for(lambda: not any(map(_alive, children)), 20, "the orphans to end")
    finally:
        for child in filter(_alive, children):
            child.kill()


def _alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def children_killed(service):
    """The parent must start new ones by itself."""

    @contextmanager
    def during():
        # Granian gives up on a process that dies again within 5.5 s, and leaves that to its own supervisor.
        children = service.family()[1:]
        time.sleep(max(0, max(child.create_time() for child in children) + 7 - time.time()))
        for child in children:
            child.kill()
        yield
        wait_for(service.ready, 60, "a new process")

    return during


def emptied(broker):
    @contextmanager
    def during():
        with redis.Redis.from_url(broker.url) as client:
            client.flushall()
            yield
            client.flushall()

    return during


@contextmanager
def _stack():
    with tempfile.TemporaryDirectory(prefix="avinas-chaos-") as folder, ExitStack() as stack:
        yield Path(folder), stack.enter_context


@contextmanager
def cluster():
    """2 web servers, 2 workers, PostgreSQL and Redis."""
    with _stack() as (folder, start):
        postgres, broker = start(Postgres(durable=True)), start(Redis())
        site = Site(folder, DATABASE_URL=postgres.new_database(), REDIS_URL=broker.url, **SETTINGS)
        servers = [start(Server(site)) for _ in range(2)]
        workers = [start(Worker(site)) for _ in range(2)]
        faults = [
            Fault("kill PostgreSQL", DATABASE, killed(postgres), 3),
            Fault("freeze PostgreSQL", DATABASE, frozen(postgres), 7),
            Fault("restart PostgreSQL", DATABASE, killed(postgres, how=Service.stop), 0),
            Fault("kill Redis", BACKGROUND, killed(broker), 2),
            Fault("freeze Redis", BACKGROUND, frozen(broker), 4),
            Fault("empty Redis", BACKGROUND, emptied(broker)),
            Fault("kill both workers", BACKGROUND, killed(*workers), 2),
            Fault("kill the parent of web 1", WEB, killed(servers[0], how=kill_parent_alone), 0),
        ]
        for number, (server, worker) in enumerate(zip(servers, workers, strict=True), 1):
            faults += [
                Fault(f"kill web {number}", WEB, killed(server), 0.5),
                # The second outlasts the phones' patience, so it wakes to hands that were since sent elsewhere.
                Fault(f"freeze web {number}", WEB, frozen(server), 2 if number == 1 else TIMEOUT + 3),
                Fault(f"kill worker {number}", BACKGROUND, killed(worker)),
                Fault(f"freeze worker {number}", BACKGROUND, frozen(worker), 2),
            ]
        yield Stage(site, servers, faults)


@contextmanager
def embedded():
    """`avinas serve` by itself: SQLite, and the tasks on threads."""
    with _stack() as (folder, start):
        site = Site(folder, **SETTINGS).migrated()
        server = start(Server(site))
        faults = [
            *[Fault("kill the server", WEB, killed(server), 0)] * 3,
            *[Fault("freeze the server", WEB, frozen(server), 0.5)] * 4,
            Fault("freeze the server for long", WEB, frozen(server), TIMEOUT + 1),
            Fault("kill its parent", WEB, killed(server, how=kill_parent_alone), 0),
            Fault("kill its child", WEB, children_killed(server), 0),
        ]
        yield Stage(site, [server], faults)


class SmallDisk(Service):
    """128 MB of memory, mounted where only the commands that begin with `inside` see it. Needs Linux."""

    def __init__(self, user=None):
        super().__init__()
        if user:
            self.options = {"user": user}
            shutil.chown(self.folder, user)
        self.path = self.folder / "disk"

    def command(self):
        private = ["unshare", "--user", "--map-current-user", "--keep-caps", "--mount"]
        script = "mkdir disk && mount -t tmpfs -o size=128m tmpfs disk && echo mounted && exec sleep 3600"
        return [*private, "sh", "-c", script]

    def ready(self):
        return self.output.startswith("mounted")

    @property
    def inside(self):
        return ["nsenter", f"--target={self.process.pid}", "--user", "--mount", "--preserve-credentials"]

    @contextmanager
    def full(self):
        self.run("dd", "if=/dev/zero", f"of={self.path}/filler", "bs=1M", "count=128")
        yield
        self.run("rm", f"{self.path}/filler")

    def run(self, *command):
        subprocess.run([*self.inside, *command], capture_output=True, **self.options)


class PostgresOnSmallDisk(Postgres):
    disk: SmallDisk

    def command(self):
        return [*self.disk.inside, *super().command(), "-D", str(self.disk.path / "data")]


@contextmanager
def full_postgres():
    with _stack() as (folder, start):
        postgres = PostgresOnSmallDisk()
        postgres.disk = disk = start(SmallDisk(postgres.options.get("user")))
        disk.run("cp", "-a", str(postgres.folder / "data"), str(disk.path))
        site = Site(folder, DATABASE_URL=start(postgres).new_database(), **SETTINGS)
        yield Stage(site, [start(Server(site))], [Fault("fill the disk", DATABASE, disk.full, 6)])


@contextmanager
def full_sqlite():
    with SmallDisk() as disk:
        site = Site(disk.path, **SETTINGS)
        site.avinas = [*disk.inside, *site.avinas]
        with Server(site) as server:
            yield Stage(site, [server], [Fault("fill the disk", DATABASE, disk.full, 6)])
