"""What the routes of one match share."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from rest_framework.exceptions import APIException
from rest_framework.response import Response

from avinas_club.api.base.views import ApiView, answer, etag
from avinas_club.api.matches import serializers
from avinas_club.api.tables import key_and_url
from common.fields import StrictSerializer
from common.refusals import Refusal
from games.access import require_scoring
from games.callers import Caller
from games.documents.matches import match_document
from games.models import Match
from games.queries import find_match
from games.totals import ScoredMatch
from players.abilities import Ability


def match_tag(caller: Caller, match: Match, *, inside: bool) -> str:
    audience = int(inside) + caller.may(Ability.ORGANISE, match.club)
    return etag(match.version, match.club.version, audience)


def shown_match(
    request: HttpRequest, caller: Caller, scored: ScoredMatch, *, inside: bool
) -> serializers.Match:
    keyed = key_and_url(request, scored.match) if caller.may(Ability.ORGANISE, scored.match.club) else {}
    return {**match_document(scored, inside=inside), **keyed}


class MatchView(ApiView):
    require_access: Callable[[Caller, Match], None] = staticmethod(require_scoring)

    def body(self, serializer_class: type[StrictSerializer]) -> dict[str, Any]:
        try:
            return super().body(serializer_class)
        except (APIException, Refusal):
            # The operation checks access under its lock; a stranger should hear that first, even here.
            if "id" in self.kwargs:
                self.require_access(self.caller, find_match(self.caller, self.kwargs["id"]))
            raise

    def changed(self, scored: ScoredMatch, created: bool = False, **more: object) -> Response:
        response = answer({**shown_match(self.request, self.caller, scored, inside=True), **more}, created)
        response["ETag"] = match_tag(self.caller, scored.match, inside=True)
        return response
