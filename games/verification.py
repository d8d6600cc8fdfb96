"""Checking every match's stored totals against a fresh replay."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Invalid
from games.cards import bears_out, replayed
from games.facts import hand_of
from games.models import EnteredHand, Match
from games.totals import replay, totals_of
from scoring.errors import RuleError


def verify_matches() -> Iterator[str]:
    """Names each difference. Safe while tables are playing."""
    ids = iter(Match.objects.order_by("id").values_list("id", flat=True))
    while batch := list(islice(ids, 500)):
        matches = list(Match.objects.filter(pk__in=batch))
        hands = EnteredHand.objects.filter(match__in=batch, removed=False).exclude(position=None)
        facts: dict[UUID, list[str]] = defaultdict(list)
        for match_id, text in hands.order_by("position").values_list("match_id", "facts"):
            facts[match_id].append(text)
        for match in matches:
            differences = _differences(match, facts[match.id])
            # A hand entered between the two reads is no fault.
            if differences and Match.objects.filter(pk=match.pk, version=match.version).exists():
                yield from (f"match {match.id}: {difference}" for difference in differences)
        recorded = hands.filter(record__isnull=False).values_list("match_id", "id", "facts", "record")
        for match_id, hand_id, text, record in recorded.iterator():
            if fault := record_fault(record, text):
                yield f"match {match_id}: hand {hand_id}: {fault}"


def record_fault(record: object, facts: str) -> str | None:
    """Why a kept record does not bear out the facts kept with it, if it does not."""
    try:
        if bears_out(replayed(record), hand_of(facts)):
            return None
    except (Invalid, TypeError, ValueError) as error:
        return str(error)
    return gettext("The cards kept with this hand give another result.")


def _differences(match: Match, facts: Sequence[str]) -> list[str]:
    try:
        totals = totals_of(match, replay(match, map(hand_of, facts)))
    except RuleError as error:
        return [f"{error.field}: {error}"]
    except (TypeError, ValueError) as error:
        return [f"what is stored cannot be read: {error}"]
    return [
        f"{name} is stored as {getattr(match, name)}, but the sheet gives {value}"
        for name, value in totals.items()
        if getattr(match, name) != value
    ]
