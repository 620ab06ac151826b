"""Queries on the path of every save. Django takes ten times as long to build one as to run it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar

from django.db.models import Model, QuerySet

P = ParamSpec("P")
M = TypeVar("M", bound=Model)


def prepared(build: Callable[P, QuerySet[M]]) -> Callable[P, list[M]]:
    """Turn a function that builds a query into one that runs it, keeping the SQL for next time.

    No result is kept. The SQL must follow from the arguments alone, of which a model instance
    counts only by its id, and must select whole rows with no `select_related`.
    """

    @lru_cache(maxsize=4096)
    def compiled(*args: Any, **kwargs: Any) -> tuple[type[M], str, tuple[Any, ...]]:
        rows = build(*args, **kwargs)
        return rows.model, *rows.query.sql_with_params()

    def run(*args: Any, **kwargs: Any) -> list[M]:
        model, sql, params = compiled(*args, **kwargs)
        return list(model._base_manager.raw(sql, params))

    return run
