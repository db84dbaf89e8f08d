"""The two databases' text indexes behind one interface. Terms hold no quotes or spaces."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain, count
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import BooleanField, FloatField, QuerySet
from django.db.models.expressions import RawSQL

from cqa_site.search.models import Document


class Terms(NamedTuple):
    title: list[str]  # of an opening post
    body: list[str]
    context: list[str]  # the title, for a reply or comment


class Engine(ABC):
    @abstractmethod
    def add(self, documents: dict[int, Terms]) -> None: ...

    @abstractmethod
    def query(self, terms: Sequence[str], *, in_title: bool) -> str:
        """For the posts that have all the terms."""

    @abstractmethod
    def matching(self, query: str, *, in_title: bool) -> QuerySet[Any]:
        """Each with a `relevance`, which is higher for a better one."""


class Sqlite(Engine):
    def add(self, documents: dict[int, Terms]) -> None:
        rows: list[Any] = [(key, *map(" ".join, terms)) for key, terms in documents.items()]
        with connection.cursor() as cursor:
            cursor.executemany(
                "INSERT INTO cqa_search_document (rowid, title, body, context) VALUES (%s, %s, %s, %s)", rows
            )

    def query(self, terms: Sequence[str], *, in_title: bool) -> str:
        return " AND ".join(f'title: "{term}"' if in_title else f'"{term}"' for term in terms)

    def matching(self, query: str, *, in_title: bool) -> QuerySet[Any]:
        matches = RawSQL("cqa_search_document MATCH %s", [query], BooleanField())
        relevance = RawSQL("-bm25(cqa_search_document, 8, 1, 0.2)", [], FloatField())
        return Document.objects.filter(matches).alias(relevance=relevance)


class Postgres(Engine):
    def add(self, documents: dict[int, Terms]) -> None:
        with connection.cursor() as cursor:
            cursor.execute(
                "INSERT INTO cqa_search_document SELECT * FROM unnest(%s::bigint[], %s::tsvector[])",
                [list(documents), [self._vector(terms) for terms in documents.values()]],
            )

    def query(self, terms: Sequence[str], *, in_title: bool) -> str:
        return " & ".join(f"'{term}'" for term in terms)

    def matching(self, query: str, *, in_title: bool) -> QuerySet[Any]:
        matches = RawSQL(
            f"cqa_search_document.{'title' if in_title else 'terms'} @@ %s::tsquery", [query], BooleanField()
        )
        relevance = RawSQL("ts_rank(terms, %s::tsquery, 1)", [query], FloatField())
        return Document.objects.filter(matches).alias(relevance=relevance)

    def _vector(self, terms: Terms) -> str:
        places = count(1)
        parts = (map(f"'{{}}':{{}}{weight}".format, part, places) for part, weight in zip(terms, "ACD", strict=True))
        return " ".join(chain(*parts))


def engine() -> Engine:
    return Postgres() if connection.vendor == "postgresql" else Sqlite()
