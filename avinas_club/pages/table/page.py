"""The scoring page of a club's match: the plain forms, and what the script needs to replace them."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from avinas_club.pages.addresses import way_back
from avinas_club.pages.language import use_language
from avinas_club.pages.sheet.words import seat_name
from avinas_club.pages.table.forms import HandForm, PlaceForm, SeatsForm
from avinas_club.pages.table.given import SEATINGS, given, scripts, values
from avinas_club.pages.table.plain import Submission
from common.addresses import address_may_change
from common.refusals import Refusal
from games.callers import Caller
from games.documents.at_table import FollowedTable
from games.documents.matches import match_document
from games.models import Match, Status, Table
from games.queries import offered_match, scored_match
from leagues.captains import own_side
from players.abilities import Ability
from players.models import Club
from players.queries import player_names, roster
from scoring.rules import HouseRules

# The script fetches the whole roster when it has a signal; this many come with the page.
NAMES_WITH_PAGE = 200
JUST_ENDED = timedelta(minutes=30)
AWAITING_SIDES = (Status.UNCONFIRMED, Status.DISPUTED)


def scoring_page(
    request: HttpRequest,
    caller: Caller,
    club: Club,
    matches: Sequence[Match],
    key: str | None = None,
    at_table: FollowedTable | None = None,
) -> HttpResponse:
    """`matches` are those that the page may show, the likeliest first. `at_table` is the table's document."""
    use_language(request, club.language)
    table, side = caller.table, own_side(caller)
    scope = f"table:{table.id}" if table else f"match:{matches[0].id}"
    if key and "carry" in request.GET:
        return render(request, "table/carried.html", {"scope": scope})
    documents = [match_document(scored_match(match), inside=True) for match in matches]
    opens_with = _opens_with(table, matches)
    wanted = request.POST.get("match") or request.GET.get("match") or opens_with
    match = next((document for document in documents if document["id"] == wanted), None)
    refusal = None
    if request.method == "POST":
        try:
            shown = Submission(caller, club, match, request.POST).carry_out()
            return redirect(f"{request.path}?match={shown}" if table else request.path)
        except Refusal as error:
            refusal = error
    rules = HouseRules.from_dict(club.rules)
    friendlies = [(seating, rules) for seating in SEATINGS] if table else []
    context = {
        "club": club,
        "table": table,
        "refusal": refusal,
        "back": reverse("tie-page", args=[key]) if side else way_back(request),
        "own_side": side,
        "scripts": scripts(),
        "manifest": key and not side and reverse("table-manifest" if table else "match-manifest", args=[key]),
        "may_move": key and address_may_change() and request.method != "POST",
        "last_result": match and not match["hands"] and at_table and at_table["last_result"],
        "caller": caller,
        "row": next((each for each in matches if str(each.id) == wanted), None),
        "offers_another": opens_with and opens_with != wanted,
        "given": given(
            "table" if table else "match",
            scope,
            installable=bool(key),
            key=key,
            own_side=side,
            csrf_token=None if key else get_token(request),
            club=club.slug,
            afterwards=reverse("afterwards"),
            require_confirmation=club.require_confirmation,
            may_end=caller.may(Ability.ORGANISE, club),
            may_overrule=caller.may(Ability.OVERRULE, club) and matches[0].correctable,
            rules=rules.as_dict(),
            values=values([*friendlies, *((each.seating, each.house_rules) for each in matches)]),
            matches=documents,
            opens_with=opens_with,
            table=at_table,
            event_names={str(each.event_id): each.event.name for each in matches if each.event},
            roster=_roster(club) if table else [],
        ),
        **(match_forms(request, match) if match else {}),
    }
    if table:
        context["start_form"] = PlaceForm(initial={"after": vars(table)["last_match"]}, auto_id=False)
    if table and wanted == "new":
        refused = request.POST if request.POST.get("action") == "start" else None
        context["seats_form"] = SeatsForm(player_names(table.club), refused)
    return render(request, "table/page.html", context, status=refusal.status if refusal else 200)


def _opens_with(table: Table | None, matches: Sequence[Match]) -> str | None:
    """A table does not open with a match that is long over and done with."""
    if table and not offered_match(table):
        since = timezone.now() - JUST_ENDED
        matches = [m for m in matches if m.status in AWAITING_SIDES or (m.ended_at and m.ended_at > since)]
    return str(matches[0].id) if matches else None


def _roster(club: Club) -> list[Any]:
    return list(roster(club).filter(erased=False).values("id", "name")[:NAMES_WITH_PAGE])


def match_forms(request: HttpRequest, match: Mapping[str, Any]) -> dict[str, Any]:
    """A refused hand comes back filled in, under a new id and after the last hand as it is now."""
    hands = match["hands"]
    changing = request.POST.get("hand") or request.GET.get("hand")
    refused = request.POST.get("action") in ("enter", "correct", "insert") and "passed" not in request.POST
    return {
        "match": match,
        "last_hand": hands[-1] if hands else None,
        "changing": next((hand for hand in hands if hand["id"] == changing), None),
        "dealer": match["next_dealer"] and seat_name(match, match["next_dealer"]),
        "hand_form": HandForm(match, request.POST if refused else None),
        "place_form": PlaceForm(initial={"after": hands[-1]["id"] if hands else None}, auto_id=False),
    }
