"""Signing up to an event, and checking in."""

from uuid import UUID

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import StoredSerializer, documented
from avinas_club.api.base.views import ApiView
from avinas_club.api.competitions import CompetitionView
from avinas_club.api.events.entrants import Entrant
from common.addresses import public_url
from common.fields import Id, Several, StrictSerializer, Text
from games.access import find
from leagues import models
from leagues.operations import sign_ups
from players.abilities import Ability


class NewSignUp(StrictSerializer):
    id = Id(required=False)
    names = Several(child=Text(), min_length=1, max_length=2, help_text="Both partners; in a mixer, one.")
    contact = Text(
        sign_ups.MAX_CONTACT, required=False, allow_blank=True, help_text="Only organisers see it."
    )


class CheckIn(StrictSerializer):
    players = Several(
        child=Id(allow_null=True),
        max_length=2,
        required=False,
        help_text="For each name a player, or null for a new one. Else the club's player of that name, or a new one.",
    )


class SignUp(StoredSerializer):
    status = serializers.SerializerMethodField(help_text="`accepted` or `waiting`.")
    url = serializers.SerializerMethodField(help_text="The page on which they can withdraw.")

    class Meta:
        model = models.SignUp
        fields = ["id", "event", "names", "status", "url", "created_at"]

    def get_status(self, sign_up: models.SignUp) -> str:
        return "waiting" if sign_up.waiting else "accepted"

    def get_url(self, sign_up: models.SignUp) -> str:
        return public_url(self.context["request"], sign_ups.path_of(sign_up))


class ListedSignUp(SignUp):
    class Meta(SignUp.Meta):
        fields = [*SignUp.Meta.fields, "contact", "entrant"]


class SignUpsView(CompetitionView):
    @documented("list_sign_ups", ListedSignUp, paged=True)
    def get(self, request: Request, id: UUID) -> Response:
        """In the order in which they came."""
        listed = sign_ups.sign_ups_of(self.event(id, Ability.ORGANISE))
        return self.page(listed, ListedSignUp)

    @documented("sign_up", SignUp, body=NewSignUp, example={"names": ["Ona", "Jonas"]}, creates=True)
    def post(self, request: Request, id: UUID) -> Response:
        """For whoever may read the event. 409 `sign_up_closed`, or `event_full` once the waiting list is."""
        event = self.event(id)
        made, created = sign_ups.sign_up(
            self.caller, event, address=request.META.get("REMOTE_ADDR", ""), **self.body(NewSignUp)
        )
        return self.reply(SignUp, made, created)


class SignUpBase(ApiView):
    def find(self, id: UUID) -> models.SignUp:
        return find(self.caller, models.SignUp.objects.select_related("event__club"), id, Ability.ORGANISE)


class SignUpView(SignUpBase):
    @documented("remove_sign_up", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """The first who waits moves up."""
        sign_ups.remove_sign_up(self.caller, self.find(id))
        return Response(status=204)


class CheckInView(SignUpBase):
    @documented("check_in", Entrant, body=CheckIn, example={"players": [None, None]})
    def post(self, request: Request, id: UUID) -> Response:
        """Enters them. 409 `ambiguous_name` if several players have a name and `players` does not say."""
        return self.reply(Entrant, sign_ups.check_in(self.caller, self.find(id), **self.body(CheckIn)))


urlpatterns = [
    path("events/<uuid:id>/sign-ups/", SignUpsView.as_view(), name="api-sign-ups"),
    path("sign-ups/<uuid:id>/", SignUpView.as_view(), name="api-sign-up"),
    path("sign-ups/<uuid:id>/check-in/", CheckInView.as_view(), name="api-check-in"),
]
