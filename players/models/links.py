from uuid import uuid4

from django.db import models
from django.utils import timezone

from common.retries import Retryable
from players.models.accounts import Role, User
from players.models.clubs import Club


class Link(models.Model):
    """Works once, and is deleted by its use. Its secret is derived from the server's, and is not stored."""

    class Purpose(models.TextChoices):
        OWNER = "owner", "owner"
        INVITATION = "invitation", "invitation"
        PASSWORD = "password", "password"

    id = models.UUIDField(primary_key=True, default=uuid4)
    purpose = models.CharField(max_length=16, choices=Purpose)
    club = models.ForeignKey(Club, models.CASCADE, null=True, related_name="links")
    role = models.CharField(max_length=16, choices=Role, blank=True)
    # Whose password it sets.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="password_links")
    # None when a command made it.
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="links_made")
    expires_at = models.DateTimeField()


class ViewingLink(Retryable):
    """Shows the club as if it were public. Its key is derived like a table's, and is revoked by deleting it."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="viewing_links")
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def key_counter(self) -> int:
        """So that a link made again under a revoked one's id does not bring the old key back."""
        return round(self.created_at.timestamp() * 1000)


class Guesses(models.Model):
    """Wrong passwords or codes from one source. `source` is a digest: no name or address is kept."""

    source = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField()
