from django.apps import AppConfig


class RecordsConfig(AppConfig):
    name = "avinas_club.records"
