from django.apps import AppConfig


class PlayersConfig(AppConfig):
    name = "players"

    def ready(self) -> None:
        from players.changes import recorded
        from players.feed import wake_followers
        from players.operations.webhooks import add_deliveries

        recorded.connect(add_deliveries)
        recorded.connect(wake_followers)
