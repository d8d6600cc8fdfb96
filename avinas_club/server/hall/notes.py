"""What the launcher and the web process tell each other, and keep between evenings. Each is a small file."""

from enum import Enum
from pathlib import Path

from django.conf import settings

from avinas_club.server.backups.saving import written_whole

# How the launcher tells its web process whether sleep is held off. It is no setting.
AWAKE = "_AVINAS_HALL_AWAKE"


class Note(Enum):
    # The control page's address with the secret, for a second start to open.
    LINK = "link"
    PORT = "port"
    STOP = "stop"
    RELEASE = "release"
    # How far the changes had come at the last backup.
    SAVED = "saved"
    COPIES = "copies"
    BACKUP_FAILED = "backup-failed"

    @property
    def path(self) -> Path:
        return settings.DATA_DIR / f"hall-{self.value}"

    def read(self) -> str:
        try:
            return self.path.read_text(encoding="utf-8")
        except FileNotFoundError:
            return ""

    def write(self, text: str) -> None:
        with written_whole(self.path) as file:
            file.write(text.encode())

    def clear(self) -> None:
        self.path.unlink(missing_ok=True)
