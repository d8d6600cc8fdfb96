"""Writes what this release stores, for every later one to open: `python -m tests.releases.keep NAME`."""

import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import requests

from tests.releases.waiting import left_waiting, sheet_once_sent
from tests.services import Server, Site, wait_for

FOLDER = Path(__file__).parent
SECRET_KEY = "made-up-and-published-with-these-tests-so-never-use-it-for-a-real-club"
PUBLIC_URL = "http://club.example"
CAT = [{"kind": "auction", "declarer": "b", "won": False, "margin": "no_points"}] * 2
SEVENS = {"kind": "sevens", "declarer": "a2", "sevens": 2, "declarer_points": 74}


def site_in(folder, **variables):
    return Site(folder, AVINAS_SECRET_KEY=SECRET_KEY, AVINAS_PUBLIC_URL=PUBLIC_URL, **variables)


class Caller:
    def __init__(self, server, token):
        self.url, self.token = f"{server.url}/api/v1/", token

    def send(self, method, path, body=None, bearer=None):
        headers = {"Authorization": f"Bearer {bearer or self.token}"}
        return requests.request(method, self.url + path, json=body, headers=headers, timeout=60)

    def __call__(self, method, path, body=None, bearer=None):
        response = self.send(method, path, body, bearer)
        assert response.ok, (path, response.text)
        return response.json()

    def fresh(self, path):
        """A GET, which waits for the workers where they have a part in it."""
        return wait_for(lambda: not (answer := self("GET", path)).get("stale") and answer, what=path)


def fill(call):
    """A little of everything. Returns the requests that a phone might still repeat, and the paths to read."""
    retries = []

    def create(path, body, bearer=None):
        retries.append({"path": path, "body": {"id": str(uuid4()), **body}, "bearer": bearer})
        return call("POST", **retries[-1])

    call("PATCH", "clubs/club/", {"rules": {"stake_per_ram": "0.10"}, "name": "Made-up club"})
    names = ["Ona", "Jonas", "Aldona", "Petras", "Žibutė", "Česlovas", "=1+1", "Rūta", "Kazys", "Elena"]
    players = [create("clubs/club/players/", {"name": name})["id"] for name in names]
    pairs = [create("clubs/club/pairs/", {"players": players[n : n + 2]})["id"] for n in range(0, 10, 2)]
    table = create("clubs/club/tables/", {"name": "Prie lango"})
    season = create(
        "clubs/club/seasons/", {"name": "Winter", "starts_on": "2026-10-01", "ends_on": "2027-03-31"}
    )
    event = create("clubs/club/events/", {"name": "Friday", "format": "swiss", "season": season["id"]})
    for pair in pairs:
        create(f"events/{event['id']}/entrants/", {"pair": pair})
    played, forfeited = call("POST", f"events/{event['id']}/rounds/", {"number": 1})["matches"]
    for hand in [SEVENS, *CAT]:
        create(f"matches/{played['id']}/hands/", hand)
    call("PUT", f"matches/{forfeited['id']}/ruling/", {"kind": "forfeit", "side": "a", "note": "Late"})
    create(
        "clubs/club/adjustments/", {"season": season["id"], "pair": pairs[0], "points": 1, "reason": "Hosts"}
    )
    others = tournaments(call, create, players, pairs)
    paper = {"marks": {"a": 12, "b": 7}, "rams": {"a": 0, "b": 3}}
    alone = {"a": players[:1], "b": players[2:4]}
    create("clubs/club/matches/", {"sides": alone, "result": paper, "played_at": "2026-10-09T17:00:00Z"})
    schema = requests.get(f"{call.url}schema/?format=json", timeout=60).json()
    [record] = schema["paths"]["/api/v1/referee/"]["post"]["requestBody"]["content"]["application/json"][
        "examples"
    ].values()
    friendly = {"sides": {"a": players[:2], "b": players[2:4]}, "dealer": record["value"]["dealer"]}
    hands = f"matches/{create('clubs/club/matches/', friendly, table['key'])['id']}/hands/"
    last = create(hands, {"record": record["value"], "after": None}, table["key"])["hands"][0]["id"]
    removed = create(hands, {"kind": "passed", "after": last}, table["key"])["hands"][1]["id"]
    call("DELETE", f"{hands}{removed}/")
    for _ in range(2):
        create(hands, {**SEVENS, "after": last}, table["key"])
    matches = [f"matches/{match['id']}/" for match in call("GET", "clubs/club/matches/")["results"]]
    lists = [
        "",
        "players/",
        "pairs/",
        "tables/",
        "seasons/",
        "events/",
        "adjustments/",
        "standings/",
        "ratings/",
    ]
    paths = [
        f"clubs/club/{name}"
        for name in (*lists, "standings/?by=players", f"standings/?season={season['id']}")
    ]
    return schema, retries, [*paths, *others, *matches, *(f"{match}history/" for match in matches)]


def tournaments(call, create, players, pairs):
    """An open with a series in its play-off, a tie of teams, and a viewing link. Returns the paths to read."""
    settings = {
        "groups": 2,
        "playoff": {"size": 2, "best_of": 3},
        "sign_up": {"capacity": 1},
        "place": "The hall",
    }
    open = (
        f"events/{create('clubs/club/events/', {'name': 'Open', 'format': 'round_robin', **settings})['id']}/"
    )
    for names in (["Ieva", "Lina"], ["Tomas", "Rokas"]):
        call("POST", f"{open}sign-ups/", {"names": names})
    call("PUT", f"{open}attendance/", {"present": pairs[:4]})
    league = f"events/{create('clubs/club/events/', {'name': 'League', 'format': 'round_robin', 'boards': 2})['id']}/"
    for name, team in (
        ("Alksnė", {"pairs": pairs[:2], "reserves": players[8:]}),
        ("Beržai", {"pairs": pairs[2:4]}),
    ):
        create(f"{league}entrants/", {"team": create("clubs/club/teams/", {"name": name, **team})["id"]})
    for event, number in ((open, 1), (open, 2), (league, 1)):
        for match in call("POST", f"{event}rounds/", {"number": number})["matches"]:
            call("PUT", f"matches/{match['id']}/result/", {"winner": "a"})
    call("PATCH", league, {"closed": True})
    call("POST", "clubs/club/viewing-links/", {"name": "Wall screen"})
    read = [f"{open}{part}/" for part in ("bracket", "placings", "sign-ups")]
    return [*read, f"{league}rounds/", f"{league}placings/", "clubs/club/teams/", "clubs/club/viewing-links/"]


def main(name):
    kept = FOLDER / name
    kept.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        site = site_in(Path(folder))
        token = site.found_club()
        with Server(site) as server:
            call = Caller(server, token)
            schema, retries, paths = fill(call)
            seen = {"token": token, "retries": retries, "answers": {path: call.fresh(path) for path in paths}}
            card = f"/t/{call('GET', 'clubs/club/tables/')['results'][0]['key']}/"
            phone = {"card": card, "storage": left_waiting(server, card)}
        site.run("export_club", "--club", "club", "--output", str(kept / "club.json"))
        site.run("backup", str(kept / "backup.zip"))
        with closing(sqlite3.connect(Path(folder) / "avinas.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [f"{folder}/copy"])
        (kept / "avinas.sqlite3.gz").write_bytes(gzip.compress(Path(folder, "copy").read_bytes()))
        with Server(site) as server:
            phone["sheet"] = sheet_once_sent(server, Caller(server, token), **phone)
    for file, content in (("schema.json", schema), ("seen.json", seen), ("phone.json", phone)):
        (kept / file).write_text(
            json.dumps(content, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8"
        )


if __name__ == "__main__":
    main(sys.argv[1])
