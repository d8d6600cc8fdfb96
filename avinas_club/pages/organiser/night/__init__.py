"""The organiser's pages for a night, a season and their matches."""

from django.urls import include, path

from avinas_club.pages.organiser.night import attendance, competitions, live, matches, paper, rounds

pages = [
    path("seasons/", competitions.seasons),
    path("seasons/new/", competitions.new_season),
    path("seasons/<uuid:id>/", competitions.season_page),
    path("events/", competitions.events),
    path("events/new/", competitions.new_event),
    path("events/<uuid:id>/", live.night),
    path("events/<uuid:id>/people/", attendance.people),
    path("events/<uuid:id>/settings/", competitions.event_settings),
    path("events/<uuid:id>/fixtures/", rounds.fixtures),
    path("events/<uuid:id>/rounds/<int:number>/", rounds.round_page),
    path("events/<uuid:id>/rounds/<int:number>/paper/", paper.round_sheets),
    path("matches/", matches.open_matches),
    path("matches/paper/", paper.loose_sheet),
    path("matches/<uuid:id>/", matches.match_page),
]

urlpatterns = [path("c/<slug:club>/manage/", include(pages))]
