from django.urls import include, path

from avinas_club.server import health, limits
from avinas_club.server.hall.control import control_page

urlpatterns = [
    path("api/v1/", include("avinas_club.api.urls")),
    path("healthz", health.alive, name="healthz"),
    path("readyz", health.ready, name="readyz"),
    path("hall/", control_page, name="hall"),
    path("", include("avinas_club.pages.urls")),
]

handler400 = limits.bad_request
handler500 = limits.server_error
