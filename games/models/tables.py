from django.db import models
from django.utils import timezone

from common.retries import Retryable
from players.models import Club


class Table(Retryable):
    club = models.ForeignKey(Club, models.CASCADE, related_name="tables")
    name = models.CharField(max_length=100)
    open = models.BooleanField(default=True)
    key_counter = models.PositiveIntegerField(default=1)
    # The first characters of the short code, to find the table by. The rest is derived, like the key.
    code_start = models.CharField(max_length=4, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)
