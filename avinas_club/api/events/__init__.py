from avinas_club.api.events import entrants, events, rounds

urlpatterns = [*events.urlpatterns, *entrants.urlpatterns, *rounds.urlpatterns]
