"""A match's history in plain words."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.utils import formats, timezone
from django.utils.translation import gettext

from avinas_club.pages.sheet.words import MatchData, one_stop, say, seat_name, side_name
from games.explanations import explain_hand
from games.models import HistoryEntry, Match
from scoring.errors import RuleError
from scoring.hands import HAND_FIELDS, Hand
from scoring.penalties import value_of
from scoring.seats import SIDES, Seating

Facts = Mapping[str, Any]


class Entry(NamedTuple):
    at: datetime
    actor: str
    text: str
    note: str


def history_of(match: Match) -> list[Entry]:
    """Newest first. Each line names those who sat at the table when it happened."""
    teller, lines = _Teller(match), []
    for change in match.history.order_by("-version"):
        try:
            text, note = teller.tell(change), (change.after or {}).get("note", "")
            teller.step_back(change)
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
            # A club's file brings its history as it is, perhaps edited by hand or by another release.
            text, note = gettext("It was changed."), ""
        lines.append(Entry(change.at, _actor(change.actor), one_stop(text), note))
    return lines


def _actor(actor: str) -> str:
    kind, _, name = actor.partition(":")
    return {
        "user": name,
        "table": gettext("The phone at %(table)s") % {"table": name},
        "match": gettext("Someone with the scoring link"),
        "token": gettext("The app “%(name)s”") % {"name": name},
    }.get(kind, "Avinas Club")


def opponents_in(match: MatchData) -> str:
    return gettext("%(a)s against %(b)s") % {side: side_name(match, side) for side in SIDES}


def ruling_text(match: MatchData, ruling: Facts) -> str:
    names = {"names": side_name(match, ruling["side"]) if ruling.get("side") else ""}
    return {
        "forfeit": gettext("Forfeited by %(names)s"),
        "double_forfeit": gettext("Forfeited by both sides"),
        "award": gettext("Awarded to %(names)s"),
        "void": gettext("Void: it counts nowhere"),
        "time": gettext("Time is called"),
    }[ruling["kind"]] % names


class _Teller:
    def __init__(self, match: Match) -> None:
        self.rules = match.house_rules
        self.sides: Facts = {side: [str(id) for id in ids] for side, ids in match.sides.items()}
        club = match.club
        self.names = {
            str(id): name
            for rows in (club.players, club.tables, club.seasons)
            for id, name in rows.values_list("id", "name")
        }

    def step_back(self, change: HistoryEntry) -> None:
        sides = (change.before or {}).get("sides", self.sides)
        self.sides = {side: list(sides[side]) for side in SIDES}

    def tell(self, change: HistoryEntry) -> str:
        before, after = change.before or {}, change.after or {}
        match change.action:
            case "created":
                return " ".join(self._beginning(after))
            case "hand_entered" | "hand_inserted" | "hand_corrected" | "hand_removed":
                return self._hand_change(change.action, before, after)
            case "result_set":
                return self._paper(after)
            case "ruling_set":
                return ruling_text(self._seated(), after) + "."
            case "ruling_removed":
                ruling = ruling_text(self._seated(), before)
                return gettext("Taken back: %(ruling)s.") % {"ruling": ruling}
            case "confirmed":
                return self._confirmation(before, after)
            case "disputed":
                return gettext("Disputed by %(names)s.") % {"names": side_name(self._seated(), after["side"])}
            case "locked" if after.get("cause") == "next_round":
                return gettext("The match was locked when the next round was drawn.")
        plain = {
            "result_removed": gettext("The paper sheet was taken away."),
            "time_called": gettext("Time was called."),
            "ended": gettext("The match was ended as it stood."),
            "resumed": gettext("Play was resumed."),
            "locked": gettext("The match was locked."),
            "unlocked": gettext("The match was unlocked."),
            "key_replaced": gettext("The scoring link was replaced."),
        }
        return plain.get(change.action) or " ".join(self._mends(before, after)) or gettext("It was changed.")

    def _seated(self, sides: Facts | None = None) -> MatchData:
        return {"names": {side: [self._name(id) for id in (sides or self.sides)[side]] for side in SIDES}}

    def _name(self, id: str | None) -> str:
        return self.names.get(id or "", "—")

    def _beginning(self, after: Facts) -> Iterator[str]:
        yield gettext("The match was set up: %(opponents)s.") % {"opponents": opponents_in(self._seated())}
        if after.get("result"):
            yield self._paper(after["result"])

    def _hand_change(self, action: str, before: Facts, after: Facts) -> str:
        return {
            "hand_entered": gettext("Hand %(number)s. %(now)s"),
            "hand_inserted": gettext("A forgotten hand was put in as hand %(number)s. %(now)s"),
            "hand_corrected": gettext("Hand %(number)s was corrected. It was: %(was)s It is now: %(now)s"),
            "hand_removed": gettext("Hand %(number)s was removed. It was: %(was)s"),
        }[action] % {
            "number": (after or before)["number"],
            "was": before and self._hand(before),
            "now": after and self._hand(after),
        }

    def _hand(self, facts: Facts) -> str:
        hand = Hand(**{name: facts[name] for name in HAND_FIELDS if name in facts})
        declared = (
            [say("declared_by", names=seat_name(self._seated(), hand.declarer))] if hand.declarer else []
        )
        try:
            valuation = value_of(hand, Seating(*(len(self.sides[side]) for side in SIDES)), self.rules)
        except RuleError:
            return " ".join(declared)
        return " ".join([*declared, explain_hand(valuation)])

    def _paper(self, result: Facts) -> str:
        seated = self._seated()
        if "marks" not in result:
            totals = say("won", names=side_name(seated, result["winner"]))
        else:
            totals = "; ".join(
                f"{side_name(seated, side)} – {say('marks', n=result['marks'][side])}, "
                + say("rams", n=result["rams"][side])
                for side in SIDES
            )
        return gettext("From a paper sheet: %(totals)s") % {"totals": totals.rstrip("!") + "."}

    def _confirmation(self, before: Facts, after: Facts) -> str:
        sides = [side for side in SIDES if after[side] and not before[side]]
        if len(sides) == 1 and not all(after.values()):
            return gettext("Confirmed by %(names)s.") % {"names": side_name(self._seated(), sides[0])}
        return gettext("The result was confirmed.")

    def _mends(self, before: Facts, after: Facts) -> Iterator[str]:
        if "sides" in after and "sides" in before:
            yield self._reseating(before["sides"], after["sides"])
        if "dealer" in after:
            yield gettext("First dealer: %(name)s.") % {"name": seat_name(self._seated(), after["dealer"])}
        if after.get("awaits_table"):
            yield gettext("Waits for a table") + "."
        elif after.keys() & {"table", "awaits_table"}:
            yield gettext("Table: %(name)s.") % {"name": self._name(after.get("table"))}
        if "season" in after:
            yield gettext("Season: %(name)s.") % {"name": self._name(after["season"])}
        if "played_at" in after:
            moment = timezone.localtime(datetime.fromisoformat(after["played_at"]))
            yield gettext("Date and time: %(when)s.") % {
                "when": formats.date_format(moment, "DATETIME_FORMAT")
            }

    def _reseating(self, old: Facts, new: Facts) -> str:
        was, now = {*old["a"], *old["b"]}, {*new["a"], *new["b"]}
        if len(was - now) == len(now - was) == 1:
            names = {"out": self._name((was - now).pop()), "in": self._name((now - was).pop())}
            return gettext("%(in)s took the place of %(out)s.") % names
        return gettext("The seats were changed: now %(opponents)s.") % {
            "opponents": opponents_in(self._seated(new))
        }
