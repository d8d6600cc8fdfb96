"""The club's rating list, its records, and the forecast."""

import json
from datetime import date
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy

from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import NOBODY, LongSelect, sides_from
from avinas_club.pages.lines import lines_of
from avinas_club.pages.live import Context, live_club_page
from avinas_club.pages.pair_titles import in_words, titled
from avinas_club.pages.params import paged, searched
from avinas_club.pages.public.ranking import positions_of
from avinas_club.pages.public.ratings.charts import Axis, bar
from common.refusals import Invalid
from leagues.queries.ratings import forecast, matches_left_out, read_ratings
from leagues.ratings.scale import CLUB_MEAN
from leagues.statistics.records import LEAST_HANDS_DECLARED
from players.queries import player_names

PAGE_SIZE = 100
PAGES = {"player": "player-page", "pair": "pair-page", "match": "match"}
RECORD_TITLES = {
    "most_matches": gettext_lazy("Most matches played"),
    "most_wins": gettext_lazy("Most matches won"),
    "longest_winning_run": gettext_lazy("Most wins in a row"),
    "best_declarer": gettext_lazy("Surest declarer"),
    "most_knocks_won": gettext_lazy("Most knocks won"),
    "most_cats_given": gettext_lazy("Most cats given"),
    "most_cats_taken": gettext_lazy("Most cats taken"),
    "best_night": gettext_lazy("Largest rise of a rating in one night"),
    "pair_most_wins": gettext_lazy("Most matches won by a pair"),
    "pair_longest_winning_run": gettext_lazy("Most wins in a row by a pair"),
    "most_rams_left": gettext_lazy("Most rams left on the losers"),
    "most_rams_in_a_hand": gettext_lazy("Most rams in one hand"),
    "longest_match": gettext_lazy("Most hands in one match"),
}


@live_club_page("public/ratings/list.html", minor=False)
def rating_list(request: ClubRequest) -> Context:
    by = "pairs" if request.GET.get("by") == "pairs" else "players"
    settled_only = request.GET.get("show") == "settled"
    table = read_ratings(request.club, by)
    settled = table.having("provisional", False)
    listed, search = settled if settled_only else table, searched(request)
    page = paged(request, positions_of(request.club, listed, search), PAGE_SIZE)
    lines = listed.rows.split("\n")
    rows = [json.loads(lines[place]) | {"rank": place + 1} for place in page]
    axis = Axis.over(rows)
    partners = request.club.players.filter(pk__in={row.get("always_with") for row in rows} - {None})
    names = {str(id): name for id, name in partners.values_list("id", "name")}
    return {
        "tab": by,
        "row_page": PAGES[by[:-1]],
        "stale": table.stale,
        "page": page,
        "ticks": axis.ticks,
        "rows": [
            row
            | {
                "bar": bar(row, axis),
                "partner": names.get(row.get("always_with", "")),
                "strong": row["low"] > CLUB_MEAN,
            }
            for row in titled(rows)
        ],
        "settled_only": settled_only,
        "may_filter": settled_only or 0 < settled.size < table.size,
        "mostly_provisional": not settled_only and 2 * settled.size < table.size,
        "search": search,
        "left_out": matches_left_out(request.club),
    }


@club_page()
def records(request: ClubRequest) -> HttpResponse:
    table = read_ratings(request.club, "records")
    rows = table.results
    holders = [holder for row in rows for holder in row["holders"] if holder["id"]]
    titles = {holder["id"]: holder["name"] for holder in titled(holders)}
    for line in lines_of(request.club.matches.filter(pk__in=titles)):
        titles[str(line.match.id)] = " – ".join(side.players for side in line.sides)
    for row in rows:
        row |= {"title": RECORD_TITLES[row["kind"]], "others": row["shared_by"] - len(row["holders"])}
        for holder in row["holders"]:
            holder |= {"name": titles.get(holder["id"], holder["name"]), "page": PAGES[holder["type"]]}
            holder["date"] = holder["date"] and date.fromisoformat(holder["date"])
    context = {"tab": "records", "stale": table.stale, "rows": rows, "least_hands": LEAST_HANDS_DECLARED}
    return render(request, "public/ratings/records.html", context)


class ForecastForm(forms.Form):
    a1 = forms.ChoiceField(label=gettext_lazy("Player"), widget=LongSelect)
    a2 = forms.ChoiceField(label=gettext_lazy("Partner, if any"), widget=LongSelect, required=False)
    b1 = forms.ChoiceField(label=gettext_lazy("Opponent"), widget=LongSelect)
    b2 = forms.ChoiceField(
        label=gettext_lazy("The opponent’s partner, if any"), widget=LongSelect, required=False
    )


@club_page()
def forecast_page(request: ClubRequest) -> HttpResponse:
    names = player_names(request.club)
    form = ForecastForm(request.GET if "a1" in request.GET else None)
    for field in form.fields.values():
        assert isinstance(field, forms.ChoiceField)
        field.choices = [NOBODY, *names.items()]
    context: dict[str, Any] = {"tab": "forecast", "form": form}
    if form.is_valid():
        a, b = sides_from(form.cleaned_data).values()
        try:
            answer = forecast(request.club, list(map(UUID, a)), list(map(UUID, b)))
        except Invalid as refusal:
            form.add_error(None, refusal.detail)
        else:
            percent = min(max(round(100 * answer["a"]), 1), 99)
            sides = [
                (in_words([names[id] for id in ids]), n) for ids, n in ((a, percent), (b, 100 - percent))
            ]
            context |= {"sides": sides, "stale": answer["stale"]}
    return render(request, "public/ratings/forecast.html", context)
