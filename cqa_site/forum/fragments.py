"""Parts of pages that many people see alike, kept in each web process.

A key holds the thread's stamp, which is read from the database for every request, so no part is ever stale.
The stamp must be read before what the part is made from.
"""

import pickle
import threading
import zlib
from collections.abc import Hashable
from typing import Any, TypeVar
from uuid import uuid4

from cachetools import LRUCache
from django.db import transaction
from django.db.models import CharField, QuerySet
from django.db.models.functions import Cast
from django.http import HttpResponse
from django.utils.translation import get_language

from cqa_plugin.models import KnownThread
from cqa_site.forum.models import Question

MOST_BYTES = 24 << 20
ENTRY_BYTES = 500  # beside its value
Part = TypeVar("Part")
_kept = LRUCache[Hashable, bytes](MOST_BYTES, lambda packed: ENTRY_BYTES + len(packed))
_lock = threading.Lock()


def find(*key: Hashable) -> Any:
    with _lock:
        packed = _kept.get((get_language(), *key))
    return packed and pickle.loads(zlib.decompress(packed))


def keep(part: Part, *key: Hashable) -> Part:
    packed = zlib.compress(pickle.dumps(part), 1)
    if len(packed) < MOST_BYTES // 10:
        with _lock:
            _kept[get_language(), *key] = packed
    return part


def with_status(response: HttpResponse, *, is_hit: bool) -> HttpResponse:
    response["Cache-Status"] = "cqa; hit" if is_hit else "cqa; fwd=miss"  # RFC 9211
    return response


@transaction.atomic
def restamp(questions: QuerySet[Question]) -> None:
    """For a change that shows on threads but is made elsewhere, as to a member or a tag."""
    threads = KnownThread.objects.filter(id__in=questions.values(key=Cast("pk", CharField())))
    list(threads.select_for_update().order_by("id").values_list("id"))  # in the order that every writer locks in
    threads.update(stamp=uuid4())
