"""What the organiser's board adds to a match's line: how long its table has been silent, and rulings."""

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext, ngettext

from avinas_club.pages.addresses import Address
from avinas_club.pages.forms import Choices
from avinas_club.pages.lines import Line, lines_of
from avinas_club.pages.organiser.night.history import ruling_text
from games.keys import path_of
from games.models import EnteredHand, Match, Status

# A hand takes a few minutes, so a longer silence is worth a walk to the table.
QUIET_MINUTES = 10
RULINGS = ("forfeit:a", "forfeit:b", "double_forfeit:", "award:a", "award:b", "void:")


def watched(matches: QuerySet[Match]) -> list[Line]:
    """Lines whose matches also have `last_hand`, `last_entry` and `table_open`."""
    hands = EnteredHand.objects.filter(match=OuterRef("pk"), removed=False, duplicate_of=None)
    return lines_of(
        matches.select_related("round").annotate(
            last_hand=Subquery(hands.order_by("-position").values("id")[:1]),
            last_entry=Subquery(hands.order_by("-entered_at").values("entered_at")[:1]),
            table_open=F("table__open"),
        )
    )


def stamp_of(line: Line) -> tuple[object, ...]:
    """Changes whenever the line would look different on the board."""
    places = (line.heading, line.event, line.moved, [side.pair_name for side in line.sides])
    state = (line.waits, vars(line.match)["table_open"])
    return line.sheet, places, state, line.match.status == Status.PLAYING and silence(line.match)


def silence(match: Match) -> tuple[str, bool]:
    """In words, and whether it has been long."""
    last = vars(match)["last_entry"] or match.began_at or match.created_at
    minutes = max(0, int((timezone.now() - last).total_seconds() // 60))
    hours, days = minutes // 60, minutes // (60 * 24)
    if days > 1:
        words = ngettext("last entry %(n)d day ago", "last entry %(n)d days ago", days) % {"n": days}
    elif hours > 1:
        words = gettext("last entry %(n)d h ago") % {"n": hours}
    elif minutes:
        words = gettext("last entry %(n)d min ago") % {"n": minutes}
    else:
        words = gettext("last entry just now")
    return words, minutes >= QUIET_MINUTES


def scoring_link(match: Match, request: HttpRequest) -> Address:
    return Address.of(request, path_of(match))


def ruling_choices(line: Line) -> Choices:
    rulings = {value: dict(zip(("kind", "side"), value.split(":"), strict=True)) for value in RULINGS}
    return [(value, ruling_text(line.sheet, ruling)) for value, ruling in rulings.items()]
