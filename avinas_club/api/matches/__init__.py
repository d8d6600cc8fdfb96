"""Matches, their hands, and how they end."""

from avinas_club.api.matches import endings, hands, matches

urlpatterns = [*matches.urlpatterns, *hands.urlpatterns, *endings.urlpatterns]
