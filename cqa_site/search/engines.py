"""The two databases' text indexes behind one interface. Terms hold no quotes or spaces."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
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
    def with_all(self, terms: Sequence[str]) -> QuerySet[Document]:
        """Best first."""

    @abstractmethod
    def titled_with_any(self, terms: Sequence[str]) -> QuerySet[Document]:
        """Best first."""


class Sqlite(Engine):
    def add(self, documents: dict[int, Terms]) -> None:
        rows: list[Any] = [(key, *map(" ".join, terms)) for key, terms in documents.items()]
        with connection.cursor() as cursor:
            cursor.executemany(
                "INSERT INTO cqa_search_document (rowid, title, body, context) VALUES (%s, %s, %s, %s)", rows
            )

    def with_all(self, terms: Sequence[str]) -> QuerySet[Document]:
        return self._matching(" AND ".join(f'"{term}"' for term in terms))

    def titled_with_any(self, terms: Sequence[str]) -> QuerySet[Document]:
        return self._matching(" OR ".join(f'title: "{term}"' for term in terms))

    def _matching(self, query: str) -> QuerySet[Document]:
        matches = RawSQL("cqa_search_document MATCH %s", [query], BooleanField())
        return Document.objects.filter(matches).order_by(
            RawSQL("bm25(cqa_search_document, 8, 1, 0.2)", [], FloatField())
        )


class Postgres(Engine):
    def add(self, documents: dict[int, Terms]) -> None:
        with connection.cursor() as cursor:
            cursor.execute(
                "INSERT INTO cqa_search_document SELECT * FROM unnest(%s::bigint[], %s::tsvector[])",
                [list(documents), [self._vector(terms) for terms in documents.values()]],
            )

    def with_all(self, terms: Sequence[str]) -> QuerySet[Document]:
        return self._matching(" & ".join(f"'{term}'" for term in terms), "ts_rank(terms, %s::tsquery, 1)")

    def titled_with_any(self, terms: Sequence[str]) -> QuerySet[Document]:
        return self._matching(" | ".join(f"'{term}':A" for term in terms), "ts_rank('{0,0,0,1}', terms, %s::tsquery)")

    def _matching(self, query: str, rank: str) -> QuerySet[Document]:
        matches = RawSQL("terms @@ %s::tsquery", [query], BooleanField())
        return Document.objects.filter(matches).order_by(RawSQL(rank, [query], FloatField()).desc(), "pk")

    def _vector(self, terms: Terms) -> str:
        places = defaultdict(list)
        weighted = ((term, weight) for part, weight in zip(terms, "ACD", strict=True) for term in part)
        for place, (term, weight) in enumerate(weighted, 1):
            places[term].append(f"{place}{weight}")
        return " ".join(f"'{term}':{','.join(found[:20])}" for term, found in places.items())


def engine() -> Engine:
    return Postgres() if connection.vendor == "postgresql" else Sqlite()
