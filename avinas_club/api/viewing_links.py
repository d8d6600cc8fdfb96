"""Links that show a private club as if it were public."""

from typing import Any
from uuid import UUID

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import StoredSerializer, documented
from avinas_club.api.base.views import ApiView
from avinas_club.api.tables import key_and_url
from common.fields import Id, StrictSerializer, Text
from games.access import find, find_club
from players import models
from players.abilities import Ability
from players.operations.links import add_viewing_link


class NewViewingLink(StrictSerializer):
    id = Id(required=False)
    name = Text(help_text="Who or what it is for.")


class ViewingLink(StoredSerializer):
    key = serializers.CharField(help_text="As a bearer, it reads what anyone could if the club were public.")
    url = serializers.CharField(help_text="Opens the club's pages in the same way.")

    class Meta:
        model = models.ViewingLink
        fields = ["id", "name", "created_at"]

    def to_representation(self, link: models.ViewingLink) -> dict[str, Any]:
        return super().to_representation(vars(link) | key_and_url(self.context["request"], link))


class ViewingLinksView(ApiView):
    @documented("list_viewing_links", ViewingLink, paged=True)
    def get(self, request: Request, club: str) -> Response:
        links = find_club(self.caller, club, Ability.ORGANISE).viewing_links.order_by("created_at", "id")
        return self.page(links, ViewingLink)

    @documented(
        "add_viewing_link", ViewingLink, body=NewViewingLink, example={"name": "Wall screen"}, creates=True
    )
    def post(self, request: Request, club: str) -> Response:
        found = find_club(self.caller, club, Ability.ORGANISE)
        link, created = add_viewing_link(found, **self.body(NewViewingLink))
        return self.reply(ViewingLink, link, created)


class ViewingLinkView(ApiView):
    @documented("revoke_viewing_link", None)
    def delete(self, request: Request, id: UUID) -> Response:
        find(self.caller, models.ViewingLink.objects.select_related("club"), id, Ability.ORGANISE).delete()
        return Response(status=204)


urlpatterns = [
    path("clubs/<slug:club>/viewing-links/", ViewingLinksView.as_view(), name="api-viewing-links"),
    path("viewing-links/<uuid:id>/", ViewingLinkView.as_view(), name="api-viewing-link"),
]
