"""The page of one recorded hand."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.public.replay.story import story_of
from avinas_club.pages.sheet import words
from common.refusals import NotFound
from games.cards import recorded_hand
from games.documents import match_document
from games.queries import scored_match
from scoring.seats import SIDES


@club_page()
def replay(request: ClubRequest, id: UUID, hand_id: UUID) -> HttpResponse:
    found = request.club.matches.select_related("round").filter(pk=id).first()
    if found is None:
        raise NotFound
    scored = scored_match(found)
    line, game, fits = recorded_hand(scored, hand_id)
    match = match_document(scored, inside=request.inside)
    hand, seating = match["hands"][line.number - 1], game.deal.seating
    # After the number of players was mended, nobody can tell who sat in the record's seats.
    same_table = seating == found.seating
    names = {seat: words.seat_name(match, seat) if same_table else seat for seat in seating.seats}
    recorded: list[dict[str, Any]] = [other for other in match["hands"] if other["has_record"]]
    context = {
        "match": match,
        "hand": hand,
        "fits": fits,
        "written": words.written(match, hand),
        "reason": words.hand_reason(match, hand),
        "sides": {side: words.side_name(match, side) if same_table else side for side in SIDES},
        "story": story_of(game, names),
        "previous": next((other for other in recorded[::-1] if other["number"] < line.number), None),
        "next": next((other for other in recorded if other["number"] > line.number), None),
    }
    return render(request, "public/replay/page.html", context)


urlpatterns = [path("c/<slug:club>/matches/<uuid:id>/hands/<uuid:hand_id>/", replay, name="replay")]
