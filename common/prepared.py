"""Reads compiled once. For the hottest requests, building the SQL costs more than running it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Generic, TypeVar, cast

from django.db import connections
from django.db.models import Expression, Field, Model, QuerySet, UUIDField
from django.db.models.base import ModelState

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

    def __call__(self, **values: object) -> list[Any]:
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
    """Calling it gives the one row of `build()`, or None.

    `related` names foreign keys to fetch along. `only` limits the columns, such as "club__public".
    """

    def __init__(
        self,
        model: type[Row],
        build: Callable[[QuerySet[Row]], QuerySet[Row]],
        *,
        related: Sequence[str] = (),
        only: Sequence[str] = (),
    ) -> None:
        self.parts: list[tuple[str, Any, list[str]]] = []
        paths: list[str] = []
        for name in ("", *related):
            part: Any = model._meta.get_field(name).related_model if name else model
            prefix = f"{name}__" if name else ""
            columns = [field.attname for field in part._meta.concrete_fields]
            columns = [column for column in columns if not only or column == "id" or prefix + column in only]
            self.parts.append((name, part, columns))
            paths += [prefix + column for column in columns]
        self.query = Prepared(lambda: build(model._default_manager.all()).values_list(*paths))

    def __call__(self, **values: object) -> Row | None:
        return next(iter(self.all(**values)), None)

    def all(self, **values: object) -> list[Row]:
        rows, (_, model, columns) = self.query(**values), self.parts[0]
        if len(self.parts) == 1:
            return [_loaded(model, columns, row) for row in rows]
        return [self._joined(iter(row)) for row in rows]

    def _joined(self, cells: Iterator[Any]) -> Row:
        found, *others = (
            _loaded(part, columns, islice(cells, len(columns))) for _, part, columns in self.parts
        )
        for (name, _, _), other in zip(self.parts[1:], others, strict=True):
            found._meta.get_field(name).set_cached_value(found, other if other.pk else None)
        return cast(Row, found)


def _loaded(model: type[Row], columns: Sequence[str], values: Iterable[Any]) -> Row:
    """As `from_db`, in the way of unpickling: without `__init__` and its signals, which no model here uses."""
    row = model.__new__(model)
    vars(row).update(zip(columns, values, strict=True), _state=ModelState())
    row._state.adding, row._state.db = False, "default"
    return row


def by_id(rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(pk=Slot("id", UUIDField))
