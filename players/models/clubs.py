from datetime import date, datetime, time, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

# Begins the slug of a club that only holds an import's rows on their way in or out.
STAGING = "~"
# Play before this hour belongs to the evening before.
NIGHT_ENDS = timedelta(hours=5)


class ClubManager(models.Manager["Club"]):
    def get_queryset(self) -> models.QuerySet["Club"]:
        return super().get_queryset().exclude(slug__startswith=STAGING)


class Club(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    public = models.BooleanField(default=False)
    time_zone = models.CharField(max_length=64, default="Europe/Vilnius")
    language = models.CharField(max_length=8, default="lt")
    # Only the house rules that the club has set.
    rules = models.JSONField(default=dict)
    require_confirmation = models.BooleanField(default=False)
    # Raised when a name or a setting changes, so that the ETag of every match changes with it.
    version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)

    objects = ClubManager()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def tonight(self) -> date:
        return self.evening_of(timezone.now())

    def evening_of(self, moment: datetime) -> date:
        return (moment.astimezone(self.zone) - NIGHT_ENDS).date()

    def hours_of(self, evening: date) -> tuple[datetime, datetime]:
        """Its first and last moments."""
        start = datetime.combine(evening, time.min, self.zone) + NIGHT_ENDS
        return start, start + timedelta(days=1) - timedelta.resolution
