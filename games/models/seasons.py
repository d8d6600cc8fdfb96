from typing import TYPE_CHECKING, Literal, Protocol

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from common.retries import Retryable
from players.changes import Subject
from players.models import Club

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Competition(Retryable):
    """What a season and an event share. Each stores only the settings that it changes."""

    name = models.CharField(max_length=100)
    starts_on = models.DateField()
    rules = models.JSONField(default=dict)
    points = models.JSONField(default=dict)
    tie_breaks = models.JSONField(null=True)
    closed = models.BooleanField(default=False)
    # Closed under release 1.0, and counted as that release did until it is reopened.
    old_figures = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Season(Competition):
    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons")
    ends_on = models.DateField()
    best_nights = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(starts_on__lte=F("ends_on")), name="season_ends_after_start")
        ]

    @property
    def subject(self) -> Subject:
        return Subject(self.club_id, season=self.id)


class Traits(Protocol):
    """What is known of a format below `leagues.formats`."""

    title: "StrOrPromise"
    of_pairs: bool
    bye_earns: bool
    few_meet: bool
    draws_ahead: bool


# Each class in `leagues.formats` adds itself.
FORMATS: dict[str, Traits] = {}


def format_choices() -> list[tuple[str, "StrOrPromise"]]:
    return [(name, format.title) for name, format in FORMATS.items()]


class Event(Competition):
    class Leftovers(models.TextChoices):
        PLAY = "play", gettext_lazy("Three play with the dummy, two play head to head, one has a bye")
        BYE = "bye", gettext_lazy("Everyone left over has a bye")

    club = models.ForeignKey(Club, models.CASCADE, related_name="events")
    season = models.ForeignKey(Season, models.RESTRICT, null=True, related_name="events")
    format = models.CharField(max_length=16, choices=format_choices)
    round_limit = models.PositiveSmallIntegerField(null=True)
    leftovers = models.CharField(max_length=4, choices=Leftovers, default=Leftovers.PLAY)
    # How often everyone meets in a round robin.
    legs = models.PositiveSmallIntegerField(default=1)
    # The table that seeds a knockout, where it is not its season's or else the club's.
    seeding_season = models.ForeignKey(Season, models.SET_NULL, null=True, related_name="+")
    seeding_event = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    groups = models.PositiveSmallIntegerField(null=True)
    # `size`, `third_place`, `best_of` and `final_best_of`; see `leagues.formats.bracket`.
    playoff = models.JSONField(null=True)
    # How many matches make a tie, where the entrants are teams.
    boards = models.PositiveSmallIntegerField(null=True)
    # Its level among a season's leagues, from 1 at the top.
    division = models.PositiveSmallIntegerField(null=True)
    round_minutes = models.PositiveSmallIntegerField(null=True)
    # The `points` and `tie_breaks` in force when it was closed, whatever its season has set since.
    closed_scheme = models.JSONField(null=True)

    # Its notice.
    start_time = models.TimeField(null=True)
    place = models.CharField(max_length=200, blank=True)
    description = models.TextField(blank=True)
    # `capacity` and `closes_at`.
    sign_up = models.JSONField(null=True)

    @property
    def subject(self) -> Subject:
        return Subject(self.club_id, event=self.id, season=self.season_id)

    @property
    def traits(self) -> Traits:
        return FORMATS[self.format]

    @property
    def entered_by(self) -> Literal["pair", "player", "team"]:
        return "team" if self.boards else "pair" if self.traits.of_pairs else "player"

    @property
    def of_pairs(self) -> bool:
        return self.entered_by == "pair"


class Round(Retryable):
    class Stage(models.TextChoices):
        MAIN = "main"
        PLAYOFF = "playoff"

    event = models.ForeignKey(Event, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    starts_at = models.DateTimeField(null=True)
    seed = models.CharField(max_length=32, default="")
    stage = models.CharField(max_length=8, default=Stage.MAIN)
    # The clock runs until `ends_at`, or is paused with `seconds_left`.
    ends_at = models.DateTimeField(null=True)
    seconds_left = models.PositiveIntegerField(null=True)
    # Whether time has been called for this `ends_at`.
    rang = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="round_drawn_once")]
        indexes = [
            models.Index(
                fields=["ends_at"], condition=Q(rang=False, ends_at__isnull=False), name="running_clocks"
            )
        ]

    @property
    def club(self) -> Club:
        return self.event.club

    @property
    def subject(self) -> Subject:
        return self.event.subject._replace(round=self.id)
