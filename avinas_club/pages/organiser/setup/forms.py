"""Forms that more than one page uses. They check shapes; the operations check the rest."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.text import slugify
from django.utils.translation import gettext, gettext_lazy

from common.limits import MAX_NAME
from players.models import Club
from players.names import search_key
from players.operations.accounts import DEMO
from players.operations.clubs import time_zones


def username_field(**options: Any) -> forms.CharField:
    plain = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}
    label = gettext_lazy("Your sign-in name")
    return forms.CharField(label=label, max_length=150, widget=forms.TextInput(plain), **options)


def password_field(label: Any, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, max_length=1000, strip=False, widget=widget, **options)


class NewPasswordForm(forms.Form):
    password = password_field(
        gettext_lazy("Choose a password"),
        "new-password",
        help_text=gettext_lazy("At least 8 characters. Two or three words together make a good one."),
    )
    again = password_field(gettext_lazy("The same password again"), "new-password")

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if self.cleaned_data.get("password", again) != again:
            raise forms.ValidationError(gettext("The two passwords differ. Type both again."))
        return again


class NewAccountForm(NewPasswordForm):
    username = username_field(
        help_text=gettext_lazy("One word, such as your first name. The club will see it.")
    )
    field_order = ["username"]


class ClubForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("The club’s name"), max_length=MAX_NAME)
    language = forms.ChoiceField(
        label=gettext_lazy("The club’s language"),
        help_text=gettext_lazy("Pages open in it, and names follow its alphabet."),
        choices=settings.LANGUAGES[::-1],
        widget=forms.RadioSelect,
    )
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in time_zones()],
        initial=Club().time_zone,
    )
    public = forms.BooleanField(
        label=gettext_lazy("Anyone may see the results"),
        help_text=gettext_lazy("Names, matches and standings become public. Stakes and notes never do."),
        required=False,
    )


class NewClubForm(ClubForm):
    slug = forms.CharField(
        label=gettext_lazy("Short name for the club’s address"),
        help_text=gettext_lazy("Leave it empty to have one made from the name. It cannot be changed later."),
        max_length=50,
        required=False,
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )

    def club(self) -> dict[str, Any]:
        given = {name: self.cleaned_data[name] for name in NewClubForm.base_fields}
        return given | {"slug": given["slug"].lower() or _free_slug(given["name"])}


def _free_slug(name: str) -> str:
    stem = slugify(search_key(name))[:40].strip("-_") or "club"
    taken = {DEMO, *Club.objects.filter(slug__startswith=stem).values_list("slug", flat=True)}
    choices = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(slug for slug in choices if slug not in taken)
