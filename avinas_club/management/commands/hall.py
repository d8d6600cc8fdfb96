import multiprocessing
import os
import secrets
import sqlite3
import sys
import threading
import webbrowser
from contextlib import closing
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import DatabaseError, connection
from django.urls import reverse
from django.utils.translation import gettext_noop
from wakepy import keep

from avinas_club import environment
from avinas_club.management.base import AvinasCommand
from avinas_club.server import lan
from avinas_club.server.backups.archive import TOO_NEW, BackupError
from avinas_club.server.backups.copying import applied_migrations
from avinas_club.server.backups.restoring import damaged, restore_backup
from avinas_club.server.backups.saving import backups_folder
from avinas_club.server.database import disconnect, migrate
from avinas_club.server.hall import launching
from avinas_club.server.hall.keeping import Keeper, back_up_before_upgrade, backups_in
from avinas_club.server.hall.launching import in_both_languages
from avinas_club.server.hall.notes import AWAKE, Note
from avinas_club.server.listening import EVERYWHERE, free_address, url_of, web_server
from common.addresses import HALL_SECRET
from common.outages import FULL, outage_behind

RUNNING = gettext_noop("Avinas Club is running. Leave this window open. The control page is at this address:")
STOPPED = gettext_noop("Avinas Club has stopped.")
BUSY_PORT = gettext_noop(
    "Another program is using port %(port)s. Close it or restart the computer, and try again."
)
OTHER_PORT = gettext_noop(
    "Or press Enter to use port %(port)s from now on, and then print the table cards again."
)
DISK_FULL = gettext_noop("The disk is full. What was saved before is safe. Free some space, and try again.")
DAMAGED = gettext_noop("The database in %(folder)s is damaged.")
GO_BACK = gettext_noop(
    "Press Enter to go back to the backup of %(when)s. The damaged file is kept. To leave it, close this window."
)
CANNOT = gettext_noop("Avinas Club cannot start: %(reason)s")


class Command(AvinasCommand):
    help = "Serves a hall from this computer: keeps it awake, makes backups, and opens the control page."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default=EVERYWHERE, help="every address of this computer")
        parser.add_argument("--port", type=int, help="the one used last, and at first 8000")
        parser.add_argument("--no-browser", action="store_true", help="only print the control page's address")

    def handle(self, *args: Any, host: str, port: int | None, no_browser: bool, **options: Any) -> None:
        try:
            if lock := launching.take_the_hall():
                with closing(lock):
                    port = self.free_port(host, port or int(Note.PORT.read() or 8000))
                    self.prepare_data()
                    self.serve(host, port, no_browser)
            else:
                self.announce(link := Note.LINK.read())
                if not no_browser:
                    webbrowser.open(link)
        except (OSError, DatabaseError, sqlite3.Error, BackupError) as error:
            outage = outage_behind(error)
            sys.exit(in_both_languages(DISK_FULL if outage and outage.code == FULL else CANNOT, reason=error))

    def announce(self, link: str) -> None:
        self.say(f"{in_both_languages(RUNNING)}\n  {link}")

    def offer(self, trouble: str, remedy: str) -> None:
        """Returns only if someone at the window accepts the remedy."""
        if not (remedy and sys.stdin.isatty()):
            sys.exit(trouble)
        self.say(f"{trouble}\n\n{remedy}")
        if not sys.stdin.readline():
            sys.exit(1)

    def free_port(self, host: str, port: int) -> int:
        """Never another by itself, since the cards carry it."""
        if not _is_free(host, port):
            other = next((each for each in range(port + 1, port + 20) if _is_free(host, each)), None)
            if other is None:
                raise CommandError(f"Cannot serve on {host}:{port}; try another --port or --host.")
            self.offer(in_both_languages(BUSY_PORT, port=port), in_both_languages(OTHER_PORT, port=other))
            port = other
        Note.PORT.write(str(port))
        return port

    def prepare_data(self) -> None:
        if connection.vendor == "sqlite" and damaged(connection.settings_dict["NAME"]):
            self.go_back_to_a_backup()
        try:
            applied_migrations(connection)
        except BackupError:
            sys.exit(in_both_languages(TOO_NEW))
        back_up_before_upgrade()
        migrate()

    def go_back_to_a_backup(self) -> None:
        trouble = in_both_languages(DAMAGED, folder=settings.DATA_DIR)
        for backup in backups_in(backups_folder()):
            self.offer(
                trouble, in_both_languages(GO_BACK, when=f"{backup.made_at.astimezone():%Y-%m-%d %H:%M}")
            )
            try:
                with backup.path.open("rb") as file:
                    return restore_backup(file, replace=True, say=self.say)
            except BackupError as error:
                self.say(str(error))
        sys.exit(trouble)

    def serve(self, host: str, port: int, no_browser: bool) -> None:
        keeper, over = Keeper(), threading.Event()

        def look(at_once: bool = False) -> None:
            # A restore on the page may have brought another key.
            settings.SECRET_KEY = environment.secret_key(settings.DATA_DIR)
            keeper.look(at_once=at_once)
            disconnect()

        # The last evening may have ended with a closed window or a flat battery.
        look(at_once=True)
        lan.open_to_the_hall(host, port, self.say)
        os.environ[HALL_SECRET] = secrets.token_urlsafe(32)
        here = url_of("127.0.0.1" if host in (EVERYWHERE, "::") else host, port)
        Note.LINK.write(link := f"{here}{reverse('hall')}?key={os.environ[HALL_SECRET]}")
        self.announce(link)
        # As on Windows: a copy of this process would inherit its threads' locks, and a key that may be replaced.
        multiprocessing.set_start_method("spawn", force=True)
        server = web_server(free_address(host, port), port, workers=1)
        keeping = threading.Thread(target=launching.repeat, args=[look, over], daemon=True)
        keeping.start()
        threading.Thread(
            target=launching.stop_when_asked, args=[server.signal_handler_interrupt], daemon=True
        ).start()
        if not no_browser:
            threading.Thread(target=launching.open_when_ready, args=[link], daemon=True).start()
        # The screen too: a laptop with "modern standby" sleeps when it goes dark.
        with keep.presenting(on_fail="pass") as mode:
            os.environ[AWAKE] = "yes" if mode.active else ""
            server.serve()
        over.set()
        keeping.join()
        look(at_once=True)
        Note.LINK.clear()
        self.say(in_both_languages(STOPPED))


def _is_free(host: str, port: int) -> bool:
    try:
        return bool(free_address(host, port))
    except CommandError:
        return False
