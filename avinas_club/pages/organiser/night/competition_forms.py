"""The settings of a season or an event, and adjustments to its points."""

import re
from dataclasses import asdict
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.forms import NOBODY, Choices, Form, day_field
from avinas_club.pages.organiser.choices import player_choices, regular_pairs
from avinas_club.pages.organiser.house_rules import RULE_NAMES, own_rules, rule_fields
from avinas_club.pages.pair_titles import title_of
from common.limits import MAX_NAME
from common.refusals import Invalid
from common.retries import fingerprint_of
from games.models import Event, Season
from leagues.labels import POINTS_LABELS, TIE_BREAK_LABELS, TIE_BREAK_MEANINGS
from leagues.operations.adjustments import MAX_ADJUSTMENT, MAX_REASON, adjust
from leagues.operations.competitions import MAX_POINTS, MAX_ROUNDS
from leagues.operations.entrants import MAX_ENTRANTS
from leagues.operations.seasons import COPIED, Division, add_season, change_season, next_divisions
from leagues.queries.events import entrants_of
from leagues.queries.standings import scheme_of
from scoring.rules import HouseRules

TIE_BREAK_PLACES = 4

# Its title, fields and help, and the meanings of its terms.
Fold = tuple[str, list[str], str, list[tuple[Any, Any]]]


def count_field(
    bounds: tuple[int, int], label: Any, help_text: Any = "", **options: Any
) -> forms.IntegerField:
    least, most = bounds
    return forms.IntegerField(
        label=label, help_text=help_text, min_value=least, max_value=most, required=False, **options
    )


class CompetitionForm(Form):
    """Points and house rules that are left empty follow the season's, or the club's."""

    action = "settings"
    name = forms.CharField(label=pgettext_lazy("title", "Name"), max_length=MAX_NAME)

    def prepare(self) -> None:
        club, above = self.request.club, getattr(self.instance, "season", None)
        self.initial, self.is_new = dict(self.instance.points), self.instance._state.adding
        self.fields |= rule_fields(
            self.instance.rules, HouseRules.from_dict(club.rules, above.rules if above else {})
        )
        for name, value in asdict(scheme_of(above or club).points).items():
            self.fields[name] = count_field((0, MAX_POINTS), POINTS_LABELS[name])
            self.fields[name].widget.attrs["placeholder"] = value

    def seen(self) -> str:
        return (
            "" if self.is_new else fingerprint_of(self.initial, self.instance.rules, self.instance.tie_breaks)
        )

    def add_tie_breaks(self, names: list[str], first_choices: Choices) -> None:
        self.places = [f"tie_break_{n + 1}" for n in range(max(TIE_BREAK_PLACES, len(names)))]
        for index, place in enumerate(self.places):
            self.fields[place] = forms.ChoiceField(
                label=gettext("Then by") if index else gettext("Level on points: first by"),
                choices=[*([NOBODY] if index else first_choices), *TIE_BREAK_LABELS.items()],
                initial=names[index] if index < len(names) else "",
                required=False,
            )

    def chosen_tie_breaks(self) -> list[str]:
        names: list[str] = []
        for place in self.places:
            if (name := self.cleaned_data[place]) in names:
                raise Invalid("invalid", gettext("This tie-break is chosen twice."), place)
            if name in TIE_BREAK_LABELS:
                names.append(name)
        return names

    def settings(self, *names: str) -> dict[str, Any]:
        values = self.cleaned_data
        points = {name: values[name] for name in POINTS_LABELS if values[name] is not None}
        plain = {name: values[name] for name in ("name", "starts_on", *names)}
        return plain | {"points": points, "rules": own_rules(values), "tie_breaks": self.chosen_tie_breaks()}

    def own_folds(self) -> list[Fold]:
        return []

    @property
    def folds(self) -> list[dict[str, Any]]:
        """The parts that most organisers never need to open."""
        empty = gettext("A box left empty keeps the usual value, which it shows in grey.")
        meanings = [(TIE_BREAK_LABELS[name], meaning) for name, meaning in TIE_BREAK_MEANINGS.items()]
        level = gettext("Those who are still level share a place.")
        later = gettext("Changes apply to matches not yet drawn or begun.")
        parts: list[Fold] = [
            *self.own_folds(),
            (gettext("Points"), list(POINTS_LABELS), empty, []),
            (gettext("Tie-breaks"), self.places, level, meanings),
            (gettext("House rules"), list(RULE_NAMES), later, []),
        ]
        return [
            {
                "title": title,
                "fields": [self[name] for name in names],
                "help": help,
                "meanings": meanings,
                "open": any(name in self.errors or name in self.request.GET for name in names),
            }
            for title, names, help, meanings in parts
        ]


class SeasonForm(CompetitionForm):
    starts_on = day_field(gettext_lazy("First day"))
    ends_on = day_field(gettext_lazy("Last day"))
    best_nights = count_field(
        (1, MAX_ROUNDS),
        gettext_lazy("Count only the best nights"),
        gettext_lazy("How many of each pair’s or player’s nights count. Leave it empty to count them all."),
    )

    def __init__(self, request: ClubRequest, season: Season, last: Season | None = None) -> None:
        self.last = last
        super().__init__(request, season)

    def prepare(self) -> None:
        super().prepare()
        self.add_tie_breaks(list(scheme_of(self.instance).tie_breaks), [NOBODY])
        if self.last and self.last.events.exclude(division=None).exists():
            self.fields["promote"] = count_field(
                (0, MAX_ENTRANTS),
                gettext("How many go up from each division, and how many come down"),
                gettext("The divisions are made again. Leave it empty to make none."),
                initial=1,
            )

    def save(self) -> str:
        caller, settings = self.request.caller, self.settings("ends_on", "best_nights")
        if self.last:
            settings |= {"copy_of": self.last.id, "promote": self.cleaned_data.get("promote")}
        if self.is_new:
            self.instance = add_season(caller, self.request.club, id=self.new_id, **settings)[0]
            if self.last and settings["promote"] is not None:
                return self._promoted(next_divisions(self.last, settings["promote"]))
            return gettext("The season is ready. Choose it when you make a night or type in a sheet.")
        change_season(caller, self.instance, **settings)
        return gettext("Saved.")

    def _promoted(self, divisions: list[Division]) -> str:
        for division in (each for each in divisions if each.level):
            warning = gettext(
                "In %(division)s, these were level for going up or down: %(names)s. They moved in the listed order. "
                "If you settle it otherwise, change who is entered in the new divisions."
            )
            names = ", ".join(map(title_of, dict.fromkeys(division.level)))
            messages.warning(self.request, warning % {"division": division.event.name, "names": names})
        return gettext("The season is ready, with its divisions.")


def season_after(last: Season) -> Season:
    """Unsaved. A season of over half a year comes again a year on, and a shorter one follows at once."""
    length = last.ends_on - last.starts_on + timedelta(days=1)
    starts_on, ends_on = (
        _a_year_on(day) if length.days > 183 else day + length for day in (last.starts_on, last.ends_on)
    )
    years = starts_on.year - last.starts_on.year
    # Such as 2026, or both parts of 2026–27.
    name = re.sub(r"\b20\d\d\b|(?<=20\d\d[-–/])\d\d\b", lambda year: f"{int(year[0]) + years:02}", last.name)
    copied = {setting: getattr(last, setting) for setting in COPIED}
    return Season(club=last.club, **copied | {"name": name}, starts_on=starts_on, ends_on=ends_on)


def _a_year_on(day: date) -> date:
    return day.replace(year=day.year + 1, day=min(day.day, 28) if day.month == 2 else day.day)


class AdjustmentForm(Form):
    action = "adjust"
    who = forms.ChoiceField(label=gettext_lazy("Whose points"))
    points = forms.IntegerField(
        label=gettext_lazy("Points to add"),
        help_text=gettext_lazy("With a minus sign, such as -2, they are taken away."),
        min_value=-MAX_ADJUSTMENT,
        max_value=MAX_ADJUSTMENT,
    )
    reason = forms.CharField(label=gettext_lazy("Reason"), max_length=MAX_REASON)

    def __init__(self, request: ClubRequest, competition: Season | Event) -> None:
        super().__init__(request, auto_id="adjust_%s")
        self.competition = competition
        if isinstance(competition, Event):
            entrants = list(entrants_of(competition))
            pairs = [(entrant.key, title_of(entrant)) for entrant in entrants if entrant.pair_id]
            entered = {str(id) for entrant in entrants for id in entrant.player_ids}
            players = [choice for choice in player_choices(request.club) if choice[0] in entered]
        else:
            pairs, players = regular_pairs(request.club), player_choices(request.club)
        groups = {"pair": (gettext("Pairs"), pairs), "player": (gettext("Players"), players)}
        options = [
            (title, [(f"{kind}:{id}", name) for id, name in rows]) for kind, (title, rows) in groups.items()
        ]
        self.offer("who", [NOBODY, *(group for group in options if group[1])])

    def save(self) -> str:
        values = self.cleaned_data
        kind, id = values["who"].split(":")
        who = {kind: UUID(id)}
        adjust(
            self.request.caller, self.competition, values["points"], values["reason"], id=self.new_id, **who
        )
        return gettext("The points are adjusted.")
