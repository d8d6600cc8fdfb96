"""Statements compiled once. For the hottest requests, building and planning the SQL cost more than running it."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, Generic, TypeVar, cast

from django.db import connections, transaction
from django.db.models import Expression, Field, Model, QuerySet, UUIDField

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
        with preparing_cursor() as cursor:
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
        rows = self.query(**values)
        if not rows:
            return None
        cells = iter(rows[0])
        found, *others = (
            part.from_db("default", columns, list(islice(cells, len(columns))))
            for _, part, columns in self.parts
        )
        for (name, _, _), other in zip(self.parts[1:], others, strict=True):
            found._meta.get_field(name).set_cached_value(found, other if other.pk else None)
        return cast(Row, found)


def by_id(rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(pk=Slot("id", UUIDField))


def insert(row: Model) -> None:
    """`save(force_insert=True)`, for a row that has its id and nothing for the database to fill in."""
    sql, fields = _insertion(type(row))
    _write(sql, row, fields)
    row._state.adding, row._state.db = False, "default"


def update(row: Model, columns: Iterable[str]) -> None:
    """`save(update_fields=columns)`."""
    sql, fields = _updating(type(row), tuple(columns))
    _write(sql, row, fields)


@lru_cache
def _insertion(model: Any) -> tuple[str, Sequence[Any]]:
    fields = model._meta.concrete_fields
    names = ", ".join(f'"{field.column}"' for field in fields)
    return (
        f'INSERT INTO "{model._meta.db_table}" ({names}) VALUES ({", ".join(["%s"] * len(fields))})',
        fields,
    )


@lru_cache(maxsize=256)
def _updating(model: Any, columns: tuple[str, ...]) -> tuple[str, Sequence[Any]]:
    fields, key = [model._meta.get_field(column) for column in columns], model._meta.pk
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{model._meta.db_table}" SET {changes} WHERE "{key.column}" = %s', [*fields, key]


def _write(sql: str, row: Model, fields: Sequence[Any]) -> None:
    database = connections["default"]
    values = [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields]
    with transaction.mark_for_rollback_on_error(), preparing_cursor() as cursor:
        cursor.execute(sql, values)


def preparing_cursor() -> Any:
    """For SQL that is run again and again, and whose best plan does not depend on its values."""
    database = connections["default"]
    return getattr(database, "preparing_cursor", database.cursor)()
