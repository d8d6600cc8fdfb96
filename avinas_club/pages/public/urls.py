from django.urls import URLPattern, URLResolver, include, path

from avinas_club.pages.public import (
    afterwards,
    embedding,
    events,
    home,
    matches,
    now,
    printing,
    projector,
    replay,
    sign_ups,
    standings,
    teams,
    viewing,
)
from avinas_club.pages.public.ratings import careers, club

_EVENT = [
    path("", events.event_page, name="event"),
    path("print/", printing.final_table, name="print-event"),
    path("print/bracket/", printing.bracket, name="print-bracket"),
    path("print/protocol/", printing.protocol, name="print-protocol"),
    path("print/diplomas/", printing.diplomas, name="print-diplomas"),
    path("sign-up/", sign_ups.sign_up_page, name="sign-up"),
    path("projector/", projector.projector, name="event-projector"),
    path("rounds/<int:number>/seating/", printing.seating, name="print-seating"),
    path("rounds/<int:number>/sheets/", printing.round_sheets, name="print-sheets"),
]
_CLUB: list[URLPattern | URLResolver] = [
    path("", home.home, name="club"),
    path("standings/", standings.standings, {"current": True}, name="standings"),
    path("standings/all/", standings.standings, name="all-time"),
    path("standings/print/", printing.final_table, name="print-standings"),
    path("seasons/<uuid:season>/", standings.standings, name="season"),
    path("seasons/<uuid:season>/print/", printing.final_table, name="print-season"),
    path("events/", events.event_list, name="events"),
    path("events/<uuid:event>/", include(_EVENT)),
    path("matches/", matches.match_list, name="matches"),
    path("matches/<uuid:id>/", matches.match_page, name="match"),
    path("matches/<uuid:id>/print/", printing.match_sheet, name="print-match"),
    path("matches/<uuid:id>/hands/<uuid:hand_id>/", replay.replay, name="replay"),
    path("ratings/", club.rating_list, name="ratings"),
    path("ratings/records/", club.records, name="club-records"),
    path("ratings/forecast/", club.forecast_page, name="forecast"),
    path("players/", now.player_list, name="player-list"),
    path("players/nobody/", now.choose, name="forget-me"),
    path("players/<uuid:id>/me/", now.choose, name="choose-me"),
    path("players/<uuid:id>/now/", now.card, name="me-card"),
    path("players/<uuid:id>/", careers.player_page, name="player-page"),
    path("pairs/<uuid:id>/", careers.pair_page, name="pair-page"),
    path("teams/<uuid:id>/", teams.team_page, name="team-page"),
    path("print/sheet/", printing.blank_sheets, name="print-blank"),
    path("projector/", projector.projector, name="projector"),
    path("embed/standings/", embedding.embedded_standings, name="embedded-standings"),
    path("manage/embed/", embedding.snippet, name="manage-embed"),
]

urlpatterns = [
    path("c/<slug:club>/", include(_CLUB)),
    path("sign-up/<str:key>/", sign_ups.own_page, name="own-sign-up"),
    path("afterwards/", afterwards.afterwards, name="afterwards"),
    path("v/<str:key>/", viewing.open_link, name="viewing-link"),
    path("v/<str:key>/<path:page>", viewing.open_link, name="viewing-link-page"),
]
