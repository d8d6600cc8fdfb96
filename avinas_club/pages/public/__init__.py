"""What anyone may follow: a club's pages, the projector, the embedded standings and the printouts."""

from django.urls import include, path

from avinas_club.pages.public import embedding, events, home, matches, printing, projector, standings

_CLUB_PAGES = [
    path("", home.home, name="club"),
    path("standings/", standings.standings, name="standings"),
    path("standings/print/", printing.final_table),
    path("seasons/<uuid:season>/", standings.standings, name="season"),
    path("seasons/<uuid:season>/print/", printing.final_table),
    path("events/", events.event_list, name="events"),
    path("events/<uuid:event>/", events.event_page, name="event"),
    path("events/<uuid:event>/print/", printing.final_table),
    path("events/<uuid:event>/projector/", projector.projector),
    path("events/<uuid:event>/rounds/<int:number>/seating/", printing.seating),
    path("events/<uuid:event>/rounds/<int:number>/sheets/", printing.round_sheets),
    path("matches/", matches.match_list, name="matches"),
    path("matches/<uuid:id>/", matches.match_page, name="match"),
    path("matches/<uuid:id>/print/", printing.match_sheet),
    path("print/sheet/", printing.blank_sheets),
    path("projector/", projector.projector, name="projector"),
    path("embed/standings/", embedding.embedded_standings),
    path("manage/embed/", embedding.snippet),
]

urlpatterns = [path("c/<slug:club>/", include(_CLUB_PAGES))]
