from typing import Any

from django.db import migrations

from records.references import mend_merges


def mend(apps: Any, editor: Any) -> None:
    alias = editor.connection.alias
    mend_merges(*(apps.get_model("players", name).objects.using(alias) for name in ("Player", "Pair")))


class Migration(migrations.Migration):
    """In release 1.0, a write that met a merge could leave the merged record in use."""

    dependencies = [("records", "0002_claims_and_mentions"), ("leagues", "0004_teams_and_sign_ups")]
    # As when a club's file is imported.
    run_before = [("leagues", "0005_from_1_0")]
    operations = [migrations.RunPython(mend, migrations.RunPython.noop)]
