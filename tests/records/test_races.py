"""Work on a whole club against every other write that names its people, in both orders, on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import product

import pytest
from django.db import connection

from games.verification import verify_matches
from players.changes import recorded
from records.people.merging import verify_merges
from tests.cast import Api, Cast, sevens
from tests.leagues.nights import Night
from tests.records.clubs import download, imported, season_of, send, worked
from tests.services import wait_for

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]
FILE = "date,a1,a2,b1,b2,winner\n2026-03-14,Ona,Jonas,Ieva,Lina,a\n2026-03-15,Onutė,Jonas,Ieva,Lina,b"


class Scene:
    """Onutė came in by an import, and is Ona misspelt. Each method is one write, and returns its status."""

    def __init__(self, slug, write):
        self.cast = cast = Cast(slug)
        self.job, self.season = imported(cast, FILE.encode())["id"], season_of(cast).id
        self.ids = {name: str(id) for name, id in cast.club.players.values_list("name", "id")}
        self.twin, self.other = self.ids["Onutė"], self.ids["Ieva"]
        self.match, self.opponents = cast.club.matches.values_list("id", "pair_b").get(a1=self.twin)
        self.sides = {"a": [self.twin], "b": [self.other]}
        if write in ("attendance", "entry", "draw"):
            self.night = Night(
                cast, "mixer", keys=[it for it in self.ids.values() if it != self.twin or write == "draw"]
            )
        if write == "hand":
            self.match = cast.organiser.post(f"{cast.path}matches/", {"sides": self.sides})["id"]

    def ask(self, method, path, body):
        return Api(self.cast.organiser.bearer).request(method, path, body).status_code

    def merge(self):
        return self.ask("POST", f"players/{self.twin}/merge/", {"into": self.ids["Ona"]})

    def erase(self):
        return self.ask("POST", f"players/{self.twin}/erase/", {})

    def undo(self):
        return self.ask("POST", f"imports/{self.job}/undo/", {})

    def replace(self):
        answer = send(self.cast, FILE.replace("Onutė", "Ona").encode(), replaces=self.job)
        if answer.status_code != 202:
            return answer.status_code
        errors = [error["code"] for error in worked(self.cast, answer.json())["errors"]]
        return {(): 200, ("import_changed",): 409}[tuple(errors)]

    def attendance(self):
        return self.ask("PUT", f"{self.night.path}attendance/", {"present": list(self.ids.values())})

    def entry(self):
        return self.ask("POST", f"{self.night.path}entrants/", {"player": self.twin})

    def draw(self):
        return self.ask("POST", f"{self.night.path}rounds/", {"number": 1})

    def new_match(self):
        return self.ask("POST", f"{self.cast.path}matches/", {"sides": self.sides})

    def pair(self):
        return self.ask("POST", f"{self.cast.path}pairs/", {"players": [self.twin, self.other]})

    def team(self):
        return self.ask(
            "POST",
            f"{self.cast.path}teams/",
            {"name": "Village", "pairs": [self.opponents], "reserves": [self.twin]},
        )

    def adjustment(self):
        body = {"season": self.season, "player": self.twin, "points": 1, "reason": "Tea"}
        return self.ask("POST", f"{self.cast.path}adjustments/", body)

    def rename(self):
        return self.ask("PATCH", f"players/{self.twin}/", {"name": "Onutė K."})

    def correction(self):
        return self.ask("PUT", f"matches/{self.match}/result/", {"winner": "a"})

    def hand(self):
        return self.ask("POST", f"matches/{self.match}/hands/", sevens())


def overlapping(first, second):
    """`second` begins when `first` has written all but its commit, and goes as far as the locks let it."""
    started = []

    def alone():
        with closing(connection):
            return second()

    def someone_waits():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()

    def just_before_the_commit(**_):
        recorded.disconnect(just_before_the_commit)
        started.append(pool.submit(alone))
        wait_for(lambda: started[0].done() or someone_waits())

    with ThreadPoolExecutor(1) as pool:
        recorded.connect(just_before_the_commit)
        status = first()
        assert started, status
    return status, started[0].result()


WHOLE_CLUB = ("merge", "erase", "undo", "replace")
OTHERS = (
    "attendance",
    "entry",
    "draw",
    "new_match",
    "pair",
    "team",
    "adjustment",
    "rename",
    "correction",
    "hand",
)


@pytest.mark.parametrize("work", WHOLE_CLUB)
def test_it_excludes_every_other_write_that_names_the_clubs_people(work):
    empty = Cast("empty")
    for number, (write, step) in enumerate(
        product((*OTHERS, *WHOLE_CLUB[: WHOLE_CLUB.index(work)]), (1, -1))
    ):
        scene, order = Scene(f"club-{number}", write), (work, write)[::step]
        first, second = overlapping(*(getattr(scene, name) for name in order))
        assert (first < 300, second < 500) == (True, True), order
        if write == "correction" and work in ("undo", "replace"):
            assert second == (404 if step == 1 else 409), order
        elif {work, write} == {"merge", "new_match"}:
            assert scene.cast.club.matches.filter(a1=scene.ids["Ona"]).count() == 3, order
        if {"erase", "rename"} == {work, write}:
            assert not scene.cast.club.players.filter(name__startswith="Onutė").exists(), order
        assert list(verify_merges()) == [], order
        if work == "merge":
            export = download(scene.cast.organiser, f"{scene.cast.path}export/")
            assert imported(empty, export, dry_run="true")["errors"] == [], order
    assert list(verify_matches()) == []
