"""Reading many ids as the strings that draws and standings use.

Making a UUID of each id in each row took most of the time, so they are read as text and parsed once.
"""

from collections.abc import Callable
from functools import cache
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast


def as_text(*columns: str) -> list[Cast]:
    return [Cast(column, TextField()) for column in columns]


def key_reader() -> Callable[[str], str]:
    """Spells such text alike on every database, and leaves a null as it is."""
    return cache(lambda text: text if not text or "-" in text else str(UUID(text)))
