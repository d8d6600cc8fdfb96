from django.apps import AppConfig


class LeaguesConfig(AppConfig):
    name = "leagues"

    def ready(self) -> None:
        from leagues.revisions import raise_revisions
        from players.changes import recorded

        recorded.connect(raise_revisions)
