"""The sections of a club's `manage/` pages, for the hub and the sub-navigation."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from avinas_club.pages.club_pages import NEEDED, ClubRequest
from players.models import Role


class Section(NamedTuple):
    path: str
    role: Role
    label: object
    purpose: object


SECTIONS = [
    Section("events/", Role.SCORER, _("Nights and events"), _("Who came, the draw, and every table live.")),
    Section("seasons/", Role.ORGANISER, _("Seasons"), _("Points, tie-breaks and the nights that count.")),
    Section(
        "matches/", Role.SCORER, _("Matches and sheets"), _("Type in a paper sheet, or correct a match.")
    ),
    Section("players/", Role.SCORER, _("Players"), _("Add, find and rename the people who play.")),
    Section("pairs/", Role.SCORER, _("Pairs"), _("Regular partners, and what they are called.")),
    Section("tables/", Role.ORGANISER, _("Tables"), _("Print the cards that phones scan to keep the score.")),
    Section(
        "people/", Role.ORGANISER, _("People"), _("Invite organisers and scorers, or help with a password.")
    ),
    Section(
        "settings/", Role.ORGANISER, _("Settings"), _("House rules, language, and who may see the results.")
    ),
    Section("tokens/", Role.ORGANISER, _("API tokens"), _("Let another program read or enter results.")),
    Section("import/", Role.ORGANISER, _("Import"), _("Bring in old results from a spreadsheet.")),
    Section("export/", Role.ORGANISER, _("Export"), _("Take a copy of the club's records.")),
]


def sections_for(request: ClubRequest) -> list[Section]:
    return [section for section in SECTIONS if request.caller.may(NEEDED[section.role], request.club)]
