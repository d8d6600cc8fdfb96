from typing import Annotated, TypedDict
from uuid import UUID

from django.db import models
from django.utils import timezone

from common.documents import IdText, Timestamp, id_text, timestamp
from players.models.clubs import Club


class Change(models.Model):
    """What one operation did to a club. It holds ids, never names or notes, and outlives what they name."""

    class Type(models.TextChoices):
        """A subject gets one change for each operation, of the first type that fits."""

        MATCH_FINISHED = "match.finished"
        MATCH_CORRECTED = "match.corrected"
        MATCH_WITHDRAWN = "match.withdrawn"
        MATCH_CHANGED = "match.changed"
        ROUND_DRAWN = "round.drawn"
        ROUND_CHANGED = "round.changed"
        EVENT_CHANGED = "event.changed"
        SEASON_CHANGED = "season.changed"
        RECORDS_CHANGED = "records.changed"
        CLUB_CHANGED = "club.changed"
        STANDINGS_PUBLISHED = "standings.published"
        RATINGS_PUBLISHED = "ratings.published"

    club = models.ForeignKey(Club, models.CASCADE, related_name="changes", db_index=False)
    number = models.PositiveBigIntegerField()
    at = models.DateTimeField(default=timezone.now)
    type = models.CharField(max_length=24)
    author = models.CharField(max_length=64)
    match = models.UUIDField(null=True)
    round = models.UUIDField(null=True)
    event = models.UUIDField(null=True)
    season = models.UUIDField(null=True)
    # In mid-match, like most hands. Most pages do not show these.
    minor = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "number"], name="one_change_per_number")]

    @property
    def subject_id(self) -> UUID | None:
        return self.match or self.round or self.event or self.season

    def as_dict(self) -> "ClubChange":
        """As followers and webhooks get it."""
        return {
            "number": self.number,
            "at": timestamp(self.at),
            "type": self.type,
            "match": id_text(self.match),
            "round": id_text(self.round),
            "event": id_text(self.event),
            "season": id_text(self.season),
        }


class ClubChange(TypedDict):
    number: int
    at: Timestamp
    type: Annotated[str, f"One of {', '.join(Change.Type.values)}. More may come."]
    match: IdText | None
    round: IdText | None
    event: IdText | None
    season: IdText | None


class ChangeCounter(models.Model):
    """A club's last number. Its row stays locked until the commit, so numbers rise in the order of commit."""

    club = models.OneToOneField(Club, models.CASCADE, primary_key=True, related_name="change_counter")
    last = models.PositiveBigIntegerField()
    # Passing over the minor ones.
    last_major = models.PositiveBigIntegerField()
    # The highest number that has been deleted, or undone by a restore.
    lost_through = models.PositiveBigIntegerField(db_default=0, default=0)
