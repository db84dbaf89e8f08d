"""What each database needs to plan the site's queries well."""

from typing import Any

from django.db import connection


def plan_for_short_queries(connection: Any, **_: Any) -> None:
    """On a large site, Postgres would spend longer compiling a page's query or starting helpers than running it."""
    if connection.vendor == "postgresql":
        with connection.connection.cursor() as cursor:
            cursor.execute("SET jit = off; SET max_parallel_workers_per_gather = 0; SET random_page_cost = 1.5")


def refresh_statistics() -> None:
    """Postgres does this by itself."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
