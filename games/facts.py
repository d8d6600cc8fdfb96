"""A hand's facts as the text that is stored, and that retries are compared by."""

import json
from functools import lru_cache

from scoring.hands import Hand


def facts_of(hand: Hand) -> str:
    """One text for each report, defaults spelled alike, so that equal reports compare equal."""
    facts = hand.as_dict()
    if hand.knock == "none":
        del facts["knock"]
    if hand.false_bid is False:
        del facts["false_bid"]
    return json.dumps(facts, separators=(",", ":"))


@lru_cache(maxsize=8192)
def hand_of(facts: str) -> Hand:
    return Hand(**json.loads(facts))
