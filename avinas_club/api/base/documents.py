"""Serializers made from declared types (see `common.documents`), which the OpenAPI schema then describes.

drf-spectacular reads type hints too, but names no components for them and drops their descriptions.
"""

from collections.abc import Callable
from datetime import date, datetime
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)
from uuid import UUID

from django.db.models import Choices
from rest_framework import serializers

from common.documents import BORROWED

Serializer = type[serializers.Serializer[Any]]
Reader = TypeVar("Reader", bound=Serializer)

PLAIN: dict[object, Callable[..., Any]] = {
    str: serializers.CharField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
    bool: serializers.BooleanField,
    UUID: serializers.UUIDField,
    date: serializers.DateField,
    datetime: serializers.DateTimeField,
}
_readers: dict[object, Serializer] = {}


def reads(source: object) -> Callable[[Reader], Reader]:
    """For the serializer of what a client sends and answers repeat, so that both are one component."""

    def note(serializer: Reader) -> Reader:
        _readers[source] = serializer
        return serializer

    return note


@cache
def serializer_of(declared: Any) -> Serializer:
    """Of a `TypedDict`, a dataclass or a named tuple. The component has its name, less any "Document"."""
    if issubclass(declared, serializers.Serializer):
        return declared  # type: ignore[no-any-return]

    # Not before it is asked for, by when every reader has been imported.
    def get_fields(self: object) -> dict[str, Any]:
        borrowed = _field(BORROWED[declared]).get_fields() if declared in BORROWED else {}
        hints = get_type_hints(declared, include_extras=True)
        return borrowed | {name: _field(hint) for name, hint in hints.items()}

    members = {"get_fields": get_fields, "__doc__": declared.__doc__ if is_typeddict(declared) else None}
    return type(declared.__name__.removesuffix("Document"), (serializers.Serializer,), members)


def _field(hint: Any, **options: Any) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is NotRequired:
        return _field(parts[0], required=False, **options)
    if origin is Annotated:
        texts = [part for part in parts if isinstance(part, str)]
        kinds = [part for part in parts if not isinstance(part, str)]
        return _field(kinds[-1], **{"help_text": " ".join(texts), **options})
    if origin in (Union, UnionType):
        [kind] = set(parts) - {NoneType}
        return _field(kind, allow_null=True, **options)
    if origin is Literal or isinstance(hint, tuple):
        return serializers.ChoiceField(parts or hint, **options)
    if hint in _readers:
        return _readers[hint](**options)
    if origin in (list, tuple):
        return serializers.ListField(child=_field(parts[0]), **options)
    if origin is dict:
        return serializers.DictField(**options, **({} if parts[1] is Any else {"child": _field(parts[1])}))
    if issubclass(hint, Choices):
        return serializers.ChoiceField(hint.values, **options)
    return (PLAIN.get(hint) or serializer_of(hint))(**options)
