"""What a label model reads from the database beside the threads: authors' earlier replies, and kept vectors."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from cqa_plugin.dates import to_database
from cqa_plugin.models import Answer
from ml.labels.examples import History, Pair, PastReply
from ml.records import Thread
from ranking.models import PairVector


def history_for(threads: Sequence[Thread], limit: int) -> History:
    found: set[tuple[Any, ...]] = set()
    columns = ("author", "created_at", "thread_id", "thread__title", "thread__excerpt", "excerpt")
    for thread in threads if limit else ():
        for reply in thread.replies:
            if reply.author:
                earlier = Answer.objects.filter(author=reply.author, created_at__lt=to_database(reply.created_at))
                found.update(earlier.exclude(thread=thread.id).order_by("-created_at").values_list(*columns)[:limit])
    return History(PastReply(author, at.timestamp(), thread, Pair(*texts)) for author, at, thread, *texts in found)


class KeptVectors:
    def __init__(self, model_checksum: str) -> None:
        self.prefix = model_checksum[:16]

    def get(self, digests: Collection[str]) -> Mapping[str, bytes]:
        rows = PairVector.objects.in_bulk([self.prefix + digest for digest in digests])
        return {key.removeprefix(self.prefix): bytes(row.data) for key, row in rows.items()}

    def put(self, vectors: Mapping[str, bytes]) -> None:
        rows = [PairVector(key=self.prefix + digest, data=data) for digest, data in sorted(vectors.items())]
        PairVector.objects.bulk_create(rows, ignore_conflicts=True)
