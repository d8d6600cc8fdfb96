"""The API. Each module keeps its own `urlpatterns`."""

from importlib import import_module
from typing import Any

from django.urls import re_path
from django.utils.translation import gettext
from rest_framework.request import Request

from avinas_club.api.frame.views import Route
from players.refusals import NotFound

# The busiest first: routes are tried in order.
MODULES = [
    "standings",
    "matches",
    "accounts",
    "clubs",
    "events",
    "imports",
    "manual",
    "players",
    "records",
    "referee",
    "ratings",
    "seasons",
    "sheets",
    "tables",
]


class Nowhere(Route):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.path.endswith("/"):
            raise NotFound
        raise NotFound(gettext("Every address in this API ends with a slash."))


urlpatterns = [
    *(pattern for module in MODULES for pattern in import_module(f"avinas_club.api.{module}").urlpatterns),
    re_path("", Nowhere.as_view()),
]
