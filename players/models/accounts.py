from uuid import uuid4

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from players.models.clubs import Club


class User(AbstractUser):
    """Someone who signs in. Players need no account. `is_superuser` marks an owner of the server."""

    id = models.UUIDField(primary_key=True, default=uuid4)


class Role(models.TextChoices):
    """Weakest first; each may do all that those before it may."""

    VIEWER = "viewer", gettext_lazy("Viewer")
    SCORER = "scorer", gettext_lazy("Scorer")
    ORGANISER = "organiser", gettext_lazy("Organiser")


class Membership(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "club"], name="one_role_in_a_club")]


class Token(models.Model):
    """Stands for a user, or for a role in one club. Only its digest is kept."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=100, blank=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="tokens")
    club = models.ForeignKey(Club, models.CASCADE, null=True, related_name="tokens")
    role = models.CharField(max_length=16, choices=Role, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(user__isnull=False, club=None, role="")
                | Q(user=None, club__isnull=False, role__in=Role.values),
                name="token_for_a_user_or_a_role",
            )
        ]
