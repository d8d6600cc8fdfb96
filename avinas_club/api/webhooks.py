"""Webhooks and their deliveries."""

from uuid import UUID

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import StoredSerializer, documented
from avinas_club.api.base.views import ApiView, answer
from common.fields import Choice, Flag, Id, Several, StrictSerializer, Text
from games.access import find, find_club, require
from players import models
from players.abilities import Ability
from players.changes import Type
from players.delivering import secret_of
from players.operations import webhooks


class WebhookFields(StrictSerializer):
    url = Text(webhooks.MAX_URL, required=False)
    types = Several(
        child=Choice(Type.values), max_length=100, required=False, help_text="With none, all are sent."
    )


class NewWebhook(WebhookFields):
    id = Id(required=False)
    url = Text(webhooks.MAX_URL)


class WebhookChanges(WebhookFields):
    active = Flag(required=False, help_text="What changes while it is paused is never sent.")


class Webhook(StoredSerializer):
    types = serializers.ListField(child=serializers.CharField())
    paused = serializers.CharField(help_text="Why it is not active: `organiser`, `unanswered` or `restored`.")

    class Meta:
        model = models.Webhook
        fields = ["id", "url", "active", "created_at"]


class AddedWebhook(Webhook):
    secret = serializers.CharField(help_text="Shown this once. It verifies the signature of each delivery.")


class Delivery(StoredSerializer):
    type = serializers.CharField()
    number = serializers.IntegerField(allow_null=True, help_text="The change's. A test has none.")
    problem = serializers.CharField(help_text="Of the last try: `not_public`, `not_taken`, or empty.")

    class Meta:
        model = models.Delivery
        fields = ["id", "status", "tries", "due_at", "created_at"]
        notes = {"id": "The `webhook-id` of every try.", "due_at": "When it is tried next."}


class WebhooksView(ApiView):
    @documented("list_webhooks", Webhook, paged=True)
    def get(self, request: Request, club: str) -> Response:
        rows = find_club(self.caller, club, Ability.ORGANISE).webhooks.order_by("created_at", "id")
        return self.page(rows, Webhook)

    @documented(
        "add_webhook",
        AddedWebhook,
        body=NewWebhook,
        example={"url": "https://bot.example/avinas", "types": ["match.finished"]},
        creates=True,
    )
    def post(self, request: Request, club: str) -> Response:
        found = find_club(self.caller, club, Ability.ORGANISE)
        webhook, created = webhooks.add_webhook(found, **self.body(NewWebhook))
        response = answer({**Webhook(webhook).data, "secret": secret_of(webhook)}, created)
        response["Cache-Control"] = "no-store"
        return response


class OneWebhook(ApiView):
    def find(self, id: UUID) -> models.Webhook:
        return find(self.caller, models.Webhook.objects.select_related("club"), id, Ability.ORGANISE)


class WebhookView(OneWebhook):
    @documented("get_webhook", Webhook)
    def get(self, request: Request, id: UUID) -> Response:
        return self.reply(Webhook, self.find(id))

    @documented("change_webhook", Webhook, body=WebhookChanges, example={"active": True})
    def patch(self, request: Request, id: UUID) -> Response:
        return self.reply(Webhook, webhooks.change_webhook(self.find(id), **self.body(WebhookChanges)))

    @documented("delete_webhook", None)
    def delete(self, request: Request, id: UUID) -> Response:
        webhooks.remove_webhook(self.find(id))
        return Response(status=204)


class TestView(OneWebhook):
    @documented("test_webhook", Delivery)
    def post(self, request: Request, id: UUID) -> Response:
        """Sends a message of the type `webhook.test`."""
        return self.reply(Delivery, webhooks.send_test(self.find(id)))


class DeliveriesView(OneWebhook):
    @documented("list_deliveries", Delivery, paged=True)
    def get(self, request: Request, id: UUID) -> Response:
        """Newest first, for 30 days."""
        rows = self.find(id).deliveries.order_by("-created_at", "-id")
        return self.page(rows, Delivery)


class ResendView(ApiView):
    @documented("resend_delivery", Delivery)
    def post(self, request: Request, id: UUID) -> Response:
        delivery = self.stored(models.Delivery.objects.select_related("webhook__club"), id)
        require(self.caller, delivery.webhook.club, Ability.ORGANISE)
        return self.reply(Delivery, webhooks.send_again(delivery))


urlpatterns = [
    path("clubs/<slug:club>/webhooks/", WebhooksView.as_view(), name="api-webhooks"),
    path("webhooks/<uuid:id>/", WebhookView.as_view(), name="api-webhook"),
    path("webhooks/<uuid:id>/test/", TestView.as_view(), name="api-test-webhook"),
    path("webhooks/<uuid:id>/deliveries/", DeliveriesView.as_view(), name="api-deliveries"),
    path("deliveries/<uuid:id>/resend/", ResendView.as_view(), name="api-resend-delivery"),
]
