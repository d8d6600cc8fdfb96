from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy

from players.models import Club
from players.retries import Retryable


class Season(Retryable):
    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=100)
    starts_on = models.DateField()
    ends_on = models.DateField()
    # Only the house rules that differ from the club's.
    rules = models.JSONField(default=dict)
    closed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)


class Event(Retryable):
    class Format(models.TextChoices):
        SWISS = "swiss", gettext_lazy("Swiss")
        ROUND_ROBIN = "round_robin", gettext_lazy("Round robin")
        KNOCKOUT = "knockout", gettext_lazy("Knockout")
        MIXER = "mixer", gettext_lazy("Mixer")

    club = models.ForeignKey(Club, models.CASCADE, related_name="events")
    season = models.ForeignKey(Season, models.RESTRICT, null=True, related_name="events")
    name = models.CharField(max_length=100)
    format = models.CharField(max_length=16, choices=Format)
    # Only the house rules that differ from the season's and the club's.
    rules = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)


class Round(Retryable):
    event = models.ForeignKey(Event, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    starts_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="round_drawn_once")]
