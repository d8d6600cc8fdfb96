"""JSON files as answers. Each is written out first, so that a slow reader holds no transaction open."""

from collections.abc import Callable
from tempfile import SpooledTemporaryFile
from typing import IO

from django.http import FileResponse
from django.utils import timezone

from players.models import Club, Player
from records.club_file.writing import write_club
from records.people.own_data import write_own_data

KEPT_IN_MEMORY = 4 << 20


def club_download(club: Club) -> FileResponse:
    return _download(
        f"{club.slug}-{timezone.localdate(timezone=club.zone)}", lambda file: write_club(club, file)
    )


def own_data_download(player: Player) -> FileResponse:
    return _download(
        f"{player.club.slug}-player-{player.id.hex[:8]}", lambda file: write_own_data(player, file)
    )


def _download(name: str, write: Callable[[IO[bytes]], None]) -> FileResponse:
    file = SpooledTemporaryFile(KEPT_IN_MEMORY)  # noqa: SIM115 (the response closes it)
    write(file)
    file.seek(0)
    return FileResponse(
        file, as_attachment=True, filename=f"{name}.json", headers={"Cache-Control": "no-store"}
    )
