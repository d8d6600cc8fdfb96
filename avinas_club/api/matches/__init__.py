"""Matches, their hands, and how they end."""

from avinas_club.api.matches import endings, hands, matches

urlpatterns = [route for module in (matches, hands, endings) for route in module.urlpatterns]
