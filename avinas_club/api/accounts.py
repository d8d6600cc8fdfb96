"""Tokens, and who the bearer is."""

from typing import Annotated, TypedDict
from uuid import UUID

from django.urls import path
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from avinas_club.api.base.schema import StoredSerializer, documented
from avinas_club.api.base.views import ApiView
from common.fields import Choice, StrictSerializer, Text
from common.refusals import Forbidden
from games.access import existing, find_club, refusal_for, require
from players import models
from players.abilities import Ability
from players.guessing import user_with_password
from players.models import Club, Role
from players.operations.tokens import issue_club_token, issue_user_token


class Credentials(StrictSerializer):
    username = Text(150)
    password = Text(1000, trim_whitespace=False)
    name = Text(default="", allow_blank=True, help_text="To tell the token from others.")


class NewToken(StrictSerializer):
    role = Choice(Role.values)
    name = Text(default="", allow_blank=True, help_text="What history calls its holder.")


class Token(StoredSerializer):
    role = serializers.CharField(help_text="Empty for a user's token, which has the user's roles.")

    class Meta:
        model = models.Token
        fields = ["id", "name", "created_at"]


class IssuedToken(Token):
    token = serializers.CharField(help_text="Shown this once.")


class ClubRole(TypedDict):
    slug: str
    name: str
    role: Annotated[str, Role]


class Bearer(TypedDict):
    kind: Annotated[str, ("user", "token", "table", "match", "tie", "viewing")]
    username: str | None
    clubs: list[ClubRole]
    club: Annotated[str | None, "The slug of a key's club."]
    table: UUID | None
    match: UUID | None


def _issued(token: models.Token, secret: str, status: int) -> Response:
    return Response({**Token(token).data, "token": secret}, status, headers={"Cache-Control": "no-store"})


class SignInView(ApiView):
    @documented("sign_in", IssuedToken, body=Credentials, example={"username": "organiser", "password": "…"})
    def post(self, request: Request) -> Response:
        """Gives an app a token that stands for the user."""
        values = self.body(Credentials)
        user = user_with_password(request._request, values["username"], values["password"])
        return _issued(*issue_user_token(user, values["name"]), status=200)

    @documented("sign_out", None)
    def delete(self, request: Request) -> Response:
        """Revokes the token that this request carries."""
        if self.caller.kind == "anyone":
            raise refusal_for(self.caller, None)
        if self.caller.token_id is None:
            raise Forbidden("permission_denied", gettext("This request carries no token to revoke."))
        models.Token.objects.filter(pk=self.caller.token_id).delete()
        return Response(status=204)


class MeView(ApiView):
    @documented("get_bearer", Bearer)
    def get(self, request: Request) -> Response:
        """The bearer's clubs and roles, or the key's table or match."""
        caller = self.caller
        if caller.kind == "anyone":
            raise refusal_for(caller, None)
        clubs = Club.objects.filter(pk__in=caller.roles).order_by("slug")
        bearer: Bearer = {
            "kind": caller.kind,
            "username": caller.user.username if caller.user else None,
            "clubs": [{"slug": c.slug, "name": c.name, "role": caller.roles[c.id]} for c in clubs],
            "club": Club.objects.get(pk=caller.scope.club_id).slug if caller.scope else None,
            "table": caller.table.id if caller.table else None,
            "match": caller.match_id,
        }
        return Response(bearer)


class TokensView(ApiView):
    @documented("list_tokens", Token, paged=True)
    def get(self, request: Request, club: str) -> Response:
        tokens = find_club(self.caller, club, Ability.ORGANISE).tokens.order_by("created_at", "id")
        return self.page(tokens, Token)

    @documented("create_token", IssuedToken, body=NewToken, example={"role": "viewer"}, creates=True)
    def post(self, request: Request, club: str) -> Response:
        found = find_club(self.caller, club, Ability.ORGANISE)
        return _issued(*issue_club_token(found, **self.body(NewToken)), status=201)


class TokenView(ApiView):
    @documented("revoke_token", None)
    def delete(self, request: Request, id: UUID) -> Response:
        """An organiser may revoke the club's tokens, and a user their own."""
        token = self.stored(models.Token.objects.all(), id)
        if token.user is None or token.user != self.caller.user:
            require(self.caller, existing(self.caller, token.club), Ability.ORGANISE)
        token.delete()
        return Response(status=204)


urlpatterns = [
    path("auth/token/", SignInView.as_view(), name="api-sign-in"),
    path("me/", MeView.as_view(), name="api-me"),
    path("clubs/<slug:club>/tokens/", TokensView.as_view(), name="api-tokens"),
    path("tokens/<uuid:id>/", TokenView.as_view(), name="api-token"),
]
