from typing import Any

from django.db import migrations

from leagues.upgrades import from_1_0


def fill_in(apps: Any, schema_editor: Any) -> None:
    models = ("games.Season", "games.Event", "games.Match", "players.Pair")
    from_1_0(*(apps.get_model(name).objects.using(schema_editor.connection.alias) for name in models))


class Migration(migrations.Migration):
    dependencies = [("leagues", "0004_teams_and_sign_ups")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
