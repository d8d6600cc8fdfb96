"""`/score/`: a sheet for anyone, with typed names. The server keeps none of it."""

from typing import Any

from django.core import signing
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.csrf import csrf_exempt

from avinas_club.pages.forms import sides_from
from avinas_club.pages.table.forms import SeatsForm
from avinas_club.pages.table.given import SEATINGS, given, scripts, values
from avinas_club.pages.table.page import match_forms
from avinas_club.pages.table.plain import checked, hand_in
from common.documents import Document
from common.refusals import Invalid, Refusal, rules_apply
from games.documents.sheets import sheet_document
from games.hands import MAX_HANDS
from games.operations.hands import too_many_hands
from scoring.hands import Hand
from scoring.rules import STANDARD_RULES
from scoring.seats import Seating
from scoring.sheet import score

SALT = "avinas.loose-sheet.1"
Kept = dict[str, Any]


@csrf_exempt
def score_page(request: HttpRequest) -> HttpResponse:
    """Without a script, the sheet so far travels in a hidden field of each form."""
    kept, refusal = None, None
    try:
        kept = _unpacked(request.POST)
        if request.method == "POST":
            changed = _changed(kept, request.POST)
            _document(changed)
            kept, request.POST = changed, QueryDict()
    except Refusal as error:
        refusal = error
    context: dict[str, Any] = {
        "refusal": refusal,
        "scripts": scripts(),
        "manifest": reverse("score-manifest"),
        "given": given(
            "score",
            "score",
            installable=True,
            may_end=True,
            rules=STANDARD_RULES.as_dict(),
            values=values((seating, STANDARD_RULES) for seating in SEATINGS),
        ),
    }
    if kept:
        context |= match_forms(request, _document(kept)) | {
            "kept": signing.dumps(kept, salt=SALT, compress=True)
        }
    else:
        context["seats_form"] = SeatsForm(None, request.POST or None)
    return render(request, "table/page.html", context, status=refusal.status if refusal else 200)


def _unpacked(data: QueryDict) -> Kept | None:
    try:
        return signing.loads(data.get("kept", ""), salt=SALT) if "kept" in data else None
    except signing.BadSignature:
        raise Invalid("invalid", gettext("That request could not be read")) from None


def _changed(kept: Kept | None, data: QueryDict) -> Kept:
    if kept is None:
        seats = checked(SeatsForm(None, data)).cleaned_data
        return {"names": sides_from(seats), "dealer": seats["dealer"], "hands": []}
    if data.get("action") == "remove":
        return kept | {"hands": kept["hands"][:-1]}
    if len(kept["hands"]) >= MAX_HANDS:
        raise Invalid("max_length", too_many_hands())
    return kept | {"hands": [*kept["hands"], hand_in(data, kept).as_dict()]}


def _document(kept: Kept) -> Document:
    names = kept["names"]
    with rules_apply():
        hands = [Hand(**facts) for facts in kept["hands"]]
        document = sheet_document(score(hands, Seating(len(names["a"]), len(names["b"])), kept["dealer"]))
    return document | {"names": names, "hands": [hand | {"id": ""} for hand in document["hands"]]}
