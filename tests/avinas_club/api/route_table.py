"""Who may call each route. `test_permissions.py` tries every row with every bearer, and misses no route.

A row is: method, route, who may, and a body that succeeds. In routes and bodies, "{name}" is an
attribute of `World`. Who may is letters:

    *  anyone, even in a private club      P  anyone, once the club is public      m  the match's key
    t  the table's key      v  viewer      s  scorer      o  organiser      +  anyone with any credentials
    &  another club's organiser
"""

import json
import re
from functools import cached_property

from avinas_club.api.referee import RECORD_EXAMPLE
from games.callers import system
from games.operations.endings import rule
from players.operations.tokens import issue_club_token
from records.importing.operations import import_here
from tests.cast import CAT_FOR_B, PASSED, PASSWORD, Cast, sevens
from tests.leagues.nights import WINTER, Night
from tests.records.files import csv_file, upload


class World(Cast):
    """The things that routes name. `match` is a friendly in play at `table`."""

    def __getitem__(self, name):
        value = getattr(self, f"the_{name}")
        return value["id"] if isinstance(value, dict) else str(value)

    @cached_property
    def the_club(self):
        return self.club.slug

    @cached_property
    def the_table(self):
        return self.table.id

    @cached_property
    def the_player(self):
        return self.players[0]

    @cached_property
    def the_partner(self):
        return self.players[1]

    @cached_property
    def the_idle_player(self):
        return self.players[5]

    @cached_property
    def the_import(self):
        return import_here(self.club, "players.csv", b"name\nIeva\n").id

    @cached_property
    def the_pair(self):
        return self.organiser.post(f"{self.path}pairs/", {"players": self.players[4:6]})

    @cached_property
    def the_match(self):
        return self.match(table=self.table.id, hands=[sevens()])

    @cached_property
    def the_empty_match(self):
        return self.match(table=self.table.id)

    @cached_property
    def the_hand(self):
        return self.the_match["hands"][0]

    @cached_property
    def the_recorded_hand(self):
        self.organiser.patch(f"matches/{self['match']}/", {"dealer": RECORD_EXAMPLE["dealer"]})
        self.organiser.put(f"matches/{self['match']}/hands/{self['hand']}/", {"record": RECORD_EXAMPLE})
        return self.the_hand

    @cached_property
    def the_ended_match(self):
        for hand in CAT_FOR_B:
            self.organiser.post(f"matches/{self['match']}/hands/", hand)
        return self.the_match

    @cached_property
    def the_timed_match(self):
        rule(system("test"), self["match"], "time")
        return self.the_match

    @cached_property
    def the_token(self):
        return issue_club_token(self.club, "viewer")[0].id

    @cached_property
    def the_season(self):
        return self.organiser.post(f"{self.path}seasons/", WINTER)

    @cached_property
    def the_adjustment(self):
        body = {"season": self["season"], "player": self["player"], "points": 1, "reason": "Host"}
        return self.organiser.post(f"{self.path}adjustments/", body)

    @cached_property
    def night(self):
        return Night(self, "round_robin", 4)

    @cached_property
    def the_round(self):
        return self.night.draw()

    the_event = property(lambda self: self.night.id)
    the_knockout = cached_property(lambda self: Night(self, "knockout", 0).id)
    the_mixer = cached_property(lambda self: Night(self, "mixer", 0).id)
    the_entrant = property(lambda self: self.night.entrant(0))
    the_other_entrant = property(lambda self: self.night.entrant(1))
    the_fixture = property(lambda self: self.the_round["matches"][0])
    the_other_fixture = property(lambda self: self.the_round["matches"][1])

    @cached_property
    def the_username(self):
        return self.user("viewer").username


def filled(template, world, brackets="{}"):
    """A route or a body with each name in brackets replaced by the world's thing of that name."""
    pattern = re.escape(brackets[0]) + r"(\w+)" + re.escape(brackets[1])
    return json.loads(re.sub(pattern, lambda name: world[name[1]], json.dumps(template)))


ROUTES = [
    ("GET", "schema/", "*", None),
    ("GET", "docs/", "*", None),
    ("POST", "score/", "*", {"hands": []}),
    ("POST", "penalties/", "*", {}),
    ("POST", "auth/token/", "*", {"username": "{username}", "password": PASSWORD}),
    ("DELETE", "auth/token/", "vso&", None),
    ("GET", "me/", "+", None),
    ("GET", "clubs/{club}/tokens/", "o", None),
    ("POST", "clubs/{club}/tokens/", "o", {"role": "viewer"}),
    ("DELETE", "tokens/{token}/", "o", None),
    ("GET", "clubs/{club}/", "Ptvso", None),
    ("PATCH", "clubs/{club}/", "o", {"name": "Renamed"}),
    ("GET", "clubs/{club}/players/", "Ptvso", None),
    ("POST", "clubs/{club}/players/", "tso", {"name": "Guest"}),
    ("GET", "players/{player}/", "Ptvso", None),
    ("PATCH", "players/{player}/", "o", {"name": "Renamed"}),
    ("GET", "clubs/{club}/pairs/", "Ptvso", None),
    ("POST", "clubs/{club}/pairs/", "so", {"players": ["{player}", "{partner}"]}),
    ("GET", "pairs/{pair}/", "Ptvso", None),
    ("PATCH", "pairs/{pair}/", "o", {"name": "Renamed"}),
    ("GET", "clubs/{club}/tables/", "vso", None),
    ("POST", "clubs/{club}/tables/", "o", {"name": "Table 2"}),
    ("GET", "tables/{table}/", "tvso", None),
    ("PATCH", "tables/{table}/", "o", {"open": False}),
    ("POST", "tables/{table}/rotate-key/", "o", None),
    ("GET", "clubs/{club}/matches/", "Ptvso", None),
    (
        "POST",
        "clubs/{club}/matches/",
        "tso",
        {"sides": {"a": ["{player}"], "b": ["{partner}"]}, "after": "{ended_match}"},
    ),
    ("GET", "matches/{match}/", "Pmtvso", None),
    ("PATCH", "matches/{match}/", "mtso", {"dealer": "b1"}),
    ("PATCH", "matches/{match}/", "so", {"played_at": "2026-03-14T19:00:00Z"}),
    ("PATCH", "matches/{match}/", "o", {"locked": True}),
    ("POST", "matches/{match}/rotate-key/", "o", None),
    ("GET", "matches/{match}/penalties/", "Pmtvso", None),
    ("GET", "matches/{match}/history/", "vso", None),
    ("POST", "matches/{match}/hands/", "mtso", PASSED),
    ("PUT", "matches/{match}/hands/{hand}/", "mtso", PASSED),
    ("DELETE", "matches/{match}/hands/{hand}/", "mtso", None),
    ("POST", "matches/{match}/reconcile/", "mtso", {"after": "{hand}", "hands": []}),
    ("DELETE", "matches/{empty_match}/", "tso", None),
    ("PUT", "matches/{match}/result/", "so", {"winner": "a"}),
    ("DELETE", "matches/{match}/result/", "so", None),
    ("PUT", "matches/{match}/ruling/", "o", {"kind": "forfeit", "side": "a"}),
    ("PUT", "matches/{match}/ruling/", "tso", {"kind": "void"}),
    ("DELETE", "matches/{match}/ruling/", "o", None),
    ("PUT", "matches/{match}/end/", "o", {"after": "{hand}"}),
    ("PUT", "matches/{timed_match}/end/", "mtso", {"after": "{hand}"}),
    ("DELETE", "matches/{timed_match}/end/", "mtso", None),
    ("POST", "matches/{ended_match}/confirm/", "mtso", {"side": "a", "winner": "a"}),
    ("POST", "matches/{ended_match}/dispute/", "mtso", {"side": "b", "winner": "a", "note": "Hand 2"}),
    ("GET", "clubs/{club}/standings/", "Pvso", None),
    # Ratings and statistics.
    ("GET", "clubs/{club}/ratings/", "Pvso", None),
    ("GET", "clubs/{club}/records/", "Pvso", None),
    ("GET", "clubs/{club}/forecast/?a={player}&b={partner}", "Pvso", None),
    ("GET", "players/{player}/statistics/", "Pvso", None),
    ("GET", "pairs/{pair}/statistics/", "Pvso", None),
    # Seasons and events.
    ("GET", "clubs/{club}/seasons/", "Pvso", None),
    ("POST", "clubs/{club}/seasons/", "o", WINTER),
    ("GET", "seasons/{season}/", "Pvso", None),
    ("PATCH", "seasons/{season}/", "o", {"closed": True}),
    ("DELETE", "seasons/{season}/", "o", None),
    ("GET", "clubs/{club}/adjustments/", "Pvso", None),
    (
        "POST",
        "clubs/{club}/adjustments/",
        "o",
        {"season": "{season}", "pair": "{pair}", "points": 1, "reason": "Host"},
    ),
    ("DELETE", "adjustments/{adjustment}/", "o", None),
    ("GET", "clubs/{club}/events/", "Pvso", None),
    ("POST", "clubs/{club}/events/", "o", {"name": "Friday", "format": "mixer"}),
    ("GET", "events/{event}/", "Pvso", None),
    ("PATCH", "events/{event}/", "o", {"round_limit": 2}),
    ("DELETE", "events/{event}/", "o", None),
    ("GET", "events/{event}/progress/", "Pvso", None),
    ("GET", "events/{knockout}/bracket/", "Pvso", None),
    ("GET", "events/{event}/entrants/", "Pvso", None),
    ("POST", "events/{event}/entrants/", "o", {"pair": "{pair}"}),
    ("PUT", "events/{event}/attendance/", "o", {"present": ["{pair}"]}),
    ("GET", "entrants/{entrant}/", "Pvso", None),
    ("PATCH", "entrants/{entrant}/", "o", {"active": False}),
    ("DELETE", "entrants/{entrant}/", "o", None),
    ("GET", "events/{event}/rounds/", "Pvso", None),
    ("POST", "events/{event}/rounds/", "o", {"number": 1}),
    ("POST", "events/{event}/fixtures/", "o", {"starts_at": "2026-10-02T19:00:00+03:00"}),
    ("GET", "rounds/{round}/", "Pvso", None),
    ("PATCH", "rounds/{round}/", "o", {"locked": True}),
    ("DELETE", "rounds/{round}/", "o", None),
    ("POST", "rounds/{round}/swap-entrants/", "o", {"entrants": ["{entrant}", "{other_entrant}"]}),
    ("POST", "rounds/{round}/swap-tables/", "o", {"matches": ["{fixture}", "{other_fixture}"]}),
    # The referee.
    ("POST", "referee/", "*", RECORD_EXAMPLE),
    ("GET", "matches/{match}/hands/{recorded_hand}/record/", "Pmtvso", None),
    # Import, export, merge and erase.
    ("GET", "clubs/{club}/imports/", "o", None),
    (
        "POST",
        "clubs/{club}/imports/",
        "o",
        lambda client, url: client.post(url, {"file": upload(csv_file())}),
    ),
    ("GET", "imports/{import}/", "o", None),
    ("POST", "imports/{import}/run/", "o", {}),
    ("POST", "imports/{import}/undo/", "o", {}),
    ("GET", "clubs/{club}/export/", "o", None),
    ("GET", "clubs/{club}/standings/?format=csv", "Pvso", None),
    ("GET", "clubs/{club}/ratings/?format=csv", "Pvso", None),
    ("GET", "clubs/{club}/matches/?format=csv", "Ptvso", None),
    ("GET", "players/{player}/merge/?into={idle_player}", "o", None),
    ("POST", "players/{player}/merge/", "o", {"into": "{idle_player}"}),
    ("POST", "players/{player}/erase/", "o", None),
    ("GET", "players/{player}/export/", "o", None),
]
