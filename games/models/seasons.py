from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from common.retries import Retryable
from players.changes import Subject
from players.models import Club


class Competition(Retryable):
    """What a season and an event share. Each stores only the settings that it changes."""

    name = models.CharField(max_length=100)
    starts_on = models.DateField()
    rules = models.JSONField(default=dict)
    points = models.JSONField(default=dict)
    tie_breaks = models.JSONField(null=True)
    closed = models.BooleanField(default=False)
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


class Event(Competition):
    class Format(models.TextChoices):
        SWISS = "swiss", gettext_lazy("Swiss")
        ROUND_ROBIN = "round_robin", gettext_lazy("Round robin")
        KNOCKOUT = "knockout", gettext_lazy("Knockout")
        MIXER = "mixer", gettext_lazy("Mixer")

    class Leftovers(models.TextChoices):
        PLAY = "play", gettext_lazy("Three play with the dummy, two play head to head, one has a bye")
        BYE = "bye", gettext_lazy("Everyone left over has a bye")

    club = models.ForeignKey(Club, models.CASCADE, related_name="events")
    season = models.ForeignKey(Season, models.RESTRICT, null=True, related_name="events")
    format = models.CharField(max_length=16, choices=Format)
    round_limit = models.PositiveSmallIntegerField(null=True)
    leftovers = models.CharField(max_length=4, choices=Leftovers, default=Leftovers.PLAY)
    # How often everyone meets in a round robin.
    legs = models.PositiveSmallIntegerField(default=1)
    # The table that seeds a knockout, where it is not its season's or else the club's.
    seeding_season = models.ForeignKey(Season, models.SET_NULL, null=True, related_name="+")
    seeding_event = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    @property
    def subject(self) -> Subject:
        return Subject(self.club_id, event=self.id, season=self.season_id)

    @property
    def of_pairs(self) -> bool:
        return self.format != self.Format.MIXER


class Round(Retryable):
    event = models.ForeignKey(Event, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    starts_at = models.DateTimeField(null=True)
    seed = models.CharField(max_length=32, default="")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="round_drawn_once")]

    @property
    def club(self) -> Club:
        return self.event.club

    @property
    def subject(self) -> Subject:
        return self.event.subject._replace(round=self.id)
