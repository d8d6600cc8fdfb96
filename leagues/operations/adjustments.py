"""Points given or taken by an organiser, with the reason."""

from contextlib import AbstractContextManager
from uuid import UUID

from django.utils.translation import gettext

from common.refusals import Invalid
from common.retries import create_once
from games.access import require_not_closed
from games.callers import Caller
from games.models import Event, Season
from leagues.models import Adjustment
from leagues.operations.competitions import require_within
from leagues.operations.entrants import pair_or_player
from leagues.operations.holding import holding_event, holding_season, record_competition

MAX_ADJUSTMENT = 1000
MAX_REASON = 1000


def adjust(
    caller: Caller,
    competition: Season | Event,
    points: int,
    reason: str,
    *,
    pair: UUID | None = None,
    player: UUID | None = None,
    id: UUID | None = None,
) -> tuple[Adjustment, bool]:
    """A pair's adjustment is its two players' as well; a player's leaves the table of pairs alone."""
    with _holding(caller, competition) as held:
        require_within(points, -MAX_ADJUSTMENT, MAX_ADJUSTMENT, "points")
        if not points:
            raise Invalid("invalid", gettext("An adjustment of no points changes nothing."), "points")
        if not 0 < len(reason.strip()) <= MAX_REASON:
            message = gettext("Give the reason, in at most %(limit)d characters.")
            raise Invalid("invalid", message % {"limit": MAX_REASON}, "reason")

        def create(id: UUID, fingerprint: str) -> Adjustment:
            require_not_closed(held)
            who = pair_or_player(held.club, pair, player)
            adjustment = held.adjustments.create(
                id=id,
                fingerprint=fingerprint,
                points=points,
                reason=reason.strip(),
                actor=caller.actor,
                **who,
            )
            record_competition(caller, held)
            return adjustment

        return create_once(Adjustment, id, (held.id, points, reason, pair, player), create)


def remove_adjustment(caller: Caller, adjustment: Adjustment) -> None:
    with _holding(caller, adjustment.competition) as held:
        require_not_closed(held)
        if held.adjustments.filter(pk=adjustment.pk).delete()[0]:
            record_competition(caller, held)


def _holding(caller: Caller, competition: Season | Event) -> AbstractContextManager[Season | Event]:
    if isinstance(competition, Season):
        return holding_season(caller, competition)
    return holding_event(caller, competition)
