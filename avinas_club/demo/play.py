"""Computer players sitting down to drawn matches, at times in the past."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from random import Random
from uuid import UUID

from games.cards import kept
from games.facts import facts_of
from games.models import EnteredHand, HistoryEntry, Match
from games.totals import replay, settle
from scoring.cards import ComputerPlayer, Record, play_match
from scoring.hands import Hand

PER_HAND = timedelta(minutes=2)
Played = list[tuple[Hand, Record]]


class Hall:
    """Each player keeps one skill, so that standings and ratings have something to find."""

    def __init__(self, chance: Random, skill: Mapping[UUID, ComputerPlayer]) -> None:
        self.chance = chance
        self.skill = skill

    def deal(self, match: Match) -> Played:
        seated = {seat: getattr(match, f"{seat}_id") for seat in match.seating.seats}
        players = {seat: self.skill[id] for seat, id in seated.items() if id}
        return play_match(self.chance, match.seating, match.first_dealer, match.house_rules, players)

    def deal_until(self, match: Match, reason: str) -> Played:
        """The first deal that ends for this reason."""
        while True:
            played = self.deal(match)
            outcome = replay(match, (hand for hand, _ in played)).outcome
            if outcome and outcome.reason == reason:
                return played


def write_down(match: Match, played: Played, last_at: datetime, *, cards: bool = False) -> None:
    """Stores what entering the hands one by one would have, in a few statements. The caller announces it."""
    began_at = last_at - PER_HAND * len(played)
    actor = f"table:{match.table.name}" if match.table else "match:link"
    hands, history = [], []
    for number, (hand, record) in enumerate(played, 1):
        at = began_at + PER_HAND * number
        row = EnteredHand(match=match, position=number, facts=facts_of(hand), entered_at=at)
        row.record = kept(record) if cards else None
        after = {"id": str(row.id), "number": number, **hand.as_dict()}
        match.version += 1
        hands.append(row)
        history.append(
            HistoryEntry(
                match=match, version=match.version, action="hand_entered", actor=actor, at=at, after=after
            )
        )
    match.history.update(at=match.played_at)
    EnteredHand.objects.bulk_create(hands)
    HistoryEntry.objects.bulk_create(history)
    match.created_at, match.began_at, match.changed_at = match.played_at, began_at, last_at
    settle(match, (hand for hand, _ in played))
    match.save()
