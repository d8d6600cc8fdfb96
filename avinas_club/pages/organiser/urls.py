from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path

from avinas_club.pages import presses
from avinas_club.pages.organiser.night import attendance, competitions, live, matches, paper, rounds
from avinas_club.pages.organiser.records import exports, imports
from avinas_club.pages.organiser.records import people as records
from avinas_club.pages.organiser.setup import (
    account,
    clubs,
    hub,
    links,
    people,
    players,
    tables,
    tokens,
    viewing_links,
    webhooks,
)

NIGHT = [
    path("seasons/", competitions.seasons, name="manage-seasons"),
    path("seasons/new/", competitions.new_season, name="new-season"),
    path("seasons/<uuid:id>/", competitions.season_page, name="manage-season"),
    path("events/", competitions.events, name="manage-events"),
    path("events/new/", competitions.new_event, name="new-event"),
    path("events/<uuid:id>/", live.night, name="manage-event"),
    path("events/<uuid:id>/people/", attendance.people, name="attendance"),
    path("events/<uuid:id>/settings/", competitions.event_settings, name="event-settings"),
    path("events/<uuid:id>/fixtures/", rounds.fixtures, name="manage-fixtures"),
    path("events/<uuid:id>/rounds/<int:number>/", rounds.round_page, name="manage-round"),
    path("events/<uuid:id>/rounds/<int:number>/paper/", paper.round_sheets, name="type-round"),
    path("matches/", matches.open_matches, name="manage-matches"),
    path("matches/paper/", paper.loose_sheet, name="type-sheet"),
    path("matches/<uuid:id>/", matches.match_page, name="manage-match"),
]
SETUP = [
    path("", hub.hub, name="manage"),
    path("settings/", clubs.club_settings, name="manage-settings"),
    path("players/", players.players, name="manage-players"),
    path("players/<uuid:id>/", players.player, name="manage-player"),
    path("pairs/", players.pairs, name="manage-pairs"),
    path("pairs/<uuid:id>/", players.pair, name="manage-pair"),
    path("tables/", tables.tables, name="manage-tables"),
    path("tables/open/", tables.open_all, {"open": True}, name="open-tables"),
    path("tables/close/", tables.open_all, {"open": False}, name="close-tables"),
    path("tables/cards/", tables.cards, name="table-cards"),
    path("tables/<uuid:id>/", tables.table, name="manage-table"),
    path("tables/<uuid:id>/card/", tables.cards, name="table-card"),
    path("tables/<uuid:id>/replace/", tables.replace_card, name="replace-card"),
    path("people/", people.people, name="manage-people"),
    path("people/<uuid:id>/", people.person, name="manage-person"),
    path("people/<uuid:id>/remove/", people.remove, name="end-role"),
    path("people/<uuid:id>/password/", people.forgotten_password, name="password-link"),
    path("people/links/<uuid:id>/", people.show_link, name="manage-link"),
    path("people/links/<uuid:id>/cancel/", people.cancel_link, name="cancel-link"),
    path("tokens/", tokens.club_tokens, name="manage-tokens"),
    path("tokens/<uuid:id>/revoke/", tokens.revoke_club_token, name="revoke-club-token"),
    path("viewing-links/", viewing_links.viewing_links, name="manage-viewing-links"),
    path("viewing-links/<uuid:id>/", viewing_links.viewing_link, name="manage-viewing-link"),
    path("webhooks/", webhooks.webhooks, name="manage-webhooks"),
    path("webhooks/<uuid:id>/", webhooks.webhook, name="manage-webhook"),
]
RECORDS = [
    path("import/", imports.uploading, name="manage-imports"),
    re_path(
        r"^import/(?P<kind>results|players)-(?P<language>en|lt)\.(?P<file_format>csv|xlsx)$",
        imports.template,
        name="import-template",
    ),
    path("import/<uuid:id>/", imports.one_import, name="manage-import"),
    path("import/<uuid:id>/problems.xlsx", imports.problems, name="import-problems"),
    path("import/<uuid:id>/confirm/", imports.confirming, name="confirm-import"),
    path("import/<uuid:id>/undo/", imports.undoing, name="undo-import"),
    path("export/", exports.exporting, name="manage-export"),
    path("export/club.json", exports.whole_club, name="club-file"),
    path("export/club.json.gz", exports.whole_club, {"compressed": True}, name="compressed-club-file"),
    path("players/<uuid:id>/merge/", records.merging, name="merge-player"),
    path("players/<uuid:id>/erase/", records.erasing, name="erase-player"),
    path("players/<uuid:id>/data/", records.own_data, name="player-data"),
    path("players/<uuid:id>/data/all.json", records.own_data_file, name="player-file"),
    path("players/<uuid:id>/data/matches.xlsx", records.own_matches, name="player-matches"),
]

urlpatterns = [
    path("c/<slug:club>/manage/", include(NIGHT + SETUP + RECORDS)),
    path("", clubs.front, name="front"),
    path("clubs/new/", clubs.new_club, name="new-club"),
    path("clubs/<slug:slug>/adopt/", clubs.adopt, name="adopt-club"),
    path("sign-in/", account.sign_in, name="sign-in"),
    path("sign-in/resume/", presses.resume, name="resume-form"),
    path("sign-out/", LogoutView.as_view(next_page="front"), name="sign-out"),
    path("account/", tokens.account, name="account"),
    path("account/password/", account.password, name="account-password"),
    path("account/tokens/<uuid:id>/revoke/", tokens.revoke_own_token, name="revoke-own-token"),
    path("link/<str:secret>/", links.open_link, name="one-time-link"),
]
