"""The rules of the game, with tables worked out by the code that scores it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from games.documents.sheets import sheet_document
from scoring.hands import KNOCKS, MARGINS, Hand
from scoring.penalties import value_of
from scoring.rules import STANDARD_RULES
from scoring.seats import FOUR_PLAYERS
from scoring.sheet import score

# The side that reaches 12 marks wins, which is what surprises a newcomer.
EXAMPLE = [
    Hand("sevens", "b", 2, won=True),
    Hand("auction", "a", won=True, margin="no_points"),
    Hand("sevens", "b", 3, won=False),
    *[Hand("auction", "b", won=True, margin="no_points")] * 4,
]


def _worth(hand: Hand) -> int:
    penalty = value_of(hand, FOUR_PLAYERS, STANDARD_RULES).penalty
    return penalty.value if penalty else 0


@require_safe
def rules_page(request: HttpRequest) -> HttpResponse:
    knocks = (gettext("No knock"), gettext("Knocked"), gettext("Counter-knocked"))
    margins = (gettext("31 or more"), gettext("2 to 30"), gettext("No points"))
    rams = [
        (label, *([_worth(Hand("sevens", "a", n, knock, won)) for n in range(1, 5)] for won in (True, False)))
        for label, knock in zip(knocks, KNOCKS, strict=True)
    ]
    marks = [
        (label, *(_worth(Hand("auction", "a", won=won, margin=margin)) for won in (True, False)))
        for label, margin in zip(margins, MARGINS, strict=True)
    ]
    names = {"a": ["Ona", "Jonas"], "b": ["Petras", "Rasa"]}
    example = sheet_document(score(EXAMPLE)) | {"names": names}
    return render(request, "rules.html", {"rams": rams, "marks": marks, "example": example})
