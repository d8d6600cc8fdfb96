from typing import Any

from django.db import migrations, models


def date_results(apps: Any, schema_editor: Any) -> None:
    matches = apps.get_model("games", "Match").objects.using(schema_editor.connection.alias)
    matches.filter(status="finished").update(finished_at=models.F("ended_at"))


class Migration(migrations.Migration):
    dependencies = [("games", "0002_seasons_and_events")]

    operations = [
        migrations.RenameModel("Change", "HistoryEntry"),
        migrations.AddField("match", "finished_at", models.DateTimeField(null=True)),
        migrations.RunPython(date_results, migrations.RunPython.noop),
    ]
