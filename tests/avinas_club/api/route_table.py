"""Who may call each route. `test_permissions.py` tries every row with every bearer, and misses no route.

A row is: method, route, who may, and a body that succeeds. In routes and bodies, "{name}" is an
attribute of `World`. Who may is letters:

    *  anyone, even in a private club      P  anyone, once the club is public      m  the match's key
    t  the table's key      v  viewer      s  scorer      o  organiser      +  anyone with any credentials
    &  another club's organiser      L  a viewing link's key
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
from tests.leagues.nights import WINTER, League, Night
from tests.records.clubs import imported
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
    def the_rival(self):
        return self.players[2]

    @cached_property
    def the_other_rival(self):
        return self.players[3]

    @cached_property
    def the_idle_player(self):
        return self.players[5]

    @cached_property
    def the_import(self):
        return import_here(self.club, "results.csv", b"date,a1,b1,winner\n2026-03-14,Ieva,Lina,a").id

    @cached_property
    def the_results_import(self):
        return imported(self, csv_file())

    @cached_property
    def the_preview(self):
        return imported(self, csv_file(), dry_run="true")

    @cached_property
    def the_erased(self):
        self.organiser.post(f"{self.path}tables/", {"name": "Vakaro stalas"})
        return self.organiser.post(f"players/{self.add_players('Vakarė')[0]}/erase/", {}, 200)

    the_mention = property(lambda self: self.the_erased["mentions"][0])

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
    def the_viewing_link(self):
        return self.organiser.post(f"{self.path}viewing-links/", {"name": "Wall screen"})

    @cached_property
    def the_webhook(self):
        return self.organiser.post(f"{self.path}webhooks/", {"url": "https://bot.example/avinas"})

    @cached_property
    def the_delivery(self):
        return self.organiser.post(f"webhooks/{self['webhook']}/test/", status=200)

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

    league = cached_property(lambda self: League(self, size=2, boards=1))
    the_league = property(lambda self: self.league.id)
    the_team = property(lambda self: self.league.keys[0])
    the_tie = cached_property(lambda self: self.league.draw()["ties"][0])
    the_reserve = property(
        lambda self: self.organiser.get(f"teams/{self.the_tie['teams']['a']}/")["reserves"][0]
    )
    the_idle_table = cached_property(
        lambda self: self.organiser.post(f"{self.path}tables/", {"name": "Spare"})
    )
    the_notice = cached_property(lambda self: Night(self, "mixer", 0, sign_up={}).id)
    the_sign_up = cached_property(
        lambda self: self.organiser.post(f"events/{self['notice']}/sign-ups/", {"names": ["Ieva"]})
    )
    own_draw = cached_property(lambda self: Night(self, "manual", 2))
    the_own_draw = property(lambda self: self.own_draw.id)
    the_drawn_by_hand = property(lambda self: self.own_draw.entrant(0))
    the_other_drawn_by_hand = property(lambda self: self.own_draw.entrant(1))

    @cached_property
    def the_idle_team(self):
        return self.organiser.post(f"{self.path}teams/", {"name": "Spare", "pairs": [self["pair"]]})

    @cached_property
    def the_conflict(self):
        """A knockout whose final was played by a pair that has since lost its semi-final."""
        cup = Night(self, "knockout", 4)
        semi = cup.draw()["matches"][0]
        cup.play()
        cup.draw()
        cup.play()
        self.organiser.patch(f"matches/{semi['id']}/", {"locked": False})
        self.organiser.put(f"matches/{semi['id']}/result/", {"winner": "b"})
        return cup.id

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
    ("GET", "clubs/{club}/", "PLtvso", None),
    ("PATCH", "clubs/{club}/", "o", {"name": "Renamed"}),
    ("GET", "clubs/{club}/players/", "PLtvso", None),
    ("POST", "clubs/{club}/players/", "tso", {"name": "Guest"}),
    ("GET", "players/{player}/", "PLtvso", None),
    ("PATCH", "players/{player}/", "o", {"name": "Renamed"}),
    ("GET", "clubs/{club}/pairs/", "PLtvso", None),
    ("POST", "clubs/{club}/pairs/", "so", {"players": ["{player}", "{partner}"]}),
    ("GET", "pairs/{pair}/", "PLtvso", None),
    ("PATCH", "pairs/{pair}/", "o", {"name": "Renamed"}),
    ("GET", "clubs/{club}/tables/", "vso", None),
    ("POST", "clubs/{club}/tables/", "o", {"name": "Table 2"}),
    ("GET", "tables/{table}/", "tvso", None),
    ("PATCH", "tables/{table}/", "o", {"open": False}),
    ("POST", "tables/{table}/rotate-key/", "o", None),
    ("GET", "clubs/{club}/matches/", "PLtvso", None),
    (
        "POST",
        "clubs/{club}/matches/",
        "tso",
        {"sides": {"a": ["{player}"], "b": ["{partner}"]}, "after": "{ended_match}"},
    ),
    ("GET", "matches/{match}/", "PLmtvso", None),
    ("PATCH", "matches/{match}/", "mtso", {"dealer": "b1"}),
    ("PATCH", "matches/{match}/", "so", {"played_at": "2026-03-14T19:00:00Z"}),
    ("PATCH", "matches/{match}/", "o", {"locked": True}),
    ("POST", "matches/{match}/rotate-key/", "o", None),
    ("GET", "matches/{match}/penalties/", "PLmtvso", None),
    ("GET", "matches/{match}/chances/", "PLmtvso", None),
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
    ("GET", "clubs/{club}/standings/", "PLvso", None),
    # Ratings and statistics.
    ("GET", "clubs/{club}/ratings/", "PLvso", None),
    ("GET", "clubs/{club}/records/", "PLvso", None),
    ("GET", "clubs/{club}/forecast/?a={player}&b={partner}", "PLvso", None),
    ("GET", "players/{player}/statistics/", "PLvso", None),
    ("GET", "pairs/{pair}/statistics/", "PLvso", None),
    # Seasons and events.
    ("GET", "clubs/{club}/seasons/", "PLvso", None),
    ("POST", "clubs/{club}/seasons/", "o", WINTER),
    ("GET", "seasons/{season}/", "PLvso", None),
    ("PATCH", "seasons/{season}/", "o", {"closed": True}),
    ("DELETE", "seasons/{season}/", "o", None),
    ("GET", "clubs/{club}/adjustments/", "PLvso", None),
    (
        "POST",
        "clubs/{club}/adjustments/",
        "o",
        {"season": "{season}", "pair": "{pair}", "points": 1, "reason": "Host"},
    ),
    ("DELETE", "adjustments/{adjustment}/", "o", None),
    ("GET", "clubs/{club}/events/", "PLvso", None),
    ("POST", "clubs/{club}/events/", "o", {"name": "Friday", "format": "mixer"}),
    ("GET", "events/{event}/", "PLvso", None),
    ("PATCH", "events/{event}/", "o", {"round_limit": 2}),
    ("DELETE", "events/{event}/", "o", None),
    ("GET", "events/{event}/progress/", "PLvso", None),
    ("GET", "events/{knockout}/bracket/", "PLvso", None),
    ("GET", "events/{event}/entrants/", "PLvso", None),
    ("POST", "events/{event}/entrants/", "o", {"pair": "{pair}"}),
    ("PUT", "events/{event}/attendance/", "o", {"present": ["{pair}"]}),
    ("GET", "entrants/{entrant}/", "PLvso", None),
    ("PATCH", "entrants/{entrant}/", "o", {"active": False}),
    ("DELETE", "entrants/{entrant}/", "o", None),
    ("GET", "events/{event}/rounds/", "PLvso", None),
    ("POST", "events/{event}/rounds/", "o", {"number": 1}),
    ("POST", "events/{event}/fixtures/", "o", {"starts_at": "2026-10-02T19:00:00+03:00"}),
    ("GET", "rounds/{round}/", "PLvso", None),
    ("PATCH", "rounds/{round}/", "o", {"locked": True}),
    ("DELETE", "rounds/{round}/", "o", None),
    ("POST", "rounds/{round}/swap-entrants/", "o", {"entrants": ["{entrant}", "{other_entrant}"]}),
    ("POST", "rounds/{round}/swap-tables/", "o", {"matches": ["{fixture}", "{other_fixture}"]}),
    ("GET", "clubs/{club}/plans/?pairs=8&tables=4&minutes=240", "o", None),
    ("GET", "events/{event}/placings/", "PLvso", None),
    ("POST", "events/{conflict}/bracket/conflicts/", "o", {"remedy": "replay"}),
    ("POST", "entrants/{entrant}/withdraw/", "o", {"fixtures": "forfeit"}),
    ("POST", "matches/{match}/substitute/", "so", {"leaves": "{player}", "enters": "{idle_player}"}),
    ("POST", "clubs/{club}/confirm-waiting/", "o", None),
    ("DELETE", "players/{idle_player}/", "o", None),
    ("DELETE", "pairs/{pair}/", "o", None),
    ("DELETE", "tables/{idle_table}/", "o", None),
    # Sign-ups and teams.
    ("GET", "events/{notice}/sign-ups/", "o", None),
    ("POST", "events/{notice}/sign-ups/", "PLvso", {"names": ["Ieva"]}),
    ("DELETE", "sign-ups/{sign_up}/", "o", None),
    ("POST", "sign-ups/{sign_up}/check-in/", "o", {}),
    ("GET", "clubs/{club}/teams/", "PLvso", None),
    ("POST", "clubs/{club}/teams/", "o", {"name": "Village", "pairs": ["{pair}"]}),
    ("GET", "teams/{idle_team}/", "PLvso", None),
    ("PATCH", "teams/{idle_team}/", "o", {"venue": "The old school"}),
    ("DELETE", "teams/{idle_team}/", "o", None),
    ("GET", "ties/{tie}/", "PLvso", None),
    ("PATCH", "ties/{tie}/", "o", {"awarded": "a"}),
    ("PUT", "ties/{tie}/lineup/", "so", {"side": "a", "boards": [["{reserve}"]]}),
    ("POST", "ties/{tie}/rotate-key/", "o", {}),
    # Changes, webhooks and viewing links.
    ("GET", "clubs/{club}/changes/?after=0", "PLmtvso", None),
    ("GET", "clubs/{club}/webhooks/", "o", None),
    ("POST", "clubs/{club}/webhooks/", "o", {"url": "https://bot.example/avinas"}),
    ("GET", "webhooks/{webhook}/", "o", None),
    ("PATCH", "webhooks/{webhook}/", "o", {"active": False}),
    ("DELETE", "webhooks/{webhook}/", "o", None),
    ("POST", "webhooks/{webhook}/test/", "o", None),
    ("GET", "webhooks/{webhook}/deliveries/", "o", None),
    ("POST", "deliveries/{delivery}/resend/", "o", None),
    ("GET", "clubs/{club}/viewing-links/", "o", None),
    ("POST", "clubs/{club}/viewing-links/", "o", {"name": "Wall screen"}),
    ("DELETE", "viewing-links/{viewing_link}/", "o", None),
    # Dashboards.
    ("GET", "clubs/{club}/dashboard/", "PLvso", None),
    ("GET", "clubs/{club}/calendar.ics", "PLvso", None),
    ("GET", "players/{player}/next/", "PLmtvso", None),
    ("GET", "players/{idle_player}/next/", "PLvso", None),
    # The referee.
    ("POST", "referee/", "*", RECORD_EXAMPLE),
    ("GET", "matches/{match}/hands/{recorded_hand}/record/", "PLmtvso", None),
    # Import, export, merge and erase.
    ("GET", "clubs/{club}/imports/", "o", None),
    (
        "POST",
        "clubs/{club}/imports/",
        "o",
        lambda client, url: client.post(url, {"file": upload(csv_file())}),
    ),
    ("GET", "imports/{import}/", "o", None),
    ("PATCH", "imports/{import}/", "o", {"season": None}),
    ("POST", "imports/{import}/run/", "o", {}),
    ("POST", "imports/{import}/undo/", "o", {}),
    ("GET", "clubs/{club}/export/", "o", None),
    ("GET", "clubs/{club}/standings/?format=csv", "PLvso", None),
    ("GET", "clubs/{club}/ratings/?format=csv", "PLvso", None),
    ("GET", "clubs/{club}/matches/?format=csv", "PLtvso", None),
    ("GET", "players/{player}/merge/?into={idle_player}", "o", None),
    ("POST", "players/{player}/merge/", "o", {"into": "{idle_player}"}),
    ("POST", "players/{player}/erase/", "o", None),
    ("GET", "players/{player}/export/", "o", None),
]
