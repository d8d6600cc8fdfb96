from django.urls import path

from avinas_club.pages.rules import rules_page
from avinas_club.pages.table import captain, installing, loose_sheet, views

urlpatterns = [
    path("t/<str:key>/", views.table_page, name="table-page"),
    path("m/<str:key>/", views.match_page, name="match-page"),
    path("tie/<str:key>/", captain.tie_page, name="tie-page"),
    path("tie/<str:key>/boards/<uuid:match_id>/", captain.board_page, name="board-page"),
    path("matches/<uuid:match_id>/score/", views.score_match, name="score-match"),
    path("code/", views.code_page, name="table-code"),
    path("score/", loose_sheet.score_page, name="score-page"),
    path("rules/", rules_page, name="rules"),
    path("service-worker.js", installing.service_worker, name="service-worker"),
    path("t/<str:key>/app.webmanifest", installing.manifest, name="table-manifest"),
    path("m/<str:key>/app.webmanifest", installing.manifest, name="match-manifest"),
    path("score/app.webmanifest", installing.manifest, name="score-manifest"),
]
