"""Standings inside another site's page, and the code that an organiser pastes there."""

from typing import Any, cast

from django import forms
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.clickjacking import xframe_options_exempt

from avinas_club.pages.addresses import club_url
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.live import Context, live_page
from avinas_club.pages.middleware import POLICY
from avinas_club.pages.params import choice, identifier, whole
from avinas_club.pages.public.ranking import Ranking, asked_by
from avinas_club.pages.public.scopes import scope_named
from common.addresses import public_url
from games.callers import ANYONE, with_viewing_key
from games.keys import key_of
from leagues.queries.events import current_season, events_of, seasons_of
from leagues.queries.standings import Scope
from players.abilities import Ability
from players.changes import last_change
from players.models import Club

ROWS, MOST_ROWS = 10, 500
EVENTS_OFFERED = 50


@xframe_options_exempt
def embedded_standings(plain: HttpRequest, club: str) -> HttpResponse:
    """The same for everyone: any site may frame it, so it never looks at who is signed in."""
    request = cast(ClubRequest, plain)
    request.inside = request.may_score = request.may_organise = False
    request.caller = with_viewing_key(ANYONE, request.GET.get("key"))
    found = Club.objects.filter(slug=club).first()
    if found and not request.caller.may(Ability.READ, found):
        found = None
    # Not `lang`, which would be remembered as the visitor's own choice.
    usual = found.language if found else request.LANGUAGE_CODE
    request.LANGUAGE_CODE = choice(request, "language", (usual, *dict(settings.LANGUAGES)))
    translation.activate(request.LANGUAGE_CODE)
    try:
        if found is None:
            raise Http404
        request.club = found
        with timezone.override(found.zone):
            return live_page(
                request, "public/embed.html", last_change(found.id, minor=False), lambda: _table(request)
            )
    except Http404:
        # The usual page for this cannot be framed, and would leave a broken box on the club's site.
        return render(request, "public/embed.html", status=404)


def _table(request: ClubRequest) -> Context:
    club = request.club
    scope: Scope
    if request.GET.get("season") == "current":
        scope = current_season(club) or club
    else:
        scope = scope_named(request, identifier(request, "season"), identifier(request, "event"))
    ranking = Ranking(club, scope, asked_by(request, scope))
    whole_table = f"{ranking.path}?by={ranking.by}"
    if key := request.GET["key"] if request.caller.belongs_to(club) else None:
        whole_table = f"{reverse('viewing-link', args=[key])}?{urlencode({'next': whole_table})}"
    rows = ranking.rows(0, whole(request, "limit", 1, MOST_ROWS) or MOST_ROWS)
    return {"ranking": ranking, "rows": rows, "viewing_key": key, "whole_table": whole_table}


class SnippetForm(forms.Form):
    table = forms.ChoiceField(label=gettext_lazy("Which standings"))
    by = forms.ChoiceField(
        label=gettext_lazy("Rank by"),
        choices=[("pairs", gettext_lazy("Pairs")), ("players", gettext_lazy("Players"))],
    )
    limit = forms.IntegerField(label=gettext_lazy("Rows to show"), min_value=1, max_value=MOST_ROWS)
    language = forms.ChoiceField(label=gettext_lazy("Language"), choices=settings.LANGUAGES)
    link: Any = forms.ModelChoiceField(
        None, label=gettext_lazy("Viewing link"), empty_label=None, required=False
    )

    def __init__(self, club: Club, asked: dict[str, Any]) -> None:
        usual = {"table": "season=current", "by": "pairs", "limit": ROWS, "language": club.language}
        links = club.viewing_links.none() if club.public else club.viewing_links.order_by("created_at")
        super().__init__(usual | {"link": links.first()} | asked)
        if links:
            cast("forms.ModelChoiceField[Any]", self.fields["link"]).queryset = links
        else:
            del self.fields["link"]
        seasons = [(f"season={season.id}", season.name) for season in seasons_of(club)]
        events = [(f"event={event.id}", event.name) for event in events_of(club)[:EVENTS_OFFERED]]
        cast(forms.ChoiceField, self.fields["table"]).choices = [
            ("season=current", gettext("Whichever season is the current one")),
            ("all", gettext("All-time standings")),
            *(group for group in [(gettext("Seasons"), seasons), (gettext("Events"), events)] if group[1]),
        ]

    def query(self) -> dict[str, Any]:
        chosen = dict(self.cleaned_data)
        kind, _, id = chosen.pop("table").partition("=")
        if link := chosen.pop("link", None):
            chosen["key"] = key_of(link)
        return ({kind: id} if id else {}) | chosen


@club_page(Ability.ORGANISE)
def snippet(request: ClubRequest) -> HttpResponse:
    club = request.club
    form = SnippetForm(club, request.GET.dict())
    context: dict[str, Any] = {
        "form": form,
        "api": public_url(request, club_url(club, "api-standings")),
    }
    if form.is_valid():
        context["path"] = path = club_url(club, "embedded-standings", **form.query())
        with translation.override(form.cleaned_data["language"]):
            title = f"{gettext('Standings')} · {club.name}"
        context["code"] = format_html(
            '<iframe src="{}" title="{}" width="100%" height="{}" loading="lazy" style="border: 0"></iframe>',
            public_url(request, path),
            title,
            min(220 + 62 * form.cleaned_data["limit"], 900),
        )
    response = render(request, "public/snippet.html", context)
    response["Content-Security-Policy"] = f"{POLICY}; frame-src 'self'; frame-ancestors 'none'"
    return response
