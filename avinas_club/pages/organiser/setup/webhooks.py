"""A club's webhooks, and each one's deliveries."""

from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache

from avinas_club.pages.addresses import go_back
from avinas_club.pages.club_pages import ClubRequest, club_page
from avinas_club.pages.forms import Form, pressed, saved, sent, sent_id, show
from avinas_club.pages.live import live_page
from avinas_club.pages.params import paged
from players.abilities import Ability
from players.changes import Type
from players.delivering import secret_of
from players.models import Webhook
from players.operations import webhooks as operations

PAGE_SIZE = 25


class WebhookForm(Form):
    url = forms.CharField(
        label=gettext_lazy("The address to send to"),
        help_text=gettext_lazy("Whoever made the other program will give you this."),
        max_length=operations.MAX_URL,
        widget=forms.URLInput,
    )
    types = forms.MultipleChoiceField(
        label=gettext_lazy("Which changes to send"),
        help_text=gettext_lazy("With none ticked, all are sent. A new result is match.finished."),
        choices=[(name, name) for name in Type.values],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def save(self) -> str:
        if self.instance:
            operations.change_webhook(self.instance, **self.cleaned_data)
            return gettext("The webhook is saved.")
        return secret_of(operations.add_webhook(self.request.club, **self.cleaned_data, id=self.new_id)[0])


@never_cache
@club_page(Ability.ORGANISE)
def webhooks(request: ClubRequest) -> HttpResponse:
    template, rows = "organiser/setup/webhooks.html", request.club.webhooks.order_by("created_at")
    form = WebhookForm(request, initial={"types": [Type.MATCH_FINISHED]})
    if secret := form.attempt():
        return render(request, template, {"webhooks": rows, "secret": secret})
    return show(request, template, form=form, webhooks=rows)


def _test(request: ClubRequest, webhook: Webhook) -> str:
    operations.send_test(webhook)
    return gettext("A test is on its way.")


def _again(request: ClubRequest, webhook: Webhook) -> str:
    operations.send_again(get_object_or_404(webhook.deliveries, pk=sent_id(request, "delivery")))
    return gettext("It is being sent again.")


def _switch(request: ClubRequest, webhook: Webhook) -> str:
    operations.change_webhook(webhook, active=sent(request, "resume"))
    return gettext("The webhook is switched on.") if webhook.active else gettext("The webhook is paused.")


def _delete(request: ClubRequest, webhook: Webhook) -> str:
    operations.remove_webhook(webhook)
    return gettext("The webhook is deleted.")


BUTTONS = {"test": _test, "again": _again, "pause": _switch, "resume": _switch, "delete": _delete}


@club_page(Ability.ORGANISE)
def webhook(request: ClubRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(request.club.webhooks, pk=id)
    if saved(form := WebhookForm(request, found)) or pressed(request, BUTTONS, found):
        return redirect("manage-webhooks", request.club.slug) if sent(request, "delete") else go_back(request)
    page = paged(request, found.deliveries.defer("body").order_by("-created_at", "-id"), PAGE_SIZE)
    template, context = "organiser/setup/webhook.html", {"webhook": found, "form": form, "page": page}
    if form.is_bound:
        return show(request, template, **context)
    stamp = found.url, found.types, found.paused, [(row.id, row.status, row.tries) for row in page]
    return live_page(request, template, stamp, lambda: context)
