"""A knockout's seeding and its bracket."""

from typing import Any

from games.models import Event
from leagues.draws.knockout import Tie, following_ties, opening_ties
from leagues.queries.progress import Progress
from leagues.queries.standings import Scope, facts_of


def seeding_scope(event: Event) -> Scope:
    return event.seeding_event or event.seeding_season or event.season or event.club


def seeding(progress: Progress) -> list[str]:
    """The active pairs, best first: those seeded by hand, then by the table, then in the order of entry."""
    ranks = {row["id"]: row["rank"] for row in facts_of(seeding_scope(progress.event)).table("pairs", {})}
    by_table = sorted(progress.active, key=lambda key: ranks.get(key, len(ranks) + 1))
    by_hand = sorted((seed, key) for key in by_table if (seed := progress.entrants[key].seed))
    order = [key for key in by_table if not progress.entrants[key].seed]
    for seed, key in by_hand:
        order.insert(seed - 1, key)
    return order


def bracket_of(event: Event) -> dict[str, Any]:
    """Every round to the final, as JSON-ready data; it has no rounds until the first is drawn.

    A line of a round not yet drawn is filled in as soon as it is known.
    """
    progress = Progress(event)
    numbered = opening_ties([str(seed) for seed in range(1, progress.bracket_size + 1)])
    ties: list[Tie] = [(None, None)] * len(numbered) if progress.rounds_drawn else []
    # Whether each line is settled: an empty one may be waiting for a winner, or stay empty for good.
    known = [True] * 2 * len(ties)
    fixtures = {(fixture.round, fixture.slot): fixture for fixture in progress.fixtures}
    rests = {(rest.round, rest.slot): rest.key for rest in progress.rests}
    seeds: dict[str | None, int] = {}
    rounds: list[dict[str, Any]] = []
    through: list[str | None] = []

    def line(key: str | None) -> dict[str, Any] | None:
        entrant = progress.entrants.get(key or "")
        return {"id": key, "name": entrant.name, "seed": seeds.get(key)} if entrant else None

    while ties:
        number, shown, through, settled = len(rounds) + 1, [], [], []
        drawn = number <= progress.rounds_drawn
        for slot, (a, b) in enumerate(ties):
            fixture, resting = fixtures.get((number, slot)), rests.get((number, slot))
            if fixture:
                (a, b), winner = fixture.pairs, fixture.through
                decided = bool(winner) or fixture.reason == "double_forfeit"
            else:
                if drawn:
                    a, b = (None, resting) if resting and resting == b else (resting, None)
                decided = drawn or (known[2 * slot] and known[2 * slot + 1] and not (a and b))
                winner = (a or b) if decided else None
            if number == 1:
                seeds |= {key: int(seed) for key, seed in zip((a, b), numbered[slot], strict=True) if seed}
            shown.append(
                {
                    "a": line(a),
                    "b": line(b),
                    "match": fixture and str(fixture.id),
                    "status": fixture and fixture.status,
                    "bye": bool(winner and not fixture),
                    "winner": winner and ("a" if winner == a else "b"),
                }
            )
            through.append(winner if len(ties) == 1 or winner in progress.active else None)
            settled.append(decided)
        rounds.append({"number": number, "drawn": drawn, "ties": shown})
        ties, known = following_ties(through), settled
    return {"rounds": rounds, "champion": line(through[0]) if through else None}
