from avinas_club.api.events import entrants, events, rounds, sign_ups, ties

urlpatterns = [
    pattern for module in (events, entrants, rounds, sign_ups, ties) for pattern in module.urlpatterns
]
