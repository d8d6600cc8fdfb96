from django.apps import AppConfig


class LeaguesConfig(AppConfig):
    name = "leagues"

    def ready(self) -> None:
        from leagues.revisions import raise_revisions
        from players.signals import results_changed

        results_changed.connect(raise_revisions)
