"""An event with its entrants, run through the API."""

from games.callers import system
from games.operations.endings import set_result
from players.changes import SYSTEM
from players.operations.people import add_pair, add_player
from scoring.paper import PaperResult

WINTER = {"name": "Winter", "starts_on": "2026-10-01", "ends_on": "2027-03-31"}
# Those that make their own draws.
FORMATS = ["swiss", "round_robin", "knockout", "mixer"]
ORGANISER = system("test")


class Night:
    """`keys` are the ids of the pairs, or in a mixer the players, in the order of entry."""

    def __init__(self, cast, format="swiss", size=4, keys=(), **settings):
        self.cast, self.api, self.format = cast, cast.organiser, format
        self.id = self.api.post(f"{cast.path}events/", {"name": "Friday", "format": format, **settings})["id"]
        self.path = f"events/{self.id}/"
        self.keys = list(keys) or [self.newcomer(number) for number in range(size)]
        self.api.put(f"{self.path}attendance/", {"present": self.keys})
        self.rounds = []

    def newcomer(self, number):
        club = self.cast.club
        if self.format == "mixer":
            return str(add_player(SYSTEM, club, f"Player {number:03}")[0].id)
        partners = [add_player(SYSTEM, club, f"Player {number:03}{seat}")[0].id for seat in "ab"]
        return str(add_pair(SYSTEM, club, partners, f"Pair {number:03}")[0].id)

    def arrive(self):
        self.keys.append(self.newcomer(len(self.keys)))
        kind = "player" if self.format == "mixer" else "pair"
        return self.api.post(f"{self.path}entrants/", {kind: self.keys[-1]})

    def entrant(self, index):
        entrants = self.api.get(f"{self.path}entrants/")["results"]
        return next(
            each for each in entrants if self.keys[index] in (each["pair"], each["player"], each["team"])
        )

    def leave(self, index):
        self.api.patch(f"entrants/{self.entrant(index)['id']}/", {"active": False})

    def draw(self, **fields):
        self.rounds.append(self.api.post(f"{self.path}rounds/", {"number": len(self.rounds) + 1, **fields}))
        return self.rounds[-1]

    def refusal(self):
        """The status and code with which the next draw is refused."""
        return self.api.refused("POST", f"{self.path}rounds/", {"number": len(self.rounds) + 1})[:2]

    def numbers(self, match):
        """The two pairs of a match, by their places in the order of entry."""
        return tuple(self.keys.index(match["pairs"][side]) for side in "ab")

    def play(self, matches=None):
        """Finishes these matches, or the last round's. The pair entered first wins; in a mixer, side a."""
        for match in self.rounds[-1]["matches"] if matches is None else matches:
            a, b = (0, 1) if self.format == "mixer" else self.numbers(match)
            set_result(ORGANISER, match["id"], PaperResult.from_dict({"winner": "a" if a < b else "b"}))

    def rule(self, match, kind, **fields):
        return self.api.put(f"matches/{match['id']}/ruling/", {"kind": kind, **fields})

    def reread(self, number=None):
        return self.api.get(f"rounds/{self.rounds[number - 1 if number else -1]['id']}/")

    def table(self, by="pairs"):
        return {row["id"]: row for row in self.cast.standings(by, event=self.id)}


class League(Night):
    """`keys` are the ids of teams, each with a pair for every board and one reserve."""

    def __init__(self, cast, format="round_robin", size=4, boards=3, **settings):
        self.boards = boards
        super().__init__(cast, format, size, boards=boards, **settings)

    def newcomer(self, number):
        pairs = [Night.newcomer(self, 100 + 10 * number + board) for board in range(self.boards)]
        team = {
            "name": f"Team {number}",
            "pairs": pairs,
            "reserves": self.cast.add_players(f"Reserve {number}"),
        }
        return self.api.post(f"{self.cast.path}teams/", team)["id"]

    def decide(self, tie, winners):
        """`winners` has a side for each board, such as "aab"."""
        for match, winner in zip(tie["matches"], winners, strict=False):
            self.api.put(f"matches/{match}/result/", {"winner": winner})

    def play(self, ties=None):
        """The team entered first wins every board."""
        for tie in self.rounds[-1]["ties"] if ties is None else ties:
            self.decide(tie, min("ab", key=lambda side: self.keys.index(tie["teams"][side])) * self.boards)
