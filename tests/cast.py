"""One small club, made through the real operations, and clients to call it with."""

import json
from functools import cached_property

from django.test import Client

from games.keys import key_of
from games.operations.tables import add_table
from leagues.models import Revision
from leagues.publishing import due, publish
from players.changes import SYSTEM
from players.models import Membership, Role, User
from players.operations.clubs import create_club
from players.operations.people import add_player
from players.operations.tokens import issue_club_token

PASSWORD = "a made-up password"


def sevens(declarer="a", count=1, won=True, **more):
    return {"kind": "sevens", "declarer": declarer, "sevens": count, "won": won, **more}


def auction(declarer="a", won=True, margin="normal", **more):
    return {"kind": "auction", "declarer": declarer, "won": won, "margin": margin, **more}


PASSED = {"kind": "passed"}
# Side b takes 12 marks against none.
CAT_FOR_B = [auction("b", False, "no_points")] * 2


def publish_all():
    """Does what the workers would in the end. On a busy machine a table is made to rest first."""
    Revision.objects.update(rests_until=None)
    for revision in list(due()):
        publish(revision.topic, revision.scope)


class Api:
    """`api.post("matches/…/hands/", body, status=201)` checks the status and returns the JSON."""

    def __init__(self, bearer=None, **headers):
        self.bearer = bearer
        self.client = Client(headers={"Authorization": f"Bearer {bearer}", **headers} if bearer else headers)

    def request(self, method, path, body=None, **headers):
        data = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body, default=str)
        url = path if "://" in path else f"/api/v1/{path}"
        return self.client.generic(method, url, data, "application/json", headers=headers)

    def call(self, method, path, body=None, status=200):
        response = self.request(method, path, body)
        assert response.status_code == status, (response.status_code, response.content[:500])
        return response.json() if response.content else None

    def refused(self, method, path, body=None):
        """The status, code and field of the first error."""
        response = self.request(method, path, body)
        assert response.status_code >= 400, response.content[:500]
        error = response.json()["errors"][0]
        return response.status_code, error["code"], error["attr"]

    def get(self, path, status=200):
        return self.call("GET", path, None, status)

    def post(self, path, body=None, status=201):
        return self.call("POST", path, body, status)

    def put(self, path, body=None, status=200):
        return self.call("PUT", path, body, status)

    def patch(self, path, body=None, status=200):
        return self.call("PATCH", path, body, status)

    def delete(self, path, status=200):
        return self.call("DELETE", path, None, status)


class Cast:
    """A private, English-speaking club. Each part is made when first used."""

    def __init__(self, slug="club", **settings):
        self.club = create_club(slug, slug.title(), **{"language": "en", **settings})
        self.path = f"clubs/{slug}/"
        self.anyone = Api()

    def api(self, role, **headers):
        return Api(issue_club_token(self.club, Role(role))[1], **headers)

    def user(self, role="organiser"):
        user = User.objects.create_user(f"{self.club.slug}-{role}", password=PASSWORD)
        Membership.objects.create(user=user, club=self.club, role=role)
        return user

    def browser(self, role="organiser"):
        """A signed-in Django test client."""
        client = Client()
        client.force_login(self.user(role))
        return client

    @cached_property
    def organiser(self):
        return self.api("organiser")

    @cached_property
    def scorer(self):
        return self.api("scorer")

    @cached_property
    def viewer(self):
        return self.api("viewer")

    @cached_property
    def table(self):
        return add_table(SYSTEM, self.club, "Table 1")[0]

    @cached_property
    def phone(self):
        return Api(key_of(self.table))

    def add_players(self, *names):
        return [str(add_player(SYSTEM, self.club, name)[0].id) for name in names]

    @cached_property
    def players(self):
        return self.add_players("Ona", "Jonas", "Aldona", "Petras", "Birutė", "Vytautas")

    @property
    def sides(self):
        """Ona and Jonas against Aldona and Petras."""
        return {"a": self.players[0:2], "b": self.players[2:4]}

    def match(self, **fields):
        """Creates a match and returns the API's answer."""
        return self.organiser.post(f"{self.path}matches/", {"sides": self.sides, **fields})

    def standings(self, by="pairs", **query):
        publish_all()
        filters = "".join(f"&{name}={value}" for name, value in query.items())
        return self.organiser.get(f"{self.path}standings/?by={by}{filters}")["results"]
