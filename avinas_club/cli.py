"""The `avinas` command, and `manage.py`."""

import io
import logging
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

# These manage migrations themselves, or never touch the database.
NEED_NO_TABLES = {
    *("migrate", "makemigrations", "showmigrations", "sqlmigrate", "squashmigrations"),
    *("help", "version", "check", "spectacular", "makemessages", "compilemessages", "diffsettings"),
    *("restore", "hall"),
}
# Without settings there are no translations.
CANNOT_START = (
    "Avinas Club negali pasileisti. Patikrinkite, ar diske yra vietos.\n"
    "Avinas Club cannot start. Check that the disk is not full.\n "
)


def main() -> None:
    logging.captureWarnings(True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected on Windows, it would have neither Lithuanian letters nor the blocks of a QR code.
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="replace")
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "avinas_club.settings")
    try:
        import django

        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"{CANNOT_START if command == 'hall' else 'avinas:'} {error}")
    from django.db import DatabaseError, OperationalError, connection
    from psycopg.errors import UndefinedColumn, UndefinedTable

    from avinas_club.server.database import cause_of, migrate
    from avinas_club.server.logs import redact

    idle = command in NEED_NO_TABLES or command.startswith("-") or {"-h", "--help"} & set(sys.argv)
    try:
        if connection.vendor == "sqlite" and not idle:
            migrate()
        execute_from_command_line()
    except DatabaseError as error:
        if isinstance(error.__cause__, UndefinedTable | UndefinedColumn):
            sys.exit("avinas: the database's tables are missing or out of date. Run `avinas migrate` first.")
        # SQLite reports a damaged file with the base class. Any other kind is a fault of ours.
        if type(error) not in (DatabaseError, OperationalError):
            raise
        sys.exit(redact(f"avinas: the database cannot be used: {cause_of(error)}"))
