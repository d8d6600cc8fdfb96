"""The pages. Each module keeps its own `urlpatterns`."""

from django.urls import include, path

MODULES: list[str] = [
    "public.ratings",
    "public",
    "organiser.records",
    "public.replay.page",
    "organiser.night",
    "organiser.setup",
    "table.urls",
]

urlpatterns = [path("", include(f"avinas_club.pages.{module}")) for module in MODULES]
