from importlib import import_module

from django.apps import AppConfig


class LeaguesConfig(AppConfig):
    name = "leagues"

    def ready(self) -> None:
        import_module("leagues.formats").load()
        import_module("leagues.captains")

        from games.operations.changing import tie_changed
        from leagues.operations.brackets import on_tie_changed
        from leagues.revisions import raise_revisions
        from players.changes import recorded

        recorded.connect(raise_revisions)
        tie_changed.connect(on_tie_changed)
