"""The ways in to the scoring page: a table's card or code, a fixture's link, or signing in."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt

from avinas_club.pages.club_pages import caller_of, refused, with_status
from avinas_club.pages.table.page import scoring_page
from common.refusals import Refusal, Throttled, Unidentified
from games import keys
from games.access import require
from games.callers import Caller, bearer_caller, table_caller
from games.documents.at_table import table_document
from games.keys import table_with_code
from games.queries import find_match, tables_of
from players.abilities import Ability

private = cache_control(private=True, no_cache=True)


def holder(key: str, prefix: str) -> Caller | None:
    try:
        return bearer_caller(key) if key.startswith(prefix) else None
    except Unidentified:
        return None


def dead_end(request: HttpRequest, heading: str, advice: str) -> HttpResponse:
    return render(request, "table/dead_end.html", {"heading": heading, "advice": advice}, status=404)


def expired(request: HttpRequest) -> HttpResponse:
    advice = gettext("This match is over, and only a scorer or an organiser can change it now.")
    return dead_end(request, gettext("This link has expired"), advice)


# The key in the address is the authority on these two pages, and no cookie is: there is nothing to forge.
@csrf_exempt
@private
def table_page(request: HttpRequest, key: str) -> HttpResponse:
    caller = holder(key, keys.TABLE_PREFIX)
    if caller is None or caller.table is None:
        advice = gettext("It may have been replaced. Ask the organiser for this table’s card.")
        return dead_end(request, gettext("This card does not work"), advice)
    club = caller.table.club
    table = tables_of(club).get(pk=caller.table.pk)
    at_table = table_document(table)
    ids = dict.fromkeys(filter(None, [at_table["match"], at_table["last_result"]]))
    found = table.matches.select_related("round", "event").in_bulk(ids)
    matches = [found[id] for id in ids if id in found]
    return scoring_page(request, table_caller(table), club, matches, key, at_table)


@csrf_exempt
@private
def match_page(request: HttpRequest, key: str) -> HttpResponse:
    caller = holder(key, keys.MATCH_PREFIX)
    if caller is None or caller.match_id is None:
        advice = gettext("It may have been replaced. Ask the organiser for this match’s link.")
        return dead_end(request, gettext("This link does not work"), advice)
    match = find_match(caller, caller.match_id)
    if not caller.may(Ability.SCORE, match):
        return expired(request)
    return scoring_page(request, caller, match.club, [match], key)


@private
def score_match(request: HttpRequest, match_id: UUID) -> HttpResponseBase:
    caller = caller_of(request)
    try:
        match = find_match(caller, match_id)
        require(caller, match.club, Ability.KEEP_BOOKS)
    except Refusal as refusal:
        return refused(request, refusal)
    return scoring_page(request, caller, match.club, [match])


class CodeForm(forms.Form):
    code = forms.CharField(
        label=gettext_lazy("The code on the table’s card"),
        help_text=gettext_lazy("Nine letters and digits, such as K7M-4QD-X2P."),
        max_length=40,
        widget=forms.TextInput(
            {"autocapitalize": "characters", "autocomplete": "off", "spellcheck": "false"}
        ),
    )


@csrf_exempt
def code_page(request: HttpRequest) -> HttpResponse:
    """The code is posted, so that it is in no address and no log."""
    form = CodeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            table = table_with_code(request, form.cleaned_data["code"])
        except Throttled as refusal:
            form.add_error("code", [refusal.detail, gettext("Scanning the card still works.")])
            return with_status(render(request, "table/code.html", {"form": form}), refusal)
        if table:
            return redirect(keys.path_of(table))
        form.add_error("code", gettext("No table has this code. Check it against the card."))
    return render(request, "table/code.html", {"form": form}, status=400 if form.is_bound else 200)
