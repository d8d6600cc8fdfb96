from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy, pgettext_lazy

from common.retries import Retryable
from players.models.clubs import Club


class Webhook(Retryable):
    """Its secret is derived from the server's, and is not stored."""

    class Pause(models.TextChoices):
        ORGANISER = "organiser", gettext_lazy("An organiser has paused it.")
        UNANSWERED = (
            "unanswered",
            gettext_lazy("It was switched off, because it took nothing for a whole day."),
        )
        RESTORED = "restored", gettext_lazy("It was paused when a backup was restored.")

    club = models.ForeignKey(Club, models.CASCADE, related_name="webhooks")
    url = models.TextField()
    # With none, every type is sent.
    types = models.JSONField(default=list)
    paused = models.CharField(max_length=16, choices=Pause, blank=True)
    delivered_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def active(self) -> bool:
        return not self.paused


class Delivery(models.Model):
    """One message for one webhook. Its id is the `webhook-id` of every try."""

    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("delivery", "Waiting")
        DELIVERED = "delivered", pgettext_lazy("delivery", "Delivered")
        FAILED = "failed", pgettext_lazy("delivery", "Given up")

    class Problem(models.TextChoices):
        """No finer than this, or a webhook could be used to look into the receiver's network."""

        NOT_PUBLIC = "not_public", gettext_lazy("The address is not a public one.")
        NOT_TAKEN = "not_taken", gettext_lazy("The receiver did not answer in time, or did not accept it.")

    id = models.UUIDField(primary_key=True, default=uuid4)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    type = models.CharField(max_length=24)
    # The change's; a test has none.
    number = models.PositiveBigIntegerField(null=True)
    body = models.TextField()
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    problem = models.CharField(max_length=16, choices=Problem, blank=True)
    tries = models.PositiveSmallIntegerField(default=0)
    # Null once it is delivered or given up.
    due_at = models.DateTimeField(null=True, default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["webhook", "created_at", "id"], name="deliveries_by_age"),
            models.Index(
                fields=["webhook", "due_at"], condition=Q(due_at__isnull=False), name="deliveries_due"
            ),
        ]
