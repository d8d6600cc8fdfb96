from django.urls import include, path

from avinas_club.server import health, outages

urlpatterns = [
    path("api/v1/", include("avinas_club.api.urls")),
    path("healthz", health.alive),
    path("readyz", health.ready),
    path("", include("avinas_club.pages.urls")),
]

handler400 = outages.bad_request
handler500 = outages.server_error
