"""Signing in, and setting a club up. Each module keeps its own `urlpatterns`."""

from avinas_club.web.setup import hub, signing_in

urlpatterns = [pattern for module in (hub, signing_in) for pattern in module.urlpatterns]
