"""The site's first page, founding a club, and a club's settings."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import get_language, gettext, gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from avinas_club.pages.addresses import go_back
from avinas_club.pages.club_pages import ClubRequest, UserRequest, club_page, refused
from avinas_club.pages.forms import Form, refusals_on, saved, show
from avinas_club.pages.organiser.house_rules import RULE_NAMES, HouseRulesForm
from avinas_club.pages.params import found_by, paged, searched
from common.limits import MAX_NAME
from common.refusals import Refusal
from games.models import Status
from games.operations.confirmation import confirm_waiting
from players.abilities import Ability
from players.models import Club, User
from players.names import search_key, sort_key
from players.operations.accounts import DEMO, server_is_fresh
from players.operations.clubs import change_club, time_zones
from players.operations.members import adopt_club, found_club, organisers
from scoring.rules import HouseRules


class ClubForm(Form):
    name = forms.CharField(label=gettext_lazy("The club’s name"), max_length=MAX_NAME)
    language = forms.ChoiceField(
        label=gettext_lazy("The club’s language"),
        help_text=gettext_lazy("Pages open in it, and names follow its alphabet."),
        choices=settings.LANGUAGES[::-1],
        initial=get_language,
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


class SettingsForm(HouseRulesForm, ClubForm):
    require_confirmation = forms.BooleanField(
        label=gettext_lazy("Both sides must confirm a result"),
        help_text=gettext_lazy("A match counts only once both sides, or an organiser, have confirmed it."),
        required=False,
    )
    about = (*ClubForm.base_fields, "require_confirmation")
    confirm_waiting = forms.BooleanField(initial=True, required=False)

    def prepare(self) -> None:
        self.initial = HouseRules.from_dict(self.instance.rules).as_dict()
        self.waiting = self.instance.matches.filter(status=Status.UNCONFIRMED, locked=False).count()
        self.fields["confirm_waiting"].label = ngettext(
            "If that is turned off, confirm the %(n)d result that is waiting",
            "If that is turned off, confirm the %(n)d results that are waiting",
            self.waiting,
        ) % {"n": self.waiting}

    def save(self) -> str:
        about = {name: self.cleaned_data[name] for name in self.about}
        change_club(self.request.caller, self.instance, rules=self.rules(), **about)
        if self.cleaned_data["confirm_waiting"] and not about["require_confirmation"]:
            confirm_waiting(self.request.caller, self.instance)
        return gettext("The settings are saved.")


def front(request: HttpRequest) -> HttpResponse:
    search, user = searched(request), request.user
    # Only names are read, and then sorted here, since no database knows the alphabet alike.
    is_found, language = found_by(search), request.LANGUAGE_CODE
    named = Club.objects.filter(public=True).values_list("name", "slug")
    public = [club for club in named if is_found(club[0])]
    public.sort(key=lambda club: (sort_key(club[0], language), club[1]))
    context: dict[str, object] = {"page": paged(request, public), "search": search}
    if isinstance(user, User):
        context["memberships"] = user.memberships.select_related("club").order_by("club__slug")
        if user.is_superuser:
            context["unorganised"] = Club.objects.exclude(pk__in=organisers().values("club")).order_by("slug")
    return render(request, "front.html", {**context, "fresh": server_is_fresh()})


def _owner(request: UserRequest) -> User:
    if not request.user.is_superuser:
        raise PermissionDenied
    return request.user


@login_required
def new_club(request: UserRequest) -> HttpResponse:
    owner, form = _owner(request), NewClubForm(request)
    if form.is_valid():
        with refusals_on(form):
            return redirect("manage", found_club(owner, **form.club()).slug)
    return show(request, "organiser/account/new_club.html", form=form)


@require_POST
@login_required(redirect_field_name=None)
def adopt(request: UserRequest, slug: str) -> HttpResponseBase:
    try:
        adopt_club(_owner(request), get_object_or_404(Club, slug=slug))
    except Refusal as refusal:
        return refused(request, refusal)
    return redirect("manage-people", slug)


@club_page(Ability.ORGANISE)
def club_settings(request: ClubRequest) -> HttpResponse:
    form = SettingsForm(request, request.club)
    if saved(form):
        return go_back(request)
    about, rules = ([form[name] for name in names] for names in (form.about, RULE_NAMES))
    return show(request, "organiser/setup/settings.html", form=form, about=about, rules=rules)
