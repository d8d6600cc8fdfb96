from typing import Self
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from common.retries import Retryable
from games.models import Season
from games.models.matches import Matches
from players.models import Club, Player


class ImportQuerySet(models.QuerySet["Import"]):
    def standing(self) -> Self:
        return self.filter(status=Import.Status.DONE, dry_run=False, undone_at=None)


class Import(Retryable):
    """One file's way into a club. The row is the durable record that work is due."""

    class Status(models.TextChoices):
        WAITING = "waiting", gettext_lazy("Waiting")
        RUNNING = "running", gettext_lazy("Running")
        DONE = "done", gettext_lazy("Done")
        FAILED = "failed", gettext_lazy("Failed")

    club = models.ForeignKey(Club, models.CASCADE, related_name="imports")
    actor = models.CharField(max_length=200)
    file_name = models.CharField(max_length=200)
    language = models.CharField(max_length=8)
    dry_run = models.BooleanField(default=False)
    season = models.ForeignKey(Season, models.SET_NULL, null=True, related_name="+")
    replaces = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # The organiser's answers to what the file left open, and `force`.
    answers = models.JSONField(default=dict)

    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING, db_index=True)
    progress = models.PositiveSmallIntegerField(default=0)
    # "results", "players" or "club", once the file has been read.
    kind = models.CharField(max_length=8, blank=True)
    players_created = models.PositiveIntegerField(default=0)
    matches_created = models.PositiveIntegerField(default=0)
    # See `importing.reports`.
    report = models.JSONField(default=dict)
    # The settings that a club's file changed, each as it was and as it became.
    settings = models.JSONField(default=dict)

    # A worker may write only while `run` is still the number that it took; `tries` are those since asked.
    run = models.PositiveIntegerField(default=0)
    tries = models.PositiveSmallIntegerField(default=0)
    alive_at = models.DateTimeField(default=timezone.now)
    # Holds the rows that are on their way in or out; see `importing.staging`.
    hidden_club = models.ForeignKey(Club, models.SET_NULL, null=True, related_name="+")

    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    objects = ImportQuerySet.as_manager()

    class Meta:
        constraints = [
            # Two at once would each find the other's rows missing, and both add them.
            models.UniqueConstraint(
                fields=["club"], condition=Q(status="running"), name="one_import_at_a_time"
            )
        ]

    @property
    def tag(self) -> str:
        """The fingerprint of every row that this import makes, by which it is undone."""
        return self.id.hex

    @property
    def matches(self) -> Matches:
        return self.club.matches.filter(fingerprint=self.tag)

    @property
    def busy(self) -> bool:
        return self.status in (self.Status.WAITING, self.Status.RUNNING)

    @property
    def went_in(self) -> bool:
        return self.status == self.Status.DONE and not self.dry_run


class Upload(models.Model):
    """The file, kept here so that a worker on another host can reach it, and only while it may be needed."""

    job = models.OneToOneField(Import, models.CASCADE, primary_key=True, related_name="upload")
    # Before the file, so that reading it never walks the file's pages.
    kept_until = models.DateTimeField(db_index=True)
    data = models.BinaryField()


class Claim(models.Model):
    """A match or a player that an import's file had, whoever made it. Undoing another import leaves it."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    job = models.ForeignKey(Import, models.CASCADE, related_name="claims")
    # No foreign key: a claim must not keep anyone from deleting its subject.
    subject = models.UUIDField()
    # What the file called a player, so that it is still understood after they are renamed.
    spelling = models.TextField(blank=True)


class Mention(models.Model):
    """Where a text may name someone who has been erased. The id stands for the text; the name is not kept."""

    id = models.UUIDField(primary_key=True)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    spans = models.JSONField()
