"""A player's page and a pair's page, drawn from the statistics that the API gives."""

from collections.abc import Mapping
from datetime import date
from math import floor
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render

from avinas_club.pages.club_pages import ClubRequest, club_page, own
from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.params import found_by, paged, searched
from avinas_club.pages.public.now import COOKIE, now_of
from avinas_club.pages.public.ratings.charts import over_time
from leagues.queries.statistics import pair_statistics, player_statistics
from players.queries import find_pair, find_player

NIGHTS_A_PAGE = 10
FIRST_ROWS = 8
# Of partners and of opponents; a search finds the rest.
MOST_ROWS = 40


@club_page()
def player_page(request: ClubRequest, id: UUID) -> HttpResponse:
    player = own(request, find_player(id))
    if player.id != id:
        return redirect("player-page", request.club.slug, player.id)
    career = player_statistics(player)
    always_with = career["rating"] and career["rating"]["always_with"]
    inseparable = next((row for row in career["partners"] if always_with and row["id"] == always_with), None)
    is_me = request.COOKIES.get(COOKIE) == str(id)
    return _career_page(request, "player", career, inseparable=inseparable, is_me=is_me, **now_of(player))


@club_page()
def pair_page(request: ClubRequest, id: UUID) -> HttpResponse:
    pair = own(request, find_pair(id))
    if pair.id != id:
        return redirect("pair-page", request.club.slug, pair.id)
    return _career_page(request, "pair", pair_statistics(pair), name=title_of(pair), **now_of(pair))


def _career_page(request: ClubRequest, kind: str, career: Mapping[str, Any], **more: Any) -> HttpResponse:
    nights, rating = career["nights"], career["rating"]
    # Others' results move a rating too, so the line runs on to the club's last night.
    points = [*nights, rating | {"date": career["rated_on"]}] if rating and nights else []
    page = paged(request, nights[::-1], NIGHTS_A_PAGE)
    search = searched(request)
    is_found = found_by(search)
    met = {
        name: [row for row in career.get(name, []) if is_found(row["name"] or "")]
        for name in ("partners", "opponents")
    }
    context = {
        **career,
        "kind": kind,
        "chart": points and over_time(points),
        "page": page,
        "nights": [_night_row(night) for night in page],
        "partners": _folded(met["partners"]),
        "opponents": _folded(met["opponents"]),
        "search": search,
        "met": sum(map(len, met.values())),
        "beyond": max(map(len, met.values())) > MOST_ROWS,
    }
    return render(request, "public/ratings/career.html", context | more)


def _night_row(night: dict[str, Any]) -> dict[str, Any]:
    change = floor(night["rating"] + 0.5) - floor(night["before"] + 0.5)  # as the page rounds them
    signed = f"{change:+}".replace("-", "−") if change else "0"
    trend = "up" if change > 0 else "down" if change else ""
    return night | {"date": date.fromisoformat(night["date"]), "change": signed, "trend": trend}


def _folded(rows: list[Any]) -> tuple[list[Any], list[Any]]:
    return rows[:FIRST_ROWS], rows[FIRST_ROWS:MOST_ROWS]
