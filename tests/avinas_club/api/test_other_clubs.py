"""An id from another club is refused in every body and filter. The schema says where ids can go."""

import pytest

from tests.avinas_club.api.openapi import current_schema, inputs, operations, outline
from tests.avinas_club.api.route_table import World, filled
from tests.leagues.nights import WINTER
from tests.records.files import csv_file, upload

ADJUSTMENT = {"points": 1, "reason": "Host"}
EVENT = {"name": "Friday", "format": "knockout"}
SIDES = {"a": ["{player}"], "b": ["{partner}"]}
SEATED = {"a": ["{player}", "{partner}"], "b": ["{rival}", "{other_rival}"]}

# "<name>" is the thing under test: the club's own in one call, and a stranger's in the other.
PLACES = [
    *(
        ("GET", f"clubs/{{club}}/matches/?{n}=<{n}>", f"?{n}", None)
        for n in ("player", "pair", "table", "season", "event")
    ),
    *(("GET", f"clubs/{{club}}/standings/?{n}=<{n}>", f"?{n}", None) for n in ("season", "event")),
    *(("GET", f"clubs/{{club}}/adjustments/?{n}=<{n}>", f"?{n}", None) for n in ("season", "event")),
    *(("GET", f"clubs/{{club}}/changes/?{n}=<{n}>", f"?{n}", None) for n in ("match", "event")),
    ("GET", "clubs/{club}/changes/?about=<table>", "?about", None),
    ("GET", "clubs/{club}/events/?season=<season>", "?season", None),
    ("GET", "clubs/{club}/forecast/?a=<player>&b={partner}", "?a", None),
    ("GET", "clubs/{club}/forecast/?a={partner}&b=<player>", "?b", None),
    ("GET", "players/{player}/merge/?into=<idle_player>", "?into", None),
    ("POST", "players/{player}/merge/", "into", {"into": "<idle_player>"}),
    ("POST", "clubs/{club}/adjustments/", "season", {**ADJUSTMENT, "season": "<season>", "pair": "{pair}"}),
    ("POST", "clubs/{club}/adjustments/", "event", {**ADJUSTMENT, "event": "<event>", "pair": "{pair}"}),
    ("POST", "clubs/{club}/adjustments/", "pair", {**ADJUSTMENT, "season": "{season}", "pair": "<pair>"}),
    (
        "POST",
        "clubs/{club}/adjustments/",
        "player",
        {**ADJUSTMENT, "season": "{season}", "player": "<player>"},
    ),
    *(("POST", "clubs/{club}/events/", n, {**EVENT, n: "<season>"}) for n in ("season", "seeded_from")),
    *(("PATCH", "events/{knockout}/", n, {n: "<season>"}) for n in ("season", "seeded_from")),
    ("PUT", "events/{event}/attendance/", "present.*", {"present": ["<pair>"]}),
    ("POST", "events/{event}/entrants/", "pair", {"pair": "<pair>"}),
    ("POST", "events/{mixer}/entrants/", "player", {"player": "<player>"}),
    ("POST", "rounds/{round}/swap-entrants/", "entrants.*", {"entrants": ["{entrant}", "<other_entrant>"]}),
    ("POST", "rounds/{round}/swap-tables/", "matches.*", {"matches": ["{fixture}", "<other_fixture>"]}),
    ("POST", "clubs/{club}/imports/", "replaces", {"replaces": "<results_import>"}),
    ("POST", "imports/{preview}/run/", "replaces", {"replaces": "<results_import>"}),
    ("POST", "imports/{preview}/run/", "season", {"season": "<season>"}),
    ("PATCH", "imports/{results_import}/", "season", {"season": "<season>"}),
    *(
        ("GET", f"clubs/{{club}}/calendar.ics?{name}=<{thing}>", f"?{name}", None)
        for name, thing in (("player", "player"), ("pair", "pair"), ("team", "idle_team"))
    ),
    ("POST", "clubs/{club}/imports/", "season", {"season": "<season>"}),
    ("POST", "clubs/{club}/pairs/", "players.*", {"players": ["{partner}", "<player>"]}),
    *(
        (method, route, field, {"sides": SIDES, **body})
        for method, route in (("POST", "clubs/{club}/matches/"), ("PATCH", "matches/{match}/"))
        for field, body in {
            "sides.a.*": {"sides": {**SIDES, "a": ["<player>"]}},
            "sides.b.*": {"sides": {**SIDES, "b": ["<partner>"]}},
            "table": {"table": "<table>"},
            "season": {"season": "<season>"},
        }.items()
    ),
    (
        "POST",
        "clubs/{club}/matches/",
        "after",
        {"sides": SIDES, "table": "{table}", "after": "<ended_match>"},
    ),
    ("POST", "matches/{match}/hands/", "after", {"kind": "passed", "after": "<hand>"}),
    ("POST", "matches/{match}/hands/", "before", {"kind": "passed", "before": "<hand>"}),
    *(
        (
            "POST",
            "matches/{match}/hands/",
            field,
            {"kind": "passed", "after": "{hand}", "sides": SEATED | sides},
        )
        for field, sides in {
            "sides.a.*": {"a": ["<player>", "{partner}"]},
            "sides.b.*": {"b": ["<rival>", "{other_rival}"]},
        }.items()
    ),
    *(
        ("POST", "matches/{match}/reconcile/", field, {"after": None, "hands": [], **body})
        for field, body in {
            "after": {"after": "<hand>"},
            "remove.*": {"remove": ["<hand>"]},
            # Any id that no hand has yet will do for one that is sent.
            "separate.*": {"hands": [{"kind": "passed", "id": "{pair}"}], "separate": ["<pair>"]},
        }.items()
    ),
    ("POST", "matches/{match}/substitute/", "leaves", {"leaves": "<player>", "enters": "{idle_player}"}),
    ("POST", "matches/{match}/substitute/", "enters", {"leaves": "{player}", "enters": "<idle_player>"}),
    ("POST", "clubs/{club}/events/", "copy_of", {"copy_of": "<knockout>"}),
    ("POST", "clubs/{club}/seasons/", "copy_of", {**WINTER, "copy_of": "<season>"}),
    ("POST", "events/{league}/entrants/", "team", {"team": "<idle_team>"}),
    ("POST", "sign-ups/{sign_up}/check-in/", "players.*", {"players": ["<player>"]}),
    ("PUT", "ties/{tie}/lineup/", "boards.*.*", {"side": "a", "boards": [["<idle_player>"]]}),
    (
        "POST",
        "events/{own_draw}/rounds/",
        "pairings.*.*",
        {"number": 1, "pairings": [["{drawn_by_hand}", "<other_drawn_by_hand>"]]},
    ),
    *(
        (method, route, field, {"name": "Village", "pairs": ["{pair}"], **body})
        for method, route in (("POST", "clubs/{club}/teams/"), ("PATCH", "teams/{idle_team}/"))
        for field, body in {
            "pairs.*": {"pairs": ["<pair>"]},
            "reserves.*": {"reserves": ["<player>"]},
        }.items()
    ),
    ("PUT", "matches/{match}/end/", "after", {"after": "<hand>"}),
]


def test_every_place_that_takes_an_id_is_tried():
    schema = current_schema()
    takes_an_id = {
        (*operation, name)
        for operation, described in operations(schema).items()
        for name, field, _ in inputs(schema, described)
        # What a client creates under its own `id` is tried with the retries.
        if field.get("format") == "uuid" and name.split(".")[-1] != "id"
    }
    assert takes_an_id - {(method, outline(route), field) for method, route, field, _ in PLACES} == {
        ("POST", "players/_/erase/", "mentions.*")
    }


@pytest.mark.parametrize(
    ("method", "route", "field", "body"), PLACES, ids=[" ".join(place[:3]) for place in PLACES]
)
def test_the_clubs_own_id_is_taken_and_a_strangers_refused(db, method, route, field, body):
    world, statuses = World(), []
    request = filled([route, body], world)
    for path, sent in [filled(request, owner, "<>") for owner in (World("other"), world)]:
        if path.endswith("imports/"):
            response = world.organiser.client.post(f"/api/v1/{path}", {**sent, "file": upload(csv_file())})
        else:
            response = world.organiser.request(method, path, sent)
        statuses.append(response.status_code)
    assert statuses[0] in (400, 409)
    assert statuses[1] in (200, 201, 202)


def test_a_strangers_mention_is_passed_over_like_one_that_is_blanked_already(db):
    world, other = World(), World("other")
    world.organiser.post(
        f"players/{world['erased']}/erase/", {"mentions": [world["mention"], other["mention"]]}, 200
    )
    kept = [each.club.tables.filter(name="Vakaro stalas").exists() for each in (world, other)]
    assert kept == [False, True]
