"""Matches, their hands, and how they end."""

from avinas_club.api.matches import chances, endings, hands, matches, reconciling

urlpatterns = [
    route for module in (matches, hands, endings, reconciling, chances) for route in module.urlpatterns
]
