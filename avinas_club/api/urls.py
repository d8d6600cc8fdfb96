"""The API. Each module keeps its own `urlpatterns`."""

from importlib import import_module
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import re_path, resolve
from django.utils.translation import gettext
from rest_framework.request import Request

from avinas_club.api.base.views import ApiView
from common.fields import AN_ID
from common.refusals import NotFound

# The busiest first: routes are tried in order.
MODULES = [
    "standings",
    "matches",
    "accounts",
    "changes",
    "clubs",
    "dashboards",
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
    "teams",
    "viewing_links",
    "webhooks",
]


class Nowhere(ApiView):
    schema = None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # Some platforms write a UUID in capitals. Bodies take those, but Django's routes do not.
        path = AN_ID.sub(lambda id: id[0].lower(), request.path_info)
        if path == request.path_info:
            return super().dispatch(request, *args, **kwargs)
        request.path_info, request.resolver_match = path, (found := resolve(path))
        response: HttpResponseBase = found.func(request, *found.args, **found.kwargs)
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.path.endswith("/"):
            raise NotFound
        raise NotFound(gettext("Every address in this API ends with a slash."))


urlpatterns = [
    *(pattern for module in MODULES for pattern in import_module(f"avinas_club.api.{module}").urlpatterns),
    re_path("", Nowhere.as_view(), name="api-nowhere"),
]
