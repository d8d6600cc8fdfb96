"""Every possible draw of a small field, written without the code under test."""

from itertools import combinations

FIELDS = range(42)


def field(size):
    return [f"e{number:02}" for number in range(size)]


def all_pairings(entrants):
    if not entrants:
        yield []
        return
    first, *others = entrants
    for second in others:
        for rest in all_pairings([other for other in others if other != second]):
            yield [(first, second), *rest]


def all_draws(entrants, byes):
    for resting in combinations(entrants, byes):
        for pairing in all_pairings([entrant for entrant in entrants if entrant not in resting]):
            yield pairing, list(resting)


def spread(counts, entrants):
    values = [counts[entrant] for entrant in entrants] or [0]
    return max(values) - min(values)
