"""What the organiser's forms and buttons share."""

from collections.abc import Callable, Mapping
from datetime import date, datetime
from typing import Any, TypeVar
from uuid import UUID, uuid4, uuid5

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext

from avinas_club.pages.club_pages import ClubRequest, show_on_form
from common.limits import YEARS
from common.refusals import Invalid, NotFound, Refusal
from common.retries import fingerprint_of

Row = TypeVar("Row", bound=Model)


class Form(forms.Form):
    """`save` calls the operations, and returns what to tell the organiser."""

    def save(self) -> str:
        raise NotImplementedError


class CreatingForm(Form):
    once = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)

    @property
    def new_id(self) -> UUID:
        """The same for a double click, but not for a form that was gone back to and changed."""
        return uuid5(self.cleaned_data["once"], fingerprint_of(sorted(self._sent().items())))

    def _sent(self) -> dict[str, Any]:
        return {name: self[name].data for name in self.fields}


def _check_year(day: date | datetime) -> None:
    if day.year not in YEARS:
        raise ValidationError(gettext("Check the year."))


def day_field(label: Any, **options: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, widget=widget, validators=[_check_year], **options)


def moment_field(label: Any, **options: Any) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, widget=widget, validators=[_check_year], **options)


def id_choice(label: Any, **options: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, coerce=UUID, empty_value=None, **options)


def sent(request: ClubRequest, action: str | None = None) -> QueryDict | None:
    """The data for the form of this action, if that is the one that was sent."""
    return request.POST if request.method == "POST" and request.POST.get("action") == action else None


def attempt(form: Form) -> str | None:
    """Saves all of a form or none of it. A refusal is shown on the form, so that nothing typed is lost."""
    if not form.is_valid():
        return None
    try:
        with transaction.atomic():
            return form.save()
    except Refusal as refusal:
        if refusal.status not in (400, 409):
            raise
        show_on_form(form, refusal)
        return None


def saved(request: ClubRequest, *candidates: Form) -> bool:
    for form in candidates:
        if (message := attempt(form)) is not None:
            messages.success(request, message)
            return True
    return False


def pressed(request: ClubRequest, buttons: Mapping[str, Callable[..., str]], *subject: Any) -> bool:
    """Carries out the button named by `action`, and says what came of it."""
    button = buttons.get(request.POST.get("action", ""))
    if button is None:
        return False
    try:
        with transaction.atomic():
            messages.success(request, button(request, *subject))
    except Refusal as refusal:
        if refusal.status not in (400, 409):
            raise
        messages.error(request, refusal.detail)
    return True


def out_of_date() -> Invalid:
    return Invalid("invalid", gettext("The page was out of date. Look again, and try once more."))


def sent_id(request: ClubRequest, name: str) -> UUID:
    try:
        return UUID(request.POST.get(name, ""))
    except ValueError:
        raise out_of_date() from None


def way_back(request: ClubRequest) -> str:
    """The page that sent us here, if it said so and is one of ours."""
    address = request.POST.get("back") or request.GET.get("back", "")
    is_ours = address.startswith("/") and address.isprintable()
    return address if is_ours and url_has_allowed_host_and_scheme(address, None) else ""


def go_back(request: ClubRequest) -> HttpResponseRedirect:
    """A button that is only a first step, such as Unlock, sends `stay` to keep the page and its way back."""
    back = way_back(request)
    if back and request.POST.get("stay"):
        back = f"{request.path}?{urlencode({'back': back})}"
    return HttpResponseRedirect(back or request.path)


def manage_path(request: ClubRequest, *parts: object) -> str:
    return f"/c/{request.club.slug}/manage/" + "".join(f"{part}/" for part in parts)


def one_of(rows: QuerySet[Row], **wanted: Any) -> Row:
    if (row := rows.filter(**wanted).first()) is None:
        raise NotFound
    return row


def show(request: ClubRequest, template: str, context: Mapping[str, Any]) -> HttpResponse:
    """Whatever is accepted is answered with a redirect, so a page that answers a form is a refusal."""
    return render(request, template, context, status=400 if request.method == "POST" else 200)
