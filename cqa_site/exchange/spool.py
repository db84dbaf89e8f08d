"""Reads a whole file to disk before any of it is imported, so that a damaged one changes nothing."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from cqa_site.exchange.models import Origin, Source
from ml.formats import read_threads
from ml.formats.parsing import from_json, to_json
from ml.records import Thread

BATCH_THREADS = 200
ENDINGS = re.compile(r"(\.(7z|zip|gz|jsonl?|xml|csv|tsv|txt))+$", re.IGNORECASE)
HOST_NAME = re.compile(r"([a-z0-9-]+\.)+(com|net|org)")


class Spool:
    def __init__(self, path: Path, file: IO[bytes], skipped: Counter[str], on_read: Callable[[], None]) -> None:
        self.path, self.file, self.size = path, file, 0
        for thread in read_threads(path, skipped):
            file.write(to_json(thread) + b"\n")
            self.size += 1
            on_read()

    def batches(self) -> Iterator[list[Thread]]:
        self.file.seek(0)
        while lines := list(islice(self.file, BATCH_THREADS)):
            yield [from_json(line) for line in lines]

    def source(self, name: str = "") -> Source:
        """Unless it is named, a forum is known again by its threads, whatever its file is called now."""
        if name:
            return Source.objects.filter(name=name).first() or Source(name=name)
        agreement: Counter[int] = Counter()
        for batch in self.batches() if Source.objects.exists() else ():
            prints = {thread.id: fingerprint(thread) for thread in batch}
            known = Origin.objects.filter(thread__in=prints, key="").values_list("source", "thread", "fingerprint")
            for source_id, thread_id, found in known:
                agreement[source_id] += 1 if found == prints[thread_id] else -1
        for source_id, balance in agreement.most_common(1):
            if balance >= 0:
                return Source.objects.get(pk=source_id)
        name = ENDINGS.sub("", self.path.resolve().name)
        continued = Source.objects.filter(name=name).exclude(pk__in=agreement).first()
        return continued or Source(name=name, site_url=f"https://{name}" if HOST_NAME.fullmatch(name) else "")


def fingerprint(thread: Thread) -> str:
    return hashlib.blake2b(f"{thread.created_at} {thread.title}".encode(), digest_size=16).hexdigest()
