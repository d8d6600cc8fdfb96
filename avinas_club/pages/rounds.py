"""An event's rounds as every audience names and arranges them."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, Q
from django.utils.translation import gettext

from avinas_club.pages.lines import Line
from avinas_club.pages.pair_titles import title_of
from games.models import Event, Round, Status
from games.models.matches import SETTLED
from leagues.formats.base import Format
from leagues.formats.bracket import THIRD_PLACE
from leagues.queries.ties import Fixture, Tie


def rounds_and_current(event: Event) -> tuple[list[Round], Round | None]:
    """A league's rounds are drawn far ahead, so the current one is not always the last."""
    since, until = event.club.hours_of(event.club.tonight)
    rounds = list(
        event.rounds.order_by("number").annotate(
            playing=Count("matches", filter=Q(matches__status=Status.PLAYING)),
            open=Count("matches", filter=~Q(matches__status__in=SETTLED)),
        )
    )
    if not (rounds and event.traits.draws_ahead and rounds[-1].stage == Round.Stage.MAIN):
        return list(rounds), rounds[-1] if rounds else None
    due = [round for round in rounds if not round.starts_at or since <= round.starts_at < until]
    candidates = [
        *(round for round in due if round.playing),
        *(round for round in due if round.open),
        *(round for round in rounds if round.playing),
        *reversed(due),
        *(round for round in rounds if round.open and round.starts_at and round.starts_at >= until),
        *(round for round in rounds if round.open),
        *reversed(rounds),
    ]
    return list(rounds), candidates[0]


def round_name(progress: Format, number: int) -> str:
    """Of a round that is drawn, or is the next."""
    bracket = progress.bracket if progress.in_bracket(number) else None
    bracket = bracket or (progress.next_bracket if number == progress.next_round else None)
    return bracket_round_name(bracket.width(number) if bracket and bracket.size > 1 else 0, number)


def bracket_round_name(ties: int, number: int) -> str:
    last_rounds = {1: gettext("Final"), 2: gettext("Semi-finals"), 4: gettext("Quarter-finals")}
    return last_rounds.get(ties) or gettext("Round %(number)s") % {"number": number}


class Section(NamedTuple):
    """Matches of a round that belong together: a group's, a series, or the boards of a `tie` of teams."""

    title: str
    tie: Tie | None
    lines: list[Line]


def sections_of(progress: Format, lines: Sequence[Line]) -> list[Section]:
    """In a plain round there is one, with no title."""
    fixtures = {fixture.id: fixture for fixture in progress.fixtures}
    found: dict[tuple[int, str], Section] = {}
    for line in lines:
        fixture = fixtures.get(line.match.id)
        place, title, tie = (
            _section(progress, fixture) if fixture else (len(lines), gettext("Played again"), None)
        )
        found.setdefault((place, title), Section(title, tie, [])).lines.append(line)
    for section in found.values():
        if section.tie:
            section.lines.sort(key=lambda line: line.match.slot or 0)
    return [found[key] for key in sorted(found, key=lambda key: (key[0], len(key[1]), key[1]))]


def _section(progress: Format, fixture: Fixture) -> tuple[int, str, Tie | None]:
    number, place = fixture.round, fixture.tie or 0
    bracket = progress.bracket if progress.in_bracket(number) else None
    tie, titles = None, []
    if bracket and bracket.has_third_place(number):
        titles.append(gettext("For third place") if place == THIRD_PLACE else gettext("For first place"))
    elif progress.event.groups and not bracket and (keys := progress.keys_in(fixture)):
        titles.append(group_name(progress.field[keys[0]].group))
    best_of = bracket.best_of(number, place) if bracket else 1
    if progress.event.boards or best_of > 1:
        tie = progress.tie_at(number, place)
        a, b = (title_of(progress.entrants[key]) for key in tie.keys)
        titles.append(f"{a} {tie.wins[0]}:{tie.wins[1]} {b}")
    if best_of > 1:
        titles.append(gettext("best of %(count)d") % {"count": best_of})
    return place if titles else 0, " · ".join(titles), tie


def group_name(group: str) -> str:
    return gettext("Group %(name)s") % {"name": group}
