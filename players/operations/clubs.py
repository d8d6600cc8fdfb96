"""Founding a club and changing its settings."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.forms import model_to_dict
from django.utils.translation import gettext

from common.references import unreferenced
from common.refusals import Conflict, Invalid, rules_apply
from players.changes import SYSTEM, Author, Subject, Type, holding_club, record
from players.models import Club, Player
from players.names import ALPHABETS, clean_name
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
            record_club(SYSTEM, club, results=True)
    except IntegrityError:
        raise Conflict("slug_taken", gettext("Another club has this address."), "slug") from None
    return club


def change_club(author: Author, club: Club, **changes: Any) -> Club:
    """`rules` are laid over the club's present ones. Matches keep the rules that they began with."""
    with holding_club(club.id) as club:
        before = model_to_dict(club)
        _apply(club, changes)
        changed = {name for name, value in model_to_dict(club).items() if value != before[name]}
        if "language" in changed:
            players = list(club.players.all())
            for player in players:
                player.set_name(player.name, club.language)
            Player.objects.bulk_update(players, ["sort_key"], batch_size=200)
        if changed:
            club.version += 1
            club.save()
            record_club(author, club, results=bool(changed & {"language", "time_zone"}))
        return club


def record_club(author: Author, club: Club, *, results: bool = False) -> None:
    """For its settings, players, pairs and tables."""
    record(author, Type.CLUB_CHANGED, Subject(club.id), results=results)


def hold_names(club: Club) -> None:
    """For an operation that changes names: locks the club, and changes the ETag of its matches."""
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


def remove_unused(author: Author, club: Club, row: QuerySet[Any], why_not: str) -> None:
    """Deletes the one row if nothing refers to it. Hold the club first."""
    if unreferenced(row).delete()[0]:
        record_club(author, club)
    elif row.exists():
        raise Conflict("in_use", why_not)
