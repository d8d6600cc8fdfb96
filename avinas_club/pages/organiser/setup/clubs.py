"""The site's first page, founding a club, and a club's settings."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import get_language, gettext, gettext_lazy
from django.views.decorators.http import require_POST

from avinas_club.pages.club_pages import ClubRequest, club_page, refused
from avinas_club.pages.house_rules import HouseRulesForm
from avinas_club.pages.organiser.setup.forms import ClubForm, NewClubForm
from avinas_club.pages.parts import UserRequest, form_page, paged, posted, refusals_on, searched
from common.refusals import Refusal
from players.models import Club, Role, User
from players.names import search_key, sort_key
from players.operations.accounts import server_is_fresh
from players.operations.clubs import change_club
from players.operations.members import adopt_club, found_club, organisers
from scoring.rules import HouseRules


class SettingsForm(HouseRulesForm, ClubForm):
    require_confirmation = forms.BooleanField(
        label=gettext_lazy("Both sides must confirm a result"),
        help_text=gettext_lazy("A match counts only once both sides, or an organiser, have confirmed it."),
        required=False,
    )


def front(request: HttpRequest) -> HttpResponse:
    search, user = searched(request), request.user
    # Only names are read, and then sorted here, since no database knows the alphabet alike.
    words, language = search_key(search).split(), request.LANGUAGE_CODE
    named = Club.objects.filter(public=True).values_list("name", "slug")
    public = [club for club in named if all(word in search_key(club[0]) for word in words)]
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
    owner, form = _owner(request), NewClubForm(posted(request), initial={"language": get_language()})
    if form.is_valid():
        with refusals_on(form):
            return redirect("manage", found_club(owner, **form.club()).slug)
    return form_page(request, "organiser/account/new_club.html", form)


@require_POST
@login_required(redirect_field_name=None)
def adopt(request: UserRequest, slug: str) -> HttpResponseBase:
    try:
        adopt_club(_owner(request), get_object_or_404(Club, slug=slug))
    except Refusal as refusal:
        return refused(request, refusal)
    return redirect("manage-people", slug)


@club_page(Role.ORGANISER)
def club_settings(request: ClubRequest) -> HttpResponse:
    club, names = request.club, [*ClubForm.base_fields, "require_confirmation"]
    initial = {name: getattr(club, name) for name in names} | HouseRules.from_dict(club.rules).as_dict()
    form = SettingsForm(posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            change_club(
                request.caller, club, rules=form.rules(), **{name: form.cleaned_data[name] for name in names}
            )
            messages.success(request, gettext("The settings are saved."))
            return redirect(request.path)
    parts = {
        "about": [form[name] for name in names],
        "rules": [form[name] for name in HouseRulesForm.base_fields],
    }
    return form_page(request, "organiser/setup/settings.html", form, **parts)


urlpatterns = [
    path("", front, name="front"),
    path("clubs/new/", new_club, name="new-club"),
    path("clubs/<slug:slug>/adopt/", adopt, name="adopt-club"),
    path("c/<slug:club>/manage/settings/", club_settings, name="manage-settings"),
]
