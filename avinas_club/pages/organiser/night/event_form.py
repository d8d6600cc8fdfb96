"""The settings of an event. What a plain night never needs stays folded away."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from avinas_club.pages.club_pages import ClubRequest
from avinas_club.pages.forms import day_field, id_choice, moment_field
from avinas_club.pages.organiser.choices import season_choices
from avinas_club.pages.organiser.night.competition_forms import CompetitionForm, Fold, count_field
from games.models import Event, Season
from leagues.formats.base import formats
from leagues.formats.mixer import Mixer
from leagues.operations.competitions import MAX_ROUNDS
from leagues.operations.entrants import MAX_ENTRANTS
from leagues.operations.event_settings import BEST_OF, BOUNDS, MAX_DESCRIPTION, MAX_PLACE
from leagues.operations.events import add_event, change_event
from leagues.queries.events import events_of, seasons_of
from players.models import Club

PLAY_OFF = ("size", "third_place", "best_of", "final_best_of")
SERIES = list(zip(BEST_OF, (_("One match"), _("Best of three"), _("Best of five")), strict=True))
EVENTS_TO_SEED_FROM = 50
JUST_PLAYED = timedelta(days=2)


def _series(label: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, choices=SERIES, coerce=int, required=False, empty_value=None)


class EventForm(CompetitionForm):
    starts_on = day_field(_("Date"))
    round_limit = count_field(
        (1, MAX_ROUNDS), _("Number of rounds"), _("Leave it empty to decide as you go.")
    )
    leftovers = forms.ChoiceField(
        label=_("When the players do not fill the last table"),
        choices=Event.Leftovers.choices,
        widget=forms.RadioSelect,
    )
    legs = forms.TypedChoiceField(
        label=_("How often the pairs meet"),
        choices=[(1, _("Once")), (2, _("Twice"))],
        coerce=int,
        widget=forms.RadioSelect,
    )

    round_minutes = count_field(
        BOUNDS["round_minutes"], _("Minutes in a round"), _("You start the clock yourself.")
    )
    groups = count_field(BOUNDS["groups"], _("Number of groups"))
    size = count_field((2, MAX_ENTRANTS), _("How many go on to a play-off"))
    third_place = forms.BooleanField(label=_("A match for third place"), required=False)
    best_of = _series(_("Each knockout round"))
    final_best_of = _series(_("The final"))

    boards = count_field(
        BOUNDS["boards"], _("Boards in a tie of two teams"), _("With this, teams enter in place of pairs.")
    )
    division = count_field(BOUNDS["division"], _("Division in its season"), _("1 is the highest."))

    start_time = forms.TimeField(
        label=_("Starts at"), widget=forms.TimeInput({"type": "time"}, "%H:%M"), required=False
    )
    place = forms.CharField(label=_("Where"), max_length=MAX_PLACE, required=False)
    description = forms.CharField(
        label=_("Description"), max_length=MAX_DESCRIPTION, widget=forms.Textarea({"rows": 4}), required=False
    )
    sign_up = forms.BooleanField(label=_("People can sign up on a phone"), required=False)
    capacity = count_field((1, MAX_ENTRANTS), _("Places"), _("Any more go on a waiting list."))
    closes_at = moment_field(_("Signing up closes"), required=False)

    def prepare(self) -> None:
        super().prepare()
        event, club = self.instance, self.request.club
        label = "<span><strong>{}</strong> <small>{}</small></span>"
        in_order = sorted(formats().values(), key=lambda format: format.order)
        offered = [(each.name, format_html(label, each.title, each.description)) for each in in_order]
        others = [
            *seasons_of(club),
            *events_of(club).exclude(pk=event.pk)[:EVENTS_TO_SEED_FROM],
            event.seeding_event,
        ]
        tables = {str(other.id): f"{other.name} ({other.starts_on})" for other in others if other}
        self.fields |= {
            "format": forms.ChoiceField(label=gettext("Format"), choices=offered, widget=forms.RadioSelect),
            "season": id_choice(gettext("Season"), season_choices(club, event.season_id), required=False),
            "seeded_from": id_choice(
                gettext("Seed it from the table of"),
                choices=[("", gettext("Its season, or else the whole club")), *tables.items()],
                required=False,
            ),
        }
        terms = event.sign_up or {}
        self.initial = {
            **self.initial,
            **(event.playoff or {}),
            "seeded_from": event.seeding_event_id or event.seeding_season_id,
            "sign_up": event.sign_up is not None,
            "capacity": terms.get("capacity"),
            "closes_at": terms.get("closes_at") and datetime.fromisoformat(terms["closes_at"]),
        }
        if self.is_new:
            self.initial.update(
                {name: value for name, value in self.request.GET.items() if name in self.fields}
            )
        usual = [("", gettext("As usual for the season and format")), ("none", gettext("No tie-breaks"))]
        self.add_tie_breaks(["none"] if event.tie_breaks == [] else event.tie_breaks or [], usual)
        for name, field in self.fields.items():
            if len(within := formats_with(name)) < len(formats()):
                field.widget.attrs["data-formats"] = " ".join(within)

    def own_folds(self) -> list[Fold]:
        return [
            (gettext("Clock, groups and play-off"), ["round_minutes", "groups", *PLAY_OFF], "", []),
            (
                gettext("Notice and signing up"),
                ["start_time", "place", "description", "sign_up", "capacity", "closes_at"],
                gettext("The notice is shown on the club’s page."),
                [],
            ),
            (gettext("Teams and divisions"), ["boards", "division"], "", []),
        ]

    def save(self) -> str:
        given = self.cleaned_data
        # The boxes of other formats are hidden, and whatever was left in them is not meant.
        values = {
            name: value if given["format"] in formats_with(name) else None for name, value in given.items()
        }
        notice = ("start_time", "place", "description")
        settings = self.settings(
            "format", "season", "leftovers", "legs", "round_minutes", "division", *notice
        )
        settings |= {name: values[name] for name in ("round_limit", "seeded_from", "groups", "boards")}
        playoff = {name: values[name] for name in PLAY_OFF}
        series = any((values[name] or 1) > 1 for name in ("best_of", "final_best_of"))
        settings["playoff"] = playoff if values["size"] or values["third_place"] or series else None
        wants_sign_up = values["sign_up"] or (values["capacity"] and not self.initial["sign_up"])
        settings["sign_up"] = (
            {name: values[name] for name in ("capacity", "closes_at")} if wants_sign_up else None
        )
        if not any(given[place] for place in self.places):
            settings["tie_breaks"] = None
        if not self.is_new:
            change_event(self.request.caller, self.instance, **settings)
            return gettext("Saved.")
        self.instance = add_event(self.request.caller, self.request.club, id=self.new_id, **settings)[0]
        if wants_sign_up:
            return gettext("The event is ready, and its notice is on the club’s page.")
        return gettext("The event is ready. Now tick off who came.")


def formats_with(field: str) -> list[str]:
    """Those in which a field of the form means something."""
    setting = "playoff" if field in PLAY_OFF else field
    having = [
        name
        for name, format in formats().items()
        if setting in format.settings and not (field == "size" and format.whole_bracket)
    ]
    return having or list(formats())


def season_under_way(club: Club) -> Season | None:
    return (
        seasons_of(club).filter(closed=False, starts_on__lte=club.tonight, ends_on__gte=club.tonight).first()
    )


def blank_event(request: ClubRequest) -> Event:
    """Tonight, in the season under way, in the format that the club last used, seeded from what was just played."""
    club = request.club
    results = club.matches.counted().filter(played_at__gte=timezone.now() - JUST_PLAYED).exclude(event=None)
    last = results.select_related("event").order_by("-finished_at").first()
    return Event(
        club=club,
        name=gettext("Club night, %(date)s") % {"date": club.tonight},
        starts_on=club.tonight,
        season=season_under_way(club),
        format=events_of(club).values_list("format", flat=True).first() or Mixer.name,
        seeding_event=last.event if last and last.event and last.event.of_pairs else None,
    )
