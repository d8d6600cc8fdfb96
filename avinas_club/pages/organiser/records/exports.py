"""Taking the club's records out."""

from typing import Any
from uuid import UUID

from django import forms
from django.db.models import Q
from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.club_pages import ClubRequest, club_page
from leagues.queries.published import read_published
from players.abilities import Ability
from players.models import Club
from records.exports import club_download, matches_download, table_download


class TableForm(forms.Form):
    table = forms.ChoiceField(
        label=gettext_lazy("What to export"),
        choices=[
            ("matches", gettext_lazy("Matches")),
            ("standings-pairs", gettext_lazy("Standings of pairs")),
            ("standings-players", gettext_lazy("Standings of players")),
            ("ratings-players", gettext_lazy("Ratings of players")),
            ("ratings-pairs", gettext_lazy("Ratings of pairs")),
        ],
    )

    def __init__(self, club: Club, data: Any) -> None:
        super().__init__(data)
        seasons = list(club.seasons.order_by("-starts_on").values_list("id", "name"))
        events = [(it.id, f"{it.name} ({it.starts_on})") for it in club.events.order_by("-starts_on")]
        groups = [
            (label, rows)
            for label, rows in ((gettext("Seasons"), seasons), (gettext("Events"), events))
            if rows
        ]
        if groups:
            self.fields["scope"] = forms.TypedChoiceField(
                label=gettext("From which season or event"),
                help_text=gettext("Ratings always take in every match."),
                choices=[("", gettext("All time")), *groups],
                coerce=UUID,
                empty_value=None,
                required=False,
            )


@club_page(Ability.ORGANISE)
def exporting(request: ClubRequest) -> HttpResponse:
    club, form = request.club, TableForm(request.club, request.GET if "table" in request.GET else None)
    if form.is_valid():
        file_format = "csv" if request.GET.get("format") == "csv" else "xlsx"
        (topic, _, by), scope = form.cleaned_data["table"].partition("-"), form.cleaned_data.get("scope")
        if topic == "matches":
            matches = club.matches.filter(Q(season=scope) | Q(event=scope) if scope else Q())
            return matches_download(club, file_format, matches)
        table = read_published(club.id, topic, by, scope if topic == "standings" else None)
        if table and not table.stale:
            return table_download(club, topic, by, file_format, table)
        form.add_error(None, gettext("This table is being worked out. Try again in a moment."))
    return render(
        request, "organiser/records/export.html", {"form": form}, status=400 if form.is_bound else 200
    )


@club_page(Ability.ORGANISE)
def whole_club(request: ClubRequest, compressed: bool = False) -> FileResponse:
    return club_download(request.club, compressed=compressed)
