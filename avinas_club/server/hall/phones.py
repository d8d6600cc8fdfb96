"""Which phones reach this computer, and by which wifi."""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import lru_cache
from time import monotonic
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from avinas_club.pages.addresses import THIS_COMPUTER

# A phone whose screen is dark says nothing, and a hand takes a few minutes.
LATELY = timedelta(minutes=5)
# A command that names the wifi, and where in its answer.
ASK_FOR_WIFI = {
    "win32": ("netsh wlan show interfaces", r"^\s*SSID\s*: (.+)"),
    "darwin": ("ipconfig getsummary en0", r"^\s*SSID : ([^<].*)"),
    "linux": ("nmcli -t -f active,ssid device wifi list --rescan no", r"^yes:(.+)"),
}


class Phones:
    """Told apart by their addresses. Only those count that came by the hall's address as it is now."""

    def __init__(self) -> None:
        self.heard: dict[tuple[str, str], datetime] = {}
        self.open: Counter[tuple[str, str]] = Counter()

    @contextmanager
    def serving(self, request: HttpRequest) -> Iterator[None]:
        sender, hall = request.META.get("REMOTE_ADDR", ""), urlsplit(settings.PUBLIC_URL)
        if request.META.get("HTTP_HOST") != hall.netloc or sender in (*THIS_COMPUTER, hall.hostname):
            yield
            return
        phone = (settings.PUBLIC_URL, sender)
        self.heard[phone] = timezone.now()
        self.open[phone] += 1
        try:
            yield
        finally:
            self.open[phone] -= 1
            self.heard[phone] = timezone.now()

    def _last_heard(self) -> list[datetime]:
        heard, now = self.heard.copy(), timezone.now()
        return [
            now if self.open[phone] else heard[phone] for phone in heard if phone[0] == settings.PUBLIC_URL
        ]

    def connected(self) -> int:
        return sum(moment > timezone.now() - LATELY for moment in self._last_heard())

    def last_through(self) -> datetime | None:
        return max(self._last_heard(), default=None)


phones = Phones()


def wifi_name() -> str:
    """Empty on a cable, and where the system will not say."""
    return _wifi_name(settings.PUBLIC_URL, monotonic() // 60)


@lru_cache(maxsize=1)
def _wifi_name(*_moment: object) -> str:
    command, pattern = ASK_FOR_WIFI.get(sys.platform, ASK_FOR_WIFI["linux"])
    try:
        answer = subprocess.run(command.split(), capture_output=True, timeout=3).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
    found = re.search(pattern, answer.decode(errors="replace"), re.MULTILINE)
    return found[1].strip() if found else ""
