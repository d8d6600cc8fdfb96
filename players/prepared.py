"""Queries compiled once. For the hottest requests, building the SQL costs more than running it."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from django.db import connections
from django.db.models import Expression, Field, Model, QuerySet

Row = TypeVar("Row", bound=Model)


class Slot(Expression):
    """Stands in a Prepared query for the value passed under this name."""

    def __init__(self, name: str, kind: "type[Field[Any, Any]]") -> None:
        super().__init__(kind())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class Prepared:
    """Calling it runs the `values_list` that `build` gives, with its slots filled."""

    def __init__(self, build: Callable[[], QuerySet[Any, Any]]) -> None:
        self.build = build
        self.compiled: tuple[Any, str, Sequence[Any], Any] | None = None

    def __call__(self, **values: object) -> list[Sequence[Any]]:
        compiler, sql, parameters, converters = self.compiled or self._compile()
        database = connections["default"]
        filled = [
            each.output_field.get_db_prep_value(values[each.name], database)
            if isinstance(each, Slot)
            else each
            for each in parameters
        ]
        with database.cursor() as cursor:
            cursor.execute(sql, filled)
            rows = cursor.fetchall()
        return list(compiler.apply_converters(rows, converters) if converters else rows)

    def _compile(self) -> tuple[Any, str, Sequence[Any], Any]:
        compiler: Any = self.build().query.get_compiler("default")
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, _, _ in compiler.select])
        self.compiled = compiler, sql, parameters, converters
        return self.compiled


class PreparedRow(Generic[Row]):
    """Calling it gives the one row that fits `conditions`, or None."""

    def __init__(self, model: type[Row], *, only: Sequence[str] = (), **conditions: Slot) -> None:
        self.model = model
        self.columns = [f.attname for f in model._meta.concrete_fields if not only or f.attname in only]
        self.query = Prepared(lambda: model._default_manager.filter(**conditions).values_list(*self.columns))

    def __call__(self, **values: object) -> Row | None:
        rows = self.query(**values)
        return self.model.from_db("default", self.columns, rows[0]) if rows else None
