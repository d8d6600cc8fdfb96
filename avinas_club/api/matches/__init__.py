"""Matches, their hands, and how they end."""

from avinas_club.api.matches import endings, hands, matches, reconciling

urlpatterns = [*matches.urlpatterns, *hands.urlpatterns, *endings.urlpatterns, *reconciling.urlpatterns]
