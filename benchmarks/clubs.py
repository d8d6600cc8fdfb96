"""Made-up clubs of any size, written straight into the database."""

import random
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from games.facts import facts_of
from games.models import EnteredHand, Event, Match, Round
from games.operations.seats import seat
from games.totals import settle
from leagues.models import Entrant
from leagues.publishing import due, publish
from players.changes import SYSTEM, Subject, Type, record
from players.models import Club, Pair, Player
from players.operations.clubs import create_club
from scoring.hands import Hand
from scoring.penalties import possible_hands
from scoring.rules import STANDARD_RULES
from scoring.sheet import score

# Mostly what tables really report: one or two sevens without a knock, and auctions.
USUAL_HANDS = [hand for hand in possible_hands() if (hand.sevens or 1) <= 2 and hand.knock in (None, "none")]
SEVENS_HANDS = [hand for hand in USUAL_HANDS if hand.kind == "sevens"]


def club_of(slug: str, pairs: int, matches: int, *, with_hands: bool = False) -> tuple[Club, list[Pair]]:
    """A public club of fixed pairs with finished matches, twenty to a day."""
    chance = random.Random(slug)
    club = create_club(slug, slug, public=True)
    players = [Player(club=club) for _ in range(2 * pairs)]
    for number, player in enumerate(players):
        player.set_name(f"Žaidėjas {number}", club.language)
    ids = sorted(player.id for player in Player.objects.bulk_create(players))
    made = Pair.objects.bulk_create(
        Pair(club=club, first_id=first, second_id=second)
        for first, second in zip(ids[::2], ids[1::2], strict=True)
    )
    sheets = [whole_match(chance) for _ in range(min(matches, 100))]
    for start in range(0, matches, 2000):
        played = [(matches - n, chance.choice(sheets)) for n in range(start, min(matches, start + 2000))]
        rows = [(match_of(club, chance.sample(made, 2), hands, age // 20), hands) for age, hands in played]
        store(rows if with_hands else [(match, []) for match, _ in rows])
    record(SYSTEM, Type.RECORDS_CHANGED, Subject(club.id))
    return club, made


def first_round(club: Club, pairs: Sequence[Pair], id: UUID) -> Round:
    """Of a new Swiss event that all the pairs have entered. It has no matches yet."""
    event = Event.objects.create(
        id=id, club=club, name="Championship", format="swiss", starts_on=timezone.localdate()
    )
    Entrant.objects.bulk_create(Entrant(event=event, pair=pair) for pair in pairs)
    record(SYSTEM, Type.RECORDS_CHANGED, Subject(club.id))
    return Round.objects.create(event=event, number=1)


def whole_match(chance: random.Random) -> list[Hand]:
    return [line.hand for line in score(chance.choices(USUAL_HANDS, k=200)).lines if line.counted]


def match_of(club: Club, pairs: Sequence[Pair], hands: Sequence[Hand], days_ago: int = 0) -> Match:
    a, b = pairs
    match = Match(club=club, pair_a=a, pair_b=b, rules=STANDARD_RULES.as_dict())
    match.played_at = match.changed_at = timezone.now() - timedelta(days=days_ago)
    seat(match, {"a": [a.first_id, a.second_id], "b": [b.first_id, b.second_id]})
    settle(match, hands)
    return match


def store(rows: Sequence[tuple[Match, Sequence[Hand]]]) -> dict[UUID, UUID]:
    """Returns the id of each match's last hand."""
    Match.objects.bulk_create(match for match, _ in rows)
    entered = EnteredHand.objects.bulk_create(
        (
            EnteredHand(match=match, position=position, facts=facts_of(hand))
            for match, hands in rows
            for position, hand in enumerate(hands, 1)
        ),
        batch_size=5000,
    )
    return {hand.match_id: hand.id for hand in entered}


def publish_everything() -> None:
    for revision in list(due()):
        publish(revision.topic, revision.scope)
