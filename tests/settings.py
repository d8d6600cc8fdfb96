"""The real settings, on a throw-away data folder and, with TEST_DB=postgres, a throw-away PostgreSQL."""

import atexit
import os
import shutil
import tempfile

from tests.services import Postgres

for name in [
    name for name in os.environ if name.startswith("AVINAS_") or name in ("DATABASE_URL", "REDIS_URL")
]:
    del os.environ[name]

_folder = os.environ["AVINAS_DATA_DIR"] = tempfile.mkdtemp(prefix="avinas-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

if os.environ.get("TEST_DB") == "postgres" and Postgres.installed():
    _postgres = Postgres().start()
    atexit.register(_postgres.close)
    os.environ["DATABASE_URL"] = _postgres.url("postgres")

from avinas_club.settings import *  # noqa: E402, F403
from avinas_club.settings import DATABASES  # noqa: E402

if os.environ.pop("DATABASE_URL", None):
    # Races hold many connections at once.
    DATABASES["default"]["OPTIONS"]["pool"]["max_size"] = 40
else:
    # A file, so that threads have connections of their own, as in the server.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
THROTTLE = False
