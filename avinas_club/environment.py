"""Reading the machine's settings: the data folder, the secret key and the database."""

import ipaddress
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port


def data_folder() -> Path:
    folder = Path(os.environ.get("AVINAS_DATA_DIR") or platformdirs.user_data_dir("avinas-club", False))
    try:
        folder = folder.expanduser().resolve()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"AVINAS_DATA_DIR: cannot use {folder}: {error.strerror}") from None
    return folder


def secret_key(folder: Path) -> str:
    """Every printed card depends on it, so two processes starting together must agree on one."""
    if key := os.environ.get("AVINAS_SECRET_KEY"):
        return key
    path = folder / "secret-key"
    try:
        if not path.exists():
            _create_whole(path, secrets.token_urlsafe(48))
        key = path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"cannot keep the secret key in {path}: {error.strerror}") from None
    if not key:
        raise ImproperlyConfigured(f"{path} is empty. Restore it from a backup, or delete it for a new key.")
    return key


def _create_whole(path: Path, text: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
    try:
        os.link(draft.name, path)
    except OSError:
        # Either another process was first, or this is a memory stick without hard links.
        if not path.exists():
            os.replace(draft.name, path)
    with suppress(FileNotFoundError):
        os.unlink(draft.name)


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "")
    if url and not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must begin with postgres://, or be unset for SQLite.")
    config: dict[str, Any] = environ.Env.db_url_config(url) if url else {"NAME": folder / "avinas.sqlite3"}
    if url.startswith("postgres"):
        # Left to itself, the pool would wait longer and longer between its attempts to reconnect.
        pool = {"min_size": 1, "max_size": 13, "timeout": 2, "reconnect_timeout": 1}
        # These notice a host that has vanished without closing its connections.
        network = {
            "connect_timeout": 3,
            "keepalives_idle": 10,
            "keepalives_interval": 5,
            "tcp_user_timeout": 30000,
        }
        given = config.get("OPTIONS", {})
        return config | {"CONN_HEALTH_CHECKS": True, "OPTIONS": {"pool": pool, **network, **given}}
    options = {
        # On macOS, only `fullfsync` gets a commit past the disk's own cache.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
    return config | {"ENGINE": "django.db.backends.sqlite3", "OPTIONS": options, "CONN_MAX_AGE": None}


def address(name: str, *schemes: str) -> str:
    """A setting that is a URL, or empty."""
    url = os.environ.get(name, "").strip().rstrip("/")
    if url and urlsplit(url).scheme not in schemes:
        raise ImproperlyConfigured(f"{name} must begin with {' or '.join(f'{s}://' for s in schemes)}")
    return url


def public_url() -> str:
    url = address("AVINAS_PUBLIC_URL", "https", "http")
    if url and not re.fullmatch(r"\w+://[^/?#@\s]*[^/?#@\s:]", url):
        raise ImproperlyConfigured(f"AVINAS_PUBLIC_URL must be like https://avinas.example, not {url}")
    return url


def choice(name: str, default: str, *choices: str) -> str:
    value = os.environ.get(name, "").lower() or default
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(f'“{each}”' for each in choices)}.")
    return value


def switch(name: str, default: str) -> bool:
    return choice(name, default, "on", "off") == "on"


def listed(name: str) -> list[str]:
    return os.environ.get(name, "").replace(",", " ").split()


def networks(name: str) -> list[str]:
    try:
        return [str(ipaddress.ip_network(item, strict=False)) for item in listed(name)]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"{name} takes addresses such as 127.0.0.1 or 10.0.0.0/8: {error}"
        ) from None


def origin(url: str) -> str:
    """As a browser writes it."""
    parts = urlsplit(url.lower())
    host = parts.netloc.removesuffix(":443" if parts.scheme == "https" else ":80")
    return f"{parts.scheme}://{host.encode('idna').decode()}"


def allowed_hosts(public_url: str, https: bool) -> list[str]:
    """A laptop's address changes from hall to hall, so without HTTPS any name will do unless some are listed."""
    names = listed("AVINAS_ALLOWED_HOSTS")
    if not (https or names):
        return ["*"]
    if public_url:
        names.append(split_domain_port(urlsplit(origin(public_url)).netloc)[0])
    # Health checks come from the machine itself.
    return [*names, "localhost", "127.0.0.1", "[::1]"]
