"""An event's notice, signing up to it, and a sign-up's own page."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from uuid import UUID

from django import forms
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache

from avinas_club.pages.addresses import Address, club_url
from avinas_club.pages.club_pages import ClubRequest, club_page, error_page, find_event
from avinas_club.pages.forms import Form, saved, sent, show
from avinas_club.pages.language import use_language
from common.limits import MAX_NAME
from common.refusals import Conflict, NotFound, Throttled
from games.callers import ANYONE, viewing_cookie
from games.models import Event
from leagues.operations import sign_ups
from players.models import Club

NOTICES_AT_HOME = 3


@dataclass
class Notice:
    event: Event

    @property
    def open(self) -> bool:
        return sign_ups.is_open(self.event)

    @property
    def closes_at(self) -> datetime | None:
        closes_at = self.event.sign_up["closes_at"]
        return datetime.fromisoformat(closes_at) if closes_at else None

    @cached_property
    def counts(self) -> dict[str, int]:
        counts = {
            "accepted": Count("id", filter=Q(waiting=False)),
            "queue": Count("id", filter=Q(waiting=True)),
        }
        return self.event.sign_ups.aggregate(**counts)

    @property
    def full(self) -> bool:
        capacity = self.event.sign_up["capacity"]
        return bool(capacity and self.counts["accepted"] >= capacity)


def notices_of(club: Club) -> list[Notice]:
    """Of events that have not begun and have something to tell, the soonest first."""
    coming = club.events.filter(starts_on__gte=club.tonight, closed=False, rounds=None)
    told = coming.exclude(place="", description="", sign_up__isnull=True).select_related("season")
    return [Notice(event) for event in told.order_by("starts_on", "created_at")[:NOTICES_AT_HOME]]


class SignUpForm(Form):
    first = forms.CharField(
        label=gettext_lazy("Your name and surname"),
        max_length=MAX_NAME,
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    second = forms.CharField(label=gettext_lazy("Your partner’s name and surname"), max_length=MAX_NAME)
    contact = forms.CharField(
        label=gettext_lazy("Phone or email"),
        help_text=gettext_lazy(
            "Optional. Only the organisers see it, and it is deleted 30 days after the event."
        ),
        max_length=sign_ups.MAX_CONTACT,
        required=False,
    )

    def prepare(self) -> None:
        if not self.instance.of_pairs:
            del self.fields["second"]

    def seen(self) -> str:
        return ""

    def save(self) -> str:
        request, given = self.request, self.cleaned_data
        names = [given[name] for name in ("first", "second") if name in given]
        address = request.META.get("REMOTE_ADDR", "")
        try:
            self.sign_up = sign_ups.sign_up(
                request.caller, self.instance, names, given["contact"], address=address, id=self.new_id
            )[0]
        except Throttled as refusal:
            # On the form, so that what was typed is still there in a quarter of an hour.
            raise Conflict(refusal.code, refusal.detail) from None
        return ""


@never_cache
@club_page()
def sign_up_page(request: ClubRequest, event: UUID) -> HttpResponse:
    found = find_event(request, event)
    form = SignUpForm(request, found)
    if saved(form):
        return redirect(sign_ups.path_of(form.sign_up))
    return show(request, "public/sign_up.html", event=found, notice=Notice(found), form=form)


@never_cache
def own_page(request: HttpRequest, key: str) -> HttpResponse:
    """The key is the authority, in a private club too."""
    try:
        sign_up = sign_ups.find_by_key(key)
    except NotFound:
        advice = gettext("It has been withdrawn or removed, or the link is not whole.")
        return error_page(request, gettext("This sign-up is not on the list"), advice)
    event, club = sign_up.event, sign_up.club
    use_language(request, club.language)
    may_withdraw = not (sign_up.entrant_id or event.closed)
    if withdrawn := sent(request, "withdraw") and may_withdraw:
        sign_ups.remove_sign_up(ANYONE, sign_up)
    queue = list(sign_ups.sign_ups_of(event).filter(waiting=True))
    may_look = club.public or viewing_cookie(club.slug) in request.COOKIES
    page = {
        "sign_up": sign_up,
        "event": event,
        "event_page": may_look and club_url(club, "event", event.id),
        "withdrawn": withdrawn,
        "may_withdraw": may_withdraw,
        "in_queue": sign_up in queue and queue.index(sign_up) + 1,
        "link": Address.of(request, request.path),
    }
    with timezone.override(club.zone):
        return render(request, "public/own_sign_up.html", page)
