"""Where a model is referred to. Found from the schema, so that a new table cannot be forgotten."""

from typing import Any

from django.db.models import Exists, ManyToOneRel, Model, OuterRef, QuerySet


def references_to(model: type[Model]) -> list[tuple[type[Model], str]]:
    """Each referring model, with the name of its foreign key."""
    relations = model._meta.get_fields(include_hidden=True)
    return [(it.field.model, it.field.name) for it in relations if isinstance(it, ManyToOneRel)]


def unreferenced(rows: QuerySet[Any], *but: str) -> QuerySet[Any]:
    """Those that nothing refers to, except through the keys named."""
    for model, field in references_to(rows.model):
        if field not in but:
            rows = rows.exclude(Exists(model._base_manager.filter(**{field: OuterRef("pk")})))
    return rows
