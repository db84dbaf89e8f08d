"""What a label model reads from the database beside the threads: authors' earlier replies, and kept vectors."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from cqa_plugin.dates import to_database
from cqa_plugin.models import Answer
from cqa_plugin.prepared import prepared
from ml.labels.examples import History, Pair, PastReply
from ml.records import Thread
from ranking.models import PairVector


def history_for(threads: Sequence[Thread], limit: int) -> History:
    found: set[tuple[Any, ...]] = set()
    for thread in threads if limit else ():
        for reply in thread.replies:
            if reply.author:
                before = connection.ops.adapt_datetimefield_value(to_database(reply.created_at))
                found.update(_query_of_earlier(limit)(reply.author, before, thread.id))
    return History(PastReply(author, at.timestamp(), thread, Pair(*texts)) for author, at, thread, *texts in found)


@cache
def _query_of_earlier(limit: int) -> Callable[[str, Any, str], list[Any]]:
    @prepared
    def earlier(author: str, before: Any, thread_id: str) -> QuerySet[Any]:
        answers = Answer.objects.filter(author=author, created_at__lt=before).exclude(thread=thread_id)
        columns = ("author", "created_at", "thread_id", "thread__title", "thread__excerpt", "excerpt")
        return answers.order_by("-created_at").values_list(*columns)[:limit]

    return earlier


class KeptVectors:
    def __init__(self, model_checksum: str) -> None:
        self.prefix = model_checksum[:16]

    def get(self, digests: Collection[str]) -> Mapping[str, bytes]:
        rows = PairVector.objects.in_bulk([self.prefix + digest for digest in digests])
        return {key.removeprefix(self.prefix): bytes(row.data) for key, row in rows.items()}

    def put(self, vectors: Mapping[str, bytes]) -> None:
        rows = [PairVector(key=self.prefix + digest, data=data) for digest, data in sorted(vectors.items())]
        PairVector.objects.bulk_create(rows, ignore_conflicts=True)
