"""The API. Each module keeps its own `urlpatterns`."""

from typing import Any

from django.urls import include, path, re_path
from django.utils.translation import gettext
from rest_framework.request import Request

from avinas_club.api.frame.views import Route
from players.refusals import NotFound

MODULES = [
    "accounts",
    "clubs",
    "imports",
    "manual",
    "matches",
    "players",
    "records",
    "referee",
    "ratings",
    "sheets",
    "standings",
    "tables",
]


class Nowhere(Route):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.path.endswith("/"):
            raise NotFound
        raise NotFound(gettext("Every address in this API ends with a slash."))


urlpatterns = [
    *(path("", include(f"avinas_club.api.{module}")) for module in MODULES),
    re_path("", Nowhere.as_view()),
]
