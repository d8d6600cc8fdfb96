"""The form on which an organiser answers what an import would not guess."""

from itertools import zip_longest
from typing import Any

from django import forms
from django.db.models import Count, Max
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, ngettext

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.forms import Form
from games.queries import sat_by
from players.models import Player
from records.importing.documents import ImportDocument, ImportProblem
from records.importing.people import NEW
from records.reading.headers import COLUMNS, ID_COLUMNS, ROWS_SEARCHED

COLUMN_LABELS = {
    "date": gettext_lazy("Date"),
    "time": gettext_lazy("Time of day"),
    "a1": gettext_lazy("Side A, first player"),
    "a2": gettext_lazy("Side A, second player"),
    "b1": gettext_lazy("Side B, first player"),
    "b2": gettext_lazy("Side B, second player"),
    "winner": gettext_lazy("Winner (a or b)"),
    "winner1": gettext_lazy("Winners, first player"),
    "winner2": gettext_lazy("Winners, second player"),
    "loser1": gettext_lazy("Losers, first player"),
    "loser2": gettext_lazy("Losers, second player"),
    "score": gettext_lazy("Score in one cell, such as 12:5"),
    "marks_a": gettext_lazy("Marks of side A"),
    "marks_b": gettext_lazy("Marks of side B"),
    "rams_a": gettext_lazy("Standing rams of side A"),
    "rams_b": gettext_lazy("Standing rams of side B"),
    "reason": gettext_lazy("How the match ended"),
    "target_marks": gettext_lazy("Marks that end the match"),
    "status": gettext_lazy("Whether it is finished"),
    "name": gettext_lazy("Name, in a list of players"),
    "surname": gettext_lazy("Surname, in a list of players"),
}
SCORE_LABELS = {
    "marks": gettext_lazy("The marks against each side: at 12:5, the first side lost"),
    "marks_given": gettext_lazy("The marks that each side gave the other: at 12:5, the first side won"),
    "points": gettext_lazy("Something else: keep only who won"),
}
MOST_NAMES_ASKED = 20


def is_a_question(error: ImportProblem) -> bool:
    return error["code"] == "missing_column" or error["code"].startswith("ambiguous_")


class QuestionsForm(Form):
    """Built from an import's document. The columns can always be changed, asked about or not."""

    def __init__(self, request: ClubRequest, job: ImportDocument) -> None:
        super().__init__(request)
        self.table = table = job["table"] or {}
        asked = {error["code"]: error for error in job["errors"][::-1]}
        self.columns_asked = "missing_column" in asked or "ambiguous_column" in asked
        self.names = [error for error in job["errors"] if error["code"] == "ambiguous_name"][
            :MOST_NAMES_ASKED
        ]
        if "ambiguous_sheet" in asked:
            self._ask(
                "sheet", gettext("Which sheet should be imported?"), [(it, it) for it in table["sheets"]]
            )
            self.columns_asked = False
            return
        if "ambiguous_kind" in asked:
            kinds = [("results", gettext("Results of matches")), ("players", gettext("A list of players"))]
            self._ask("kind", gettext("What does this file hold?"), kinds, required=False)
        if (
            "ambiguous_score" in asked
            or table.get("score")
            or ("score" in table.get("columns", ()) and not asked)
        ):
            label = gettext("What does the score count?")
            self._ask("score", label, list(SCORE_LABELS.items()), required="ambiguous_score" in asked)
            self.initial["score"] = table.get("score")
        if "ambiguous_partner" in asked:
            label = gettext("Some sides have the same name in both seats. Did they play alone?")
            self._ask(
                "alone", label, [("yes", gettext("Yes, alone")), ("no", gettext("No, list those rows"))]
            )
        if "ambiguous_date_order" in asked or table.get("date_order"):
            orders = [
                ("dmy", gettext("The day first: 01/02/2026 is 1 February")),
                ("mdy", gettext("The month first: 01/02/2026 is 2 January")),
            ]
            self._ask("date_order", gettext("How are the dates written?"), orders)
            self.initial["date_order"] = None if "ambiguous_date_order" in asked else table["date_order"]
        for number, error in enumerate(self.names):
            players = request.club.players.filter(pk__in=error["choices"]).order_by("created_at")
            choices = [
                *((str(it.id), described(it)) for it in players),
                (NEW, gettext("Someone else: a new player")),
            ]
            self._ask(f"player_{number}", gettext("Who is “%(name)s” in this file?") % error, choices)
        if table:
            self._add_columns()

    def _ask(self, name: str, label: str, choices: list[tuple[str, Any]], *, required: bool = True) -> None:
        self.fields[name] = forms.ChoiceField(
            label=label, choices=choices, widget=forms.RadioSelect, required=required
        )

    def _add_columns(self) -> None:
        table = self.table
        meanings = {number: name for name, number in table["columns"].items()}
        choices = [("", gettext("Not used")), *COLUMN_LABELS.items()]
        for number, (title, cell) in enumerate(zip_longest(table["titles"], table["first_row"]), 1):
            if (title or cell) and meanings.get(number) not in ID_COLUMNS:
                self.fields[f"column_{number}"] = forms.ChoiceField(
                    label=title or gettext("Column %(number)d") % {"number": number},
                    help_text=gettext("For example: %(cell)s") % {"cell": cell} if cell else "",
                    choices=choices,
                    initial=meanings.get(number),
                    required=False,
                )
        self.fields["header_row"] = forms.IntegerField(
            label=gettext("The row that holds these titles"),
            help_text=gettext("Write 0 if the file has no titles."),
            initial=table["header_row"],
            min_value=0,
            max_value=max(ROWS_SEARCHED, table["header_row"]),
        )

    @property
    def column_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(("column_", "header_row"))]

    @property
    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith(("column_", "header_row"))]

    def clean(self) -> None:
        taken = set()
        for name, meaning in list(self.cleaned_data.items()):
            if name.startswith("column_") and meaning:
                if meaning in taken:
                    self.add_error(name, gettext("Another column already holds this."))
                taken.add(meaning)

    def answers(self) -> dict[str, Any]:
        given = self.cleaned_data
        plain = ("sheet", "kind", "score", "date_order", "header_row")
        answers: dict[str, Any] = {name: given[name] for name in plain if given.get(name, "") != ""}
        answers |= {"alone": given["alone"] == "yes"} if "alone" in given else {}
        answers["players"] = {error["name"]: given[f"player_{n}"] for n, error in enumerate(self.names)}
        if self.columns_asked or any(name.startswith("column_") for name in self.changed_data):
            chosen = {meaning: int(name[7:]) for name, meaning in given.items() if name.startswith("column_")}
            answers["columns"] = {name: chosen.get(name, 0) for name in COLUMNS if name not in ID_COLUMNS}
        return answers


def described(player: Player) -> str:
    """Enough to tell namesakes apart."""
    matches = player.club.matches.filter(sat_by(player.id))
    found = matches.aggregate(count=Count("id"), last=Max("played_at"))
    if not found["count"]:
        message = gettext("%(name)s: no matches, added on %(day)s")
    else:
        message = ngettext(
            "%(name)s: %(count)d match, on %(day)s",
            "%(name)s: %(count)d matches, the last on %(day)s",
            found["count"],
        )
    day = timezone.localdate(found["last"] or player.created_at)
    return message % {"name": player.name, "count": found["count"], "day": day}
