"""An event to look at, made through the real operations, and ways to read its pages."""

import html
import re
from datetime import timedelta
from uuid import UUID

from django.test import Client

from games.callers import system
from games.operations.endings import set_result
from games.operations.tables import add_table
from leagues.models import Revision
from leagues.operations.drawing import draw_round
from leagues.operations.entrants import set_attendance
from leagues.operations.events import add_event
from leagues.operations.seasons import add_season
from leagues.publishing import due, publish
from leagues.topics import STANDINGS
from players.changes import SYSTEM
from players.operations.people import add_pair
from scoring.paper import PaperResult

ORGANISER = system("test")


def publish_standings():
    """The ratings are left waiting: they are slow, and none of these pages shows them."""
    Revision.objects.update(rests_until=None)
    for revision in list(due().filter(topic=STANDINGS)):
        publish(STANDINGS, revision.scope)


class Hall:
    """`size` pairs named "Pair 01" and on, or in a mixer as many players, at two tables."""

    def __init__(self, cast, size=4, format="swiss", **settings):
        self.cast, self.club = cast, cast.club
        club, today = cast.club, cast.club.tonight
        self.tables = [add_table(SYSTEM, club, f"Table {number}")[0] for number in (1, 2)]
        span = today - timedelta(days=30), today + timedelta(days=30)
        self.season = add_season(ORGANISER, club, "Winter", *span)[0]
        self.event = add_event(ORGANISER, club, "Friday", format, season=self.season.id, **settings)[0]
        count = size if format == "mixer" else 2 * size
        self.players = self.entrants = [
            *map(UUID, cast.add_players(*(f"Name {n + 1:02}" for n in range(count))))
        ]
        if format != "mixer":
            self.entrants = [
                add_pair(SYSTEM, club, self.players[2 * n : 2 * n + 2], f"Pair {n + 1:02}")[0].id
                for n in range(size)
            ]
        set_attendance(ORGANISER, self.event, self.entrants)
        self.rounds, self.matches = 0, []
        self.home = f"/c/{club.slug}/"
        self.page = f"{self.home}events/{self.event.id}/"
        publish_standings()

    def draw(self, starts_at=None):
        self.rounds += 1
        self.matches = draw_round(ORGANISER, self.event, self.rounds, starts_at, seed="1")[0].matches
        publish_standings()
        return self.matches

    def play(self, matches=None):
        """Side a wins each match, and leaves one more ram on its opponents than in the last."""
        for rams, match in enumerate(matches or self.draw(), 1):
            set_result(ORGANISER, match.id, PaperResult.from_dict(won_by_a(rams)))
        publish_standings()

    def hand(self, match, hand):
        return self.cast.scorer.post(f"matches/{match.id}/hands/", hand)

    def live_pages(self):
        paths = [
            "",
            "standings/",
            f"seasons/{self.season.id}/",
            "events/",
            "matches/",
            "matches/?show=fixtures",
        ]
        paths += ["projector/", f"embed/standings/?event={self.event.id}"]
        paths += [f"matches/{match.id}/" for match in self.matches[:1]]
        return [self.page, f"{self.page}projector/", *(self.home + path for path in paths)]

    def printouts(self):
        paths = ["standings/print/", f"seasons/{self.season.id}/print/", "print/sheet/"]
        paths += [f"matches/{match.id}/print/" for match in self.matches[:1]]
        of_round = [f"rounds/{self.rounds}/{kind}/" for kind in ("seating", "sheets") if self.rounds]
        return [*(self.home + path for path in paths), *(self.page + path for path in ["print/", *of_round])]

    def pages(self):
        return self.live_pages() + self.printouts()


def won_by_a(rams):
    return {"marks": {"a": 5, "b": 12}, "rams": {"a": 0, "b": rams}}


def source(path, client=None, status=200):
    response = (client or Client()).get(path)
    assert response.status_code == status, path
    return response.text


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def text(path, client=None):
    return words(source(path, client))


def part(path, id, client=None):
    """The words of one section of a page; empty if it is not there."""
    found = re.search(rf'<section[^>]* id="{id}[^>]*>(.*?)</section>', source(path, client), re.S)
    return words(found[1]) if found else ""


def rows(path):
    """As a wide screen shows them: the details that a phone folds away are left out."""
    page = re.sub(r"<details><summary aria.*?</details>", "", source(path), flags=re.S)
    return [words(row) for row in re.findall(r'<tr id="row-.*?</tr>', page, re.S)]
