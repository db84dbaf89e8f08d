"""Queries whose SQL is built once. For a small query, building it takes Django longer than running it."""

from collections.abc import Callable
from copy import copy
from functools import cache, lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connections
from django.db.models import Expression, Field, Model, QuerySet

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")
Settings = TypeVar("Settings", bound=Model)


class Slot(Expression):
    """Stands for an argument while the query is built."""

    def __init__(self, place: int) -> None:
        super().__init__(Field())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """`build` may only hand its arguments to lookups. They are positional, and go to the database as they are.

    Each is a string or an integer, as its column is, or a short list of them that is not empty.
    """

    @lru_cache(maxsize=64)
    def compiled(lengths: tuple[int | None, ...]) -> tuple[QuerySet[Any, Row], Any, str, Any]:
        slots = map(Slot, range(sum(length or 1 for length in lengths)))
        arguments: Any = [[next(slots) for _ in range(length)] if length else next(slots) for length in lengths]
        queryset = build(*arguments)  # type: ignore[call-arg]
        compiler = queryset.query.get_compiler(queryset.db)
        sql, params = compiler.as_sql()
        return queryset, compiler, sql, params

    @wraps(build)
    def run(*arguments: Any) -> list[Row]:
        values = [value for each in arguments for value in (each if isinstance(each, list) else [each])]
        model, built, sql, params = compiled(tuple(len(each) if isinstance(each, list) else None for each in arguments))
        filled = [values[param.place] if isinstance(param, Slot) else param for param in params]
        queryset: Any = model._clone()  # type: ignore[attr-defined]
        compiler = copy(built)
        compiler.connection, compiler.as_sql = connections[model.db], lambda: (sql, filled)
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)

    return run  # type: ignore[return-value]


def the_one(model: type[Settings]) -> Settings:
    """The only row of a table of settings, or its defaults until one is saved."""
    rows: list[Settings] = _query_for(model)()
    return rows[0] if rows else model(pk=1)


@cache
def _query_for(model: type[Model]) -> Callable[[], list[Any]]:
    return prepared(lambda: model._default_manager.filter(pk=1))
