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
    label: object
    purpose: object
    ability: Ability = Ability.ORGANISE


SECTIONS = [
    Section(
        "manage-events",
        _("Nights and events"),
        _("Who came, the draw, and every table live."),
        Ability.KEEP_BOOKS,
    ),
    Section("manage-seasons", _("Seasons"), _("Points, tie-breaks and the nights that count.")),
    Section(
        "manage-matches",
        _("Matches and sheets"),
        _("Type in a paper sheet, or correct a match."),
        Ability.KEEP_BOOKS,
    ),
    Section(
        "manage-players", _("Players"), _("Add, find and rename the people who play."), Ability.KEEP_BOOKS
    ),
    Section("manage-pairs", _("Pairs"), _("Regular partners, and what they are called."), Ability.KEEP_BOOKS),
    Section("manage-teams", _("Teams"), _("For a league of villages or clubs.")),
    Section("manage-tables", _("Tables"), _("Print the cards that phones scan to keep the score.")),
    Section("manage-people", _("People"), _("Invite organisers and scorers, or help with a password.")),
    Section("manage-settings", _("Settings"), _("House rules, language, and who may see the results.")),
    Section(
        "manage-viewing-links",
        _("Viewing links"),
        _("Show a private club to its players, or on a wall screen."),
    ),
    Section("manage-tokens", _("API tokens"), _("Let another program read or enter results.")),
    Section("manage-webhooks", _("Webhooks"), _("Tell another program of each change.")),
    Section("manage-imports", _("Import"), _("Bring in old results from a spreadsheet.")),
    Section("manage-export", _("Export"), _("Take a copy of the club's records.")),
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
