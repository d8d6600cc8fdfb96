"""The pages of ratings and statistics."""

from django.urls import path

from avinas_club.pages.public.ratings import careers, club

urlpatterns = [
    path("c/<slug:club>/ratings/", club.rating_list, name="ratings"),
    path("c/<slug:club>/ratings/records/", club.records, name="club-records"),
    path("c/<slug:club>/ratings/forecast/", club.forecast_page, name="forecast"),
    path("c/<slug:club>/players/<uuid:id>/", careers.player_page, name="player-page"),
    path("c/<slug:club>/pairs/<uuid:id>/", careers.pair_page, name="pair-page"),
]
