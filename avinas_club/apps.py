from django.apps import AppConfig


class AvinasClubConfig(AppConfig):
    name = "avinas_club"

    def ready(self) -> None:
        from avinas_club.celery import app

        app.autodiscover_tasks(force=True)
