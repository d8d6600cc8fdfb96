from avinas_club.api.events import entrants, events, plans, rounds, sign_ups, ties

urlpatterns = [
    pattern for module in (events, entrants, plans, rounds, sign_ups, ties) for pattern in module.urlpatterns
]
