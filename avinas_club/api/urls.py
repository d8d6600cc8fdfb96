"""The API, its schema and its manual. Each module keeps its own `urlpatterns`."""

from importlib import import_module
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import path, re_path, resolve
from django.utils.translation import gettext
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.views import ApiView
from common.fields import AN_ID
from common.refusals import NotFound

# Swagger UI styles its elements inline; scripts and everything else still come from here alone.
POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"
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


class Manual(SpectacularSwaggerSplitView):
    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response["Content-Security-Policy"] = POLICY
        return super().finalize_response(request, response, *args, **kwargs)


class Nowhere(ApiView):
    schema = None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # Some platforms write a UUID in capitals. Bodies take those, but Django's routes do not.
        lowered = AN_ID.sub(lambda id: id[0].lower(), request.path_info)
        if lowered == request.path_info:
            return super().dispatch(request, *args, **kwargs)
        request.path_info, request.resolver_match = lowered, (found := resolve(lowered))
        response: HttpResponseBase = found.func(request, *found.args, **found.kwargs)
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.path.endswith("/"):
            raise NotFound
        raise NotFound(gettext("Every address in this API ends with a slash."))


urlpatterns = [
    *(pattern for module in MODULES for pattern in import_module(f"avinas_club.api.{module}").urlpatterns),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", Manual.as_view(url_name="schema"), name="api-manual"),
    re_path("", Nowhere.as_view(), name="api-nowhere"),
]
