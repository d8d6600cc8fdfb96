"""Tables, and the cards that stand on them."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy, ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from avinas_club.pages.addresses import Address, club_url, go_back, way_back
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import Form, removed, saved, saved_as, show
from common.addresses import address_on_cards, note_cards_printed
from common.limits import MAX_NAME
from games import keys
from games.models import Table
from games.operations.tables import (
    add_numbered_tables,
    change_table,
    open_tables,
    remove_table,
    replace_table_key,
)
from games.queries import tables_of
from players.abilities import Ability

MOST_AT_ONCE = 250
CARDS_ON_A_SHEET = 4


class CountForm(Form):
    count = forms.IntegerField(
        label=gettext_lazy("How many tables to add?"),
        help_text=gettext_lazy("They are numbered for you, and can be renamed."),
        min_value=1,
        max_value=MOST_AT_ONCE,
    )

    def save(self) -> str:
        count = self.cleaned_data["count"]
        add_numbered_tables(self.request.caller, self.request.club, count, self.new_id)
        return ngettext(
            "%(count)d table was added. Now print the cards.",
            "%(count)d tables were added. Now print the cards.",
            count,
        ) % {"count": count}


class TableForm(Form):
    name = forms.CharField(label=gettext_lazy("The table’s name"), max_length=MAX_NAME)
    open = forms.BooleanField(
        label=gettext_lazy("Open for scoring"),
        help_text=gettext_lazy("While a table is closed, its card cannot enter or change anything."),
        required=False,
    )

    def save(self) -> str:
        return saved_as(change_table(self.request.caller, self.instance, **self.cleaned_data).name)


@never_cache
@club_page(Ability.ORGANISE)
def tables(request: ClubRequest) -> HttpResponse:
    if saved(form := CountForm(request)):
        return go_back(request)
    rows = [(table, keys.code_of(table)) for table in tables_of(request.club)]
    any_open = any(table.open for table, _ in rows)
    return show(request, "organiser/setup/tables.html", form=form, rows=rows, any_open=any_open)


@require_POST
@club_page(Ability.ORGANISE)
def open_all(request: ClubRequest, open: bool) -> HttpResponse:
    open_tables(request.caller, request.club, open)
    messages.success(request, gettext("All tables are open.") if open else gettext("All tables are closed."))
    return redirect(way_back(request) or club_url(request.club, "manage-tables"))


@never_cache
@club_page(Ability.ORGANISE)
def table(request: ClubRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(request.club.tables, pk=id)
    form = TableForm(request, found)
    if removed(request, remove_table, found) or saved(form):
        return redirect("manage-tables", request.club.slug)
    return show(
        request, "organiser/setup/table.html", form=form, card=_card(request, found), **_typing(request)
    )


@require_POST
@club_page(Ability.ORGANISE)
def replace_card(request: ClubRequest, id: UUID) -> HttpResponse:
    replace_table_key(request.caller, get_object_or_404(request.club.tables, pk=id))
    messages.success(request, gettext("The old card no longer works. Print this new one."))
    return redirect("manage-table", request.club.slug, id)


@never_cache
@club_page(Ability.ORGANISE)
def cards(request: ClubRequest, id: UUID | None = None) -> HttpResponse:
    chosen = [get_object_or_404(request.club.tables, pk=id)] if id else tables_of(request.club)
    every = [_card(request, table) for table in chosen]
    site = Address.of(request, reverse("front"))
    # The page posts when it is printed. A look, or one new card, leaves the others as they were printed.
    all_printed = request.method == "POST" and not id
    if every and not site.local and (all_printed or not address_on_cards()):
        note_cards_printed(site.url.rstrip("/"))
    if request.method == "POST":
        return HttpResponse(status=204)
    sheets = [every[start : start + CARDS_ON_A_SHEET] for start in range(0, len(every), CARDS_ON_A_SHEET)]
    return render(request, "organiser/setup/cards.html", {"sheets": sheets, **_typing(request)})


def _card(request: ClubRequest, table: Table) -> dict[str, Any]:
    return {"table": table, "code": keys.code_of(table), "address": Address.of(request, keys.path_of(table))}


def _typing(request: ClubRequest) -> dict[str, Any]:
    """Where to type the code. A browser assumes HTTPS more and more, so plain HTTP is spelt out."""
    address = Address.of(request, reverse("table-code"))
    return {"address": address, "code_page": address.url.removeprefix("https://").rstrip("/")}
