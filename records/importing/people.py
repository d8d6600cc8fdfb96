"""Which of a club's players the names in a file stand for."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from players.lookalikes import Lookalikes
from players.models import Club
from records.importing.reports import Report
from records.models import Claim
from records.reading.cells import UNLIKE_A_NAME, name_key
from records.reading.problems import Problem
from records.reading.rows import Name
from scoring.errors import gettext_noop

NEW = "new"
DUMMY = ("jonelis", "dummy")
MOST_SEARCHED_FOR_SLIPS = 20_000


class People(NamedTuple):
    """By the keys of the file's names. One that is still in question has no id."""

    ids: dict[str, UUID]
    new: dict[UUID, str]


class Roster:
    def __init__(self, club: Club) -> None:
        players = list(club.players.order_by("created_at", "id").values_list("id", "name", "merged_into"))
        self.current = {str(id): into or id for id, _, into in players}
        self.names = {id: name for id, name, into in players if not into}
        self.by_name: dict[str, list[UUID]] = defaultdict(list)
        for id, name in self.names.items():
            self.by_name[name_key(name)].append(id)
        # A spelling that was merged away still means its player, so the same file again adds nothing.
        taken = set(self.by_name)
        for _, name, into in players:
            if into and (key := name_key(name)) not in taken and into not in self.by_name[key]:
                self.by_name[key].append(into)
        # So does one that an earlier file used for someone who has been renamed since.
        claims = Claim.objects.filter(job__in=club.imports.standing()).exclude(spelling="")
        self.renamed: dict[str, UUID] = {}
        for key, was in dict(claims.order_by("job__created_at").values_list("spelling", "subject")).items():
            if (now := self.current.get(str(was))) and now not in self.by_name[key]:
                self.by_name[key].append(now)
                self.renamed[key] = now


def find_people(club: Club, names: Mapping[str, Name], answers: Mapping[str, str], report: Report) -> People:
    """`answers` gives a player's id, or "new", for a name. Questions and warnings go to the report."""
    roster, people = Roster(club), People({}, {})
    chosen = {name_key(name): choice for name, choice in answers.items()}
    lookalikes = Lookalikes(roster.names, slips=len(roster.names) + len(names) <= MOST_SEARCHED_FOR_SLIPS)
    in_file = Counter(name_key(name.text) for name in names.values())
    for key, name in names.items():
        plain = name_key(name.text)
        choice = name.id if name.id in roster.current else chosen.get(plain)
        candidates = [] if choice == NEW else roster.by_name.get(plain, [])
        if choice in roster.current:
            people.ids[key] = roster.current[choice]
        elif candidates and (report.kind == "players" or len(candidates) == in_file[plain] == 1):
            people.ids[key] = candidates[0]
            if roster.renamed.get(plain) == candidates[0]:
                message = gettext_noop("“%(name)s” is taken for the player who is now called “%(other)s”.")
                other = roster.names[candidates[0]]
                report.warnings.add(_problem("renamed_player", message, name, other=other))
        elif candidates:
            message = gettext_noop("More than one player is called %(name)s. Say which one the file means.")
            about = {"name": name.text, "choices": [str(id) for id in candidates]}
            report.errors.add(_problem("ambiguous_name", message, name, about))
        else:
            people.ids[key] = id = uuid4()
            people.new[id] = name.text
            similar = lookalikes.add(id, name.text)
            other = roster.names.get(similar) or people.new[similar]
            if name_key(other) != plain:
                report.warnings.add(_offer_to_merge(name, id, similar, other))
            elif plain in DUMMY:
                message = gettext_noop("“%(name)s” becomes a player. For the dummy, leave the cell empty.")
                report.warnings.add(_problem("dummy_as_player", message, name))
            elif name.may_be_two or UNLIKE_A_NAME.search(name.text):
                message = gettext_noop(
                    "“%(name)s” becomes a player, though it does not look like one person’s name."
                )
                report.warnings.add(_problem("doubtful_name", message, name))
    report.new_players, report.names = len(people.new), list(people.new.values())
    return people


def _problem(
    code: str, message: str, name: Name, about: dict[str, Any] | None = None, **more: str
) -> Problem:
    return Problem(code, message, {"name": name.text, **more}, name.row, name.column, about or {})


def _offer_to_merge(name: Name, id: UUID, similar: UUID, other: str) -> Problem:
    message = gettext_noop(
        "“%(name)s” becomes a new player, though the name is very like “%(other)s”. "
        "If they are one person, merge them."
    )
    about = {"name": name.text, "player": str(id), "similar": str(similar), "similar_name": other}
    return _problem("similar_name", message, name, about, other=other)
