"""In release 1.0 a write that met a merge could leave the merged record in use."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection

from leagues.models import Entrant
from players.models import Player
from tests.cast import Cast, publish_all
from tests.leagues.nights import Night
from tests.records.clubs import download, imported


@pytest.mark.parametrize("drawn", [False, True], ids=["still an entrant", "on both sides of a match"])
def test_a_half_merged_club_is_noticed_and_mended_and_can_leave(cast, drawn):
    night = Night(cast, "mixer", keys=cast.players[:4])
    goes, stays = (
        [side[0] for side in night.draw()["matches"][0]["sides"].values()] if drawn else cast.players[:2]
    )
    Player.objects.filter(pk=goes).update(merged_into=stays)
    with pytest.raises(CommandError):
        call_command("verify")
    damaged = download(cast.organiser, f"{cast.path}export/")

    import_module("records.migrations.0003_mend_merges").mend(apps, connection.schema_editor())
    exports = {"damaged": damaged, "mended": download(cast.organiser, f"{cast.path}export/")}
    for slug, export in exports.items():
        assert imported(Cast(slug), export)["errors"] == []
    for slug in ("club", *exports):
        entered = Entrant.objects.filter(event__club__slug=slug).values_list("player__merged_into", flat=True)
        assert list(entered) == [None] * (4 if drawn else 3)
    publish_all()
    call_command("verify")
