"""Signing up to an event's notice with no account, and being checked in at the door."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID, uuid5

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext

from common.rates import network_of
from common.refusals import Conflict, Invalid, NotFound, Throttled
from common.retries import create_once
from games.access import existing, require, require_not_closed
from games.callers import Caller
from games.models import Event
from leagues.models import Entrant, SignUp
from leagues.operations.entrants import change_entrant, enter
from leagues.operations.holding import holding_event
from players.abilities import Ability
from players.changes import Type, holding_club, record
from players.guessing import counted
from players.models import Player
from players.names import clean_name, clean_text, search_key
from players.operations.people import add_pair, add_player
from players.queries import roster

MAX_CONTACT = 200
# With those who wait, so that a stranger cannot fill the database.
MOST_SIGN_UPS = 1000
MOST_WAITING = 200
# In one window of `players.guessing`.
FROM_AN_ADDRESS = 30
CONTACT_LIFE = timedelta(days=30)
KEY_PREFIX = "avs_"


def sign_ups_of(event: Event) -> QuerySet[SignUp]:
    return event.sign_ups.order_by("created_at", "id")


def is_open(event: Event) -> bool:
    if event.sign_up is None or event.closed or (event.season and event.season.closed):
        return False
    if closes_at := event.sign_up["closes_at"]:
        return timezone.now() < datetime.fromisoformat(closes_at)
    return event.club.tonight <= event.starts_on


def sign_up(
    caller: Caller,
    event: Event,
    names: Sequence[str],
    contact: str = "",
    *,
    address: str = "",
    id: UUID | None = None,
) -> tuple[SignUp, bool]:
    """For whoever may read the event."""
    require(caller, event.club)
    names = [clean_name(name, f"names.{index}") for index, name in enumerate(names)]
    contact = clean_text(contact, "contact", MAX_CONTACT)

    def create(id: UUID, fingerprint: str) -> SignUp:
        if not is_open(event):
            raise Conflict("sign_up_closed", gettext("Signing up for this event is closed."))
        if len(names) != (2 if event.of_pairs else 1):
            message = (
                gettext("Give the names of both partners.") if event.of_pairs else gettext("Give one name.")
            )
            raise Invalid("invalid", message, "names")
        listed = list(event.sign_ups.values_list("waiting", flat=True))
        if len(listed) >= MOST_SIGN_UPS or sum(listed) >= MOST_WAITING:
            raise Conflict("event_full", gettext("The waiting list is full too."))
        waiting = len(listed) >= (event.sign_up["capacity"] or MOST_SIGN_UPS)
        given = dict(zip(("first_name", "second_name"), names, strict=False))
        _record(caller, event)
        return event.sign_ups.create(
            id=id, fingerprint=fingerprint, contact=contact, waiting=waiting, **given
        )

    if not caller.may(Ability.ORGANISE, event.club):
        _count_from(address)
    with holding_club(event.club_id) as club:
        event = existing(caller, club.events.filter(pk=event.pk).first())
        return create_once(SignUp, id, (event.id, names, contact), create)


def _count_from(address: str) -> None:
    try:
        counted({f"sign-ups {network_of(address)}": FROM_AN_ADDRESS}, lambda: None)
    except Throttled as refusal:
        message = gettext("Too many have signed up from here just now. Try again in a quarter of an hour.")
        raise Throttled(message, refusal.wait) from None


def key_of(sign_up: SignUp) -> str:
    signature = salted_hmac("avinas.sign-up", sign_up.id.hex, algorithm="sha256").hexdigest()
    return KEY_PREFIX + sign_up.id.hex + signature[:32]


def path_of(sign_up: SignUp) -> str:
    """Links that have been sent carry this path, so it never changes."""
    return f"/sign-up/{key_of(sign_up)}/"


def find_by_key(key: str) -> SignUp:
    with suppress(ValueError):
        id = UUID(key.removeprefix(KEY_PREFIX)[:32])
        found = SignUp.objects.select_related("event__club").filter(pk=id).first()
        if found and constant_time_compare(key, key_of(found)):
            return found
    raise NotFound


def remove_sign_up(caller: Caller, sign_up: SignUp) -> None:
    """For an organiser, or whoever has its key: the caller checks which. An entrant made of it stays."""
    with holding_club(sign_up.event.club_id):
        if SignUp.objects.filter(pk=sign_up.pk).delete()[0]:
            move_up(Event.objects.get(pk=sign_up.event_id))
            _record(caller, sign_up.event)


def move_up(event: Event) -> None:
    """Those who wait take the places that are free. Nobody loses a place when there come to be fewer."""
    if event.sign_up:
        free = (event.sign_up["capacity"] or MOST_SIGN_UPS) - event.sign_ups.filter(waiting=False).count()
        first = list(sign_ups_of(event).filter(waiting=True).values_list("id", flat=True)[: max(0, free)])
        event.sign_ups.filter(pk__in=first).update(waiting=False)


def check_in(caller: Caller, sign_up: SignUp, players: Sequence[UUID | None] | None = None) -> Entrant:
    """Enters them as these players; None makes a new one of that name.

    Without `players`, each name is the club's one player of that name, or else a new one.
    """
    with holding_event(caller, sign_up.event) as event:
        require_not_closed(event)
        sign_up = existing(caller, event.sign_ups.filter(pk=sign_up.pk).first())
        if sign_up.entrant:
            return sign_up.entrant
        names, club = sign_up.names, event.club
        if players is None:
            players = [_only_player(event, name) for name in names]
        if len(players) != len(names):
            raise Invalid("invalid", gettext("Give one player for each name."), "players")
        ids = [
            id or add_player(caller, club, name, guest=True, id=uuid5(sign_up.id, f"{index} {name}"))[0].id
            for index, (id, name) in enumerate(zip(players, names, strict=True))
        ]
        if len(ids) == 2:
            entrant, _ = enter(caller, event, pair=add_pair(caller, club, ids)[0].id)
        else:
            entrant, _ = enter(caller, event, player=ids[0])
        sign_up.entrant, sign_up.waiting = change_entrant(caller, entrant, active=True), False
        sign_up.save(update_fields=["entrant", "waiting"])
        _record(caller, event)
        return sign_up.entrant


def _only_player(event: Event, name: str) -> UUID | None:
    namesakes: list[Player] = list(roster(event.club).filter(search_key=search_key(name), erased=False)[:2])
    if len(namesakes) > 1:
        message = gettext("The club has several players called %(name)s. Say which one this is.")
        raise Conflict("ambiguous_name", message % {"name": name}, "players")
    return namesakes[0].id if namesakes else None


def _record(caller: Caller, event: Event) -> None:
    record(caller, Type.EVENT_CHANGED, event.subject, results=False)


def sweep_contacts() -> None:
    """The fingerprint goes too, since it was made of the contact."""
    long_ago = timezone.now() - CONTACT_LIFE
    old = SignUp.objects.exclude(contact="").filter(event__starts_on__lt=long_ago.date())
    old.exclude(event__rounds__starts_at__gte=long_ago).update(contact="", fingerprint="")
