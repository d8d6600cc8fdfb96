"""Under a finished sheet: where each player goes next, and the event's table."""

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import get_language

from avinas_club.pages.club_pages import caller_of
from avinas_club.pages.language import use_language
from avinas_club.pages.live import Context
from avinas_club.pages.params import identifier
from avinas_club.pages.public.now import seat_of
from avinas_club.pages.public.ranking import Ranking, usual_by
from common.etags import tagged, unchanged
from common.refusals import Refusal
from games.access import may_follow
from games.callers import Caller, bearer_caller
from games.models import Match
from games.queries import find_match
from leagues.models import TeamTie
from players.abilities import Ability
from players.changes import last_change

LEADERS = 5


def afterwards_of(caller: Caller, match: Match) -> Context:
    """For `public/afterwards.html`."""
    club, event = match.club, match.event
    if event is None or match.undecided:
        return {}
    ids = [id for side in match.sides.values() for id in side]
    players = club.players.select_related("club").in_bulk(ids)
    seats = [(players[id].name, seat_of(players[id])) for id in ids]
    shown = {"seats": seats, "drawn": any(seat.line or seat.bye for _, seat in seats), "event": event}
    if not may_follow(caller, club, event.id):
        return shown
    ranking = Ranking(club, event, usual_by(event))
    teams = (
        TeamTie.objects.filter(round=match.round_id, place=match.tie or 0).values_list("a", "b").first() or ()
    )
    here = {str(id) for id in (*ids, match.pair_a_id, match.pair_b_id, *teams)}
    rows = ranking.rows()
    groups = {row["group_name"] for row in rows if row["id"] in here}
    rows = [{**row, "here": row["id"] in here} for row in rows if row["group_name"] in groups]
    return shown | {"rows": [row for place, row in enumerate(rows) if place < LEADERS or row["here"]]}


def afterwards(request: HttpRequest) -> HttpResponseBase:
    """The page's script asks for this every few seconds, with its key in a header."""
    if not (id := identifier(request, "match")):
        raise Http404
    try:
        header = request.headers.get("Authorization")
        caller = bearer_caller(header.removeprefix("Bearer ")) if header else caller_of(request)
        match = find_match(caller, id)
    except Refusal:
        raise Http404 from None
    # The four may still be reading this when the next occupants have taken the match out of the key's reach.
    if not (
        caller.may(Ability.READ, match) or (caller.scope and caller.scope.lately().filter(pk=id).exists())
    ):
        raise Http404
    club = match.club
    use_language(request, club.language)
    tag = f'W/"{last_change(club.id, minor=False)}-{club.version}-{club.tonight}-{get_language()}"'
    with timezone.override(club.zone):
        return unchanged(request, tag) or HttpResponse(
            render_to_string("public/afterwards.html", {"after": afterwards_of(caller, match)}, request),
            headers=tagged(tag),
        )
