"""The first page of a club's organisers and scorers, and the sections that it leads to."""

from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from avinas_club.pages.club_pages import ClubRequest, club_page
from players.abilities import Ability
from players.models import Webhook


class Section(NamedTuple):
    name: str
    ability: Ability
    label: object
    purpose: object


SECTIONS = [
    Section(
        "manage-events",
        Ability.KEEP_BOOKS,
        _("Nights and events"),
        _("Who came, the draw, and every table live."),
    ),
    Section(
        "manage-seasons", Ability.ORGANISE, _("Seasons"), _("Points, tie-breaks and the nights that count.")
    ),
    Section(
        "manage-matches",
        Ability.KEEP_BOOKS,
        _("Matches and sheets"),
        _("Type in a paper sheet, or correct a match."),
    ),
    Section(
        "manage-players", Ability.KEEP_BOOKS, _("Players"), _("Add, find and rename the people who play.")
    ),
    Section("manage-pairs", Ability.KEEP_BOOKS, _("Pairs"), _("Regular partners, and what they are called.")),
    Section("manage-teams", Ability.ORGANISE, _("Teams"), _("For a league of villages or clubs.")),
    Section(
        "manage-tables",
        Ability.ORGANISE,
        _("Tables"),
        _("Print the cards that phones scan to keep the score."),
    ),
    Section(
        "manage-people",
        Ability.ORGANISE,
        _("People"),
        _("Invite organisers and scorers, or help with a password."),
    ),
    Section(
        "manage-settings",
        Ability.ORGANISE,
        _("Settings"),
        _("House rules, language, and who may see the results."),
    ),
    Section(
        "manage-viewing-links",
        Ability.ORGANISE,
        _("Viewing links"),
        _("Show a private club to its players, or on a wall screen."),
    ),
    Section(
        "manage-tokens", Ability.ORGANISE, _("API tokens"), _("Let another program read or enter results.")
    ),
    Section("manage-webhooks", Ability.ORGANISE, _("Webhooks"), _("Tell another program of each change.")),
    Section("manage-imports", Ability.ORGANISE, _("Import"), _("Bring in old results from a spreadsheet.")),
    Section("manage-export", Ability.ORGANISE, _("Export"), _("Take a copy of the club's records.")),
]


def sections_for(request: ClubRequest) -> list[Section]:
    return [section for section in SECTIONS if request.caller.may(section.ability, request.club)]


@club_page(Ability.KEEP_BOOKS)
def hub(request: ClubRequest) -> HttpResponse:
    club = request.club
    done = {
        "players": club.players.exists(),
        "tables": club.tables.exists(),
        "matches": club.matches.exists(),
    }
    stopped = club.webhooks.exclude(paused__in=["", Webhook.Pause.ORGANISER]) if request.may_organise else ()
    return render(request, "organiser/setup/hub.html", {"done": done, "stopped": stopped})
