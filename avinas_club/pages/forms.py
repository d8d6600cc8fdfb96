"""The form kit: a form saves whole or not at all, on what it showed. `presses` sees that it does so once."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any, TypeVar, cast
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import Model, QuerySet
from django.forms.renderers import DjangoTemplates
from django.forms.utils import flatatt
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.presses import press_id
from common.limits import YEARS
from common.refusals import Conflict, Invalid
from common.retries import fingerprint_of
from players.changes import operation
from scoring.seats import SIDES, Side

Choices = list[tuple[str, str]]
Row = TypeVar("Row", bound=Model)
NOBODY = ("", "—")


class FormRenderer(DjangoTemplates):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class Form(forms.Form):
    """Binds itself when its `action` is posted. The fields start as the same-named ones of `instance`."""

    action = ""

    def __init__(self, request: HttpRequest, instance: Any = None, **options: Any) -> None:
        data = (request.POST, request.FILES) if sent(request, self.action) else (None, None)
        super().__init__(*data, **options)
        self.request, self.instance = cast(ClubRequest, request), instance
        self.seen_when_opened = self.data.get(self.add_prefix("seen"))
        self.prepare()
        # Django's own words would show the choice's id.
        gone = gettext("What you chose is no longer on offer. Choose again.")
        for field in self.fields.values():
            field.error_messages["invalid_choice"] = gone
        stored = [name for name in self.fields if hasattr(instance, name)]
        self.initial = {name: instance.serializable_value(name) for name in stored} | {**self.initial}

    def prepare(self) -> None:
        """Adds the fields, choices and initial values that depend on the club."""

    def save(self) -> str:
        """Calls the operations, and returns what to tell the user."""
        raise NotImplementedError

    def seen(self) -> str:
        """Stands for all that saving would overwrite. By default, a stored instance's fields as shown."""
        stored = self.instance is not None and not self.instance._state.adding
        return fingerprint_of(self.initial) if stored else ""

    def require_unchanged(self, seen: str) -> None:
        if seen != self.seen():
            raise Conflict("changed", gettext("This has been changed since you opened the page."))

    @property
    def new_id(self) -> UUID:
        """For what the form creates."""
        return press_id(self.request)

    def offer(self, name: str, choices: Any) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = choices

    def attempt(self) -> str | None:
        """What `save` returned; or None, with the reasons on the form, so that nothing typed is lost."""
        if self.is_valid():
            with refusals_on(self), operation():
                if self.seen_when_opened:
                    self.require_unchanged(self.seen_when_opened)
                return self.save()
            if self.has_error(NON_FIELD_ERRORS, "changed"):
                # Once told, the user may save again in full knowledge.
                self.seen_when_opened = None
                self.add_error(
                    None, gettext("Nothing was saved. To replace it with what you typed, save again.")
                )
        return None


def sent(request: HttpRequest, action: str = "") -> bool:
    return request.method == "POST" and request.POST.get("action", "") == action


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Shows a refusal beside its field, where the form has one."""
    try:
        yield
    except (Invalid, Conflict) as refusal:
        field = next((part for part in (refusal.attr or "").split(".")[::-1] if part in form.fields), None)
        form.add_error(field, forms.ValidationError(refusal.detail, refusal.code))


def saved(*candidates: Form) -> bool:
    """Saves whichever of a page's forms was sent, and says what came of it."""
    for form in candidates:
        if (message := form.attempt()) is not None:
            if message:
                messages.success(form.request, message)
            return True
    return False


def pressed(request: HttpRequest, buttons: Mapping[str, Callable[..., str]], *subject: Any) -> bool:
    """Carries out the button named by `action`, and says what came of it."""
    button = buttons.get(request.POST.get("action", ""))
    if button:
        try:
            with operation():
                messages.success(request, button(request, *subject))
        except (Invalid, Conflict) as refusal:
            messages.error(request, refusal.detail)
    return bool(button)


def removed(request: ClubRequest, remove: Callable[[Any, Any], None], thing: Any) -> bool:
    """Carries out `forms/remove.html`. A refusal goes back to the page, with its reason."""
    if sent(request, "remove"):
        remove(request.caller, thing)
        messages.success(request, gettext("It is removed."))
    return sent(request, "remove")


def show(request: HttpRequest, template: str, /, **context: Any) -> HttpResponse:
    """Whatever is accepted is answered with a redirect, so a page that answers a form is a refusal."""
    return render(request, template, context, status=400 if request.method == "POST" else 200)


def out_of_date() -> Invalid:
    return Invalid("invalid", gettext("The page was out of date. Look again, and try once more."))


def sent_id(request: HttpRequest, name: str) -> UUID:
    try:
        return UUID(request.POST.get(name, ""))
    except ValueError:
        raise out_of_date() from None


def sent_row(request: HttpRequest, name: str, among: QuerySet[Row]) -> Row:
    if row := among.filter(pk=sent_id(request, name)).first():
        return row
    raise out_of_date()


def sides_from(values: Mapping[str, Any]) -> dict[Side, list[Any]]:
    """From the fields `a1` to `b2`, leaving out the empty ones."""
    return {side: [who for seat in "12" if (who := values.get(side + seat))] for side in SIDES}


def saved_as(name: str) -> str:
    return gettext("“%(name)s” is saved.") % {"name": name}


def _check_year(day: date | datetime) -> None:
    if day.year not in YEARS:
        raise forms.ValidationError(gettext("Check the year."))


def day_field(label: Any, **options: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, widget=widget, validators=[_check_year], **options)


def moment_field(label: Any, **options: Any) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, widget=widget, validators=[_check_year], **options)


class LongSelect(forms.Select):
    """For flat lists. Django renders two templates for each option, and a club may have thousands of players."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value) or [""]
        options = ((key, " selected" if str(key) in chosen else "", label) for key, label in self.choices)
        start = flatatt({"name": name, **self.build_attrs(self.attrs, attrs)})
        return format_html(
            "<select{}>{}</select>", start, format_html_join("", '<option value="{}"{}>{}</option>', options)
        )


def id_choice(label: Any, choices: Any = (), **options: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=UUID, empty_value=None, widget=LongSelect, **options
    )
