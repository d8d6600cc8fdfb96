from django.db import models
from django.utils import timezone

from players.models import Club


class Revision(models.Model):
    """The durable record that work is due: one topic of one club, season or event."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="revisions")
    # The id of the club itself, or of one of its seasons or events.
    scope = models.UUIDField()
    topic = models.CharField(max_length=16)
    number = models.PositiveBigIntegerField(default=1)
    published = models.PositiveBigIntegerField(default=0)
    # Null exactly when `published` has caught up with `number`.
    due_since = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    computed_at = models.DateTimeField(null=True)
    # Set while results crowd in, to leave the cores to the hands.
    rests_until = models.DateTimeField(null=True)
    release = models.CharField(max_length=16, blank=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scope", "topic"], name="one_revision_per_topic")]


class Publication(models.Model):
    """A table as it is served: rendered JSON rows, one to a line."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="publications", db_index=False)
    name = models.CharField(max_length=64)
    rows = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["revision", "name"], name="published_once")]
