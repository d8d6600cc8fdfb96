"""Founding a club and changing its settings."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.translation import gettext

from common.refusals import Conflict, Invalid, rules_apply
from players.models import Club, Player
from players.names import ALPHABETS, clean_name
from players.signals import announce_results
from scoring.rules import HouseRules

SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def create_club(slug: str, name: str, **settings: Any) -> Club:
    if not SLUG.fullmatch(slug):
        message = gettext("A club's address is up to 50 small Latin letters, digits and hyphens.")
        raise Invalid("invalid", message, "slug")
    club = Club(slug=slug)
    _apply(club, {"name": name, **settings})
    try:
        with transaction.atomic():
            club.save(force_insert=True)
            announce_results(club.id)
    except IntegrityError:
        raise Conflict("slug_taken", gettext("Another club has this address."), "slug") from None
    return club


@transaction.atomic
def change_club(club: Club, **changes: Any) -> Club:
    """`rules` are laid over the club's present ones. Matches keep the rules that they began with."""
    club = Club.objects.select_for_update(no_key=True).get(pk=club.pk)
    language, time_zone = club.language, club.time_zone
    _apply(club, changes)
    club.version += 1
    club.save()
    if club.language != language:
        players = list(club.players.all())
        for player in players:
            player.set_name(player.name, club.language)
        Player.objects.bulk_update(players, ["sort_key"], batch_size=200)
    if (club.language, club.time_zone) != (language, time_zone):
        announce_results(club.id)
    return club


def hold_names(club: Club) -> None:
    """Begins a transaction that changes names: locks the club, and changes the ETag of its matches."""
    Club.objects.filter(pk=club.pk).update(version=F("version") + 1)
    club.refresh_from_db()


def _apply(club: Club, changes: Mapping[str, Any]) -> None:
    for name, value in changes.items():
        if name == "name":
            value = clean_name(value)
        elif name == "rules":
            value = {**club.rules, **value}
            with rules_apply("rules"):
                HouseRules.from_dict(value)
        elif name == "time_zone" and value not in time_zones():
            message = gettext("This is not a known time zone. Give one such as Europe/Vilnius.")
            raise Invalid("invalid", message, name)
        elif name == "language" and value not in ALPHABETS:
            raise Invalid("invalid_choice", gettext("The language is “lt” or “en”."), name)
        setattr(club, name, value)
