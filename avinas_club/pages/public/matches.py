"""A club's results and fixtures, and each match's sheet."""

from typing import Any
from uuid import UUID

from django.db.models import UUIDField
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from avinas_club.pages.addresses import club_url
from avinas_club.pages.chances import chance_story
from avinas_club.pages.club_pages import ClubRequest, club_page, own
from avinas_club.pages.lines import IN_ORDER_DRAWN, lines_of
from avinas_club.pages.live import Context, live_club_page, live_page
from avinas_club.pages.pair_titles import title_of
from avinas_club.pages.params import choice, identifier, paged
from common.prepared import Prepared, Slot, by_id
from games.documents.matches import match_document
from games.models import Match, Status
from games.queries import filter_matches, scored_match
from players.changes import last_change
from players.queries import find_pair, find_player

PAGE_SIZE = 48
DOWNLOADED = {"results": Status.FINISHED, "fixtures": Status.SCHEDULED}
FILTERS = ("player", "pair", "season", "event")

_stamp = Prepared(
    lambda: by_id(Match.objects.filter(club=Slot("club", UUIDField))).values_list(
        "awaits_table", "version", "event__name", "season__name"
    )
)


@live_club_page("public/matches.html")
def match_list(request: ClubRequest) -> Context:
    club, show = request.club, choice(request, "show", ("results", "fixtures"))
    filters: dict[str, Any] = {name: id for name in FILTERS if (id := identifier(request, name))}
    subjects = [_subject(request, name, id) for name, id in filters.items()]
    matches = filter_matches(club.matches.all(), **filters).select_related(None)
    if show == "fixtures":
        matches = matches.filter(status=Status.SCHEDULED).order_by(*IN_ORDER_DRAWN)
    else:
        matches = matches.exclude(status=Status.SCHEDULED)
    page = paged(request, matches, PAGE_SIZE)
    first = (page.number - 1) * PAGE_SIZE
    whose = "player" if "player" in filters else "pair"
    return {
        "show": show,
        "subjects": subjects,
        "page": page,
        "lines": lines_of(matches[first : first + PAGE_SIZE]),
        "calendar": club_url(club, "api-calendar", **{whose: filters.get(whose)}),
        "download": club_url(club, "api-matches", **filters, status=DOWNLOADED[show], format=""),
    }


def _subject(request: ClubRequest, kind: str, id: UUID) -> str:
    """The name of what the list is narrowed to."""
    if kind in ("season", "event"):
        return str(get_object_or_404(getattr(request.club, f"{kind}s"), pk=id).name)
    return own(request, find_player(id)).name if kind == "player" else title_of(own(request, find_pair(id)))


@club_page()
def match_page(request: ClubRequest, id: UUID) -> HttpResponse:
    stamp = _stamp(id=id, club=request.club.id)
    if not stamp:
        raise Http404

    def context() -> Context:
        # Taking back a draw can remove the match between the two reads.
        for line in lines_of(request.club.matches.filter(pk=id).select_related("round")):
            match, names = line.match, {id: name for side in line.sides for id, name in side.seats}
            scored = scored_match(match)
            document = match_document(scored, inside=request.inside, names=names)
            stake = match.stake if request.inside and match.status != Status.VOID else None
            return {
                "match": document,
                "line": line,
                "season": stamp[0][-1],
                "stake": stake,
                "story": chance_story(scored),
            }
        raise Http404

    # Whether it is said to wait depends on the club's tables and teams.
    others = stamp[0][0] and last_change(request.club.id, minor=False)
    return live_page(request, "public/match.html", (stamp, others), context)
