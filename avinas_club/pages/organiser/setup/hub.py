"""The first page of a club's organisers and scorers."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from avinas_club.pages.club_pages import ClubRequest, club_page
from games.models import Match
from players.models import Role


@club_page(Role.SCORER)
def hub(request: ClubRequest) -> HttpResponse:
    club = request.club
    done = {
        "players": club.players.exists(),
        "tables": club.tables.exists(),
        "matches": Match.objects.filter(club=club).exists(),
    }
    return render(request, "organiser/setup/hub.html", {"done": done})


urlpatterns = [path("c/<slug:club>/manage/", hub, name="manage")]
