"""What documents are declared with. A document is JSON-ready, and the API serves it and the pages draw it.

The API's schema is made from its `TypedDict`. mypy holds the builder to it, but for what is spread in or
read from a JSON column; the tests that drive the schema check those. Within `Annotated`, a text describes
the field in the API's manual. Anything else is what the value is the JSON form of: a type, a serializer,
or a tuple of choices. A field that may be absent is `NotRequired`.
"""

from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Annotated, Any, TypeVar, overload
from uuid import UUID

Document = dict[str, Any]
IdText = Annotated[str, UUID]
DayText = Annotated[str, date]
Timestamp = Annotated[str, datetime]
Declared = TypeVar("Declared")

BORROWED: dict[object, type] = {}


def with_fields_of(source: type) -> Callable[[Declared], Declared]:
    """For a document into which a dataclass is spread, and again for each document that extends it."""

    def note(document: Declared) -> Declared:
        BORROWED[document] = source
        return document

    return note


def id_text(id: UUID | None) -> IdText | None:
    return str(id) if id else None


@overload
def timestamp(moment: datetime) -> Timestamp: ...
@overload
def timestamp(moment: None) -> None: ...
def timestamp(moment: datetime | None) -> Timestamp | None:
    return moment.astimezone(UTC).isoformat()[:-6] + "Z" if moment else None
