"""The pages. Each module keeps its own `urlpatterns`."""

from django.urls import include, path

MODULES: list[str] = [
    "ratings",
    "public",
    "records",
    "replay.page",
    "night",
    "setup",
    "table.urls",
]

urlpatterns = [path("", include(f"avinas_club.web.{module}")) for module in MODULES]
