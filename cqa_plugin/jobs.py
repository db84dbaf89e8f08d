"""Marks threads as needing scores, and works through the marks."""

import logging
import time
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import islice
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from cqa_plugin import nudges
from cqa_plugin.abilities import Ability
from cqa_plugin.bulk import upsert
from cqa_plugin.models import AbilityState, KnownThread, Mark, Priority
from cqa_plugin.prepared import prepared

BATCH_THREADS = {Priority.LIVE: 8, Priority.BULK: 32}
RECENT, LEAST_RECENT = timedelta(days=30), 25  # the threads that batch scoring takes first
FIRST_LEASE = timedelta(seconds=45)  # doubles with each attempt, so a slow thread ends and a failing one backs off
TURN_SECONDS = 10  # then other messages on the queue get their turn
logger = logging.getLogger(__name__)


def mark(kind: str, threads: Iterable[KnownThread], priority: Priority) -> None:
    """Marking again voids a worker's lease, so a result from older text is never stored."""
    marks = [Mark(kind=kind, thread=thread, priority=priority, active_at=thread.active_at) for thread in threads]
    if marks:
        renewed = [
            "active_at",
            "marked_at",
            "lease",
            "free_at",
            "attempts",
            *(["priority"] if priority == Priority.LIVE else []),
        ]
        upsert(Mark, marks, renewed, unique=["kind", "thread"])
        nudges.to_score(kind, priority)


def is_marked(kind: str, thread: KnownThread) -> bool:
    return bool(_marks(kind, thread.id))


@prepared
def _marks(kind: str, thread_id: str) -> QuerySet[Mark]:
    return Mark.objects.filter(kind=kind, thread=thread_id)


def due(kind: str, priority: int) -> QuerySet[Mark]:
    return Mark.objects.filter(kind=kind, priority=priority, free_at__lte=timezone.now())


def work(ability: Ability, priority: Priority) -> int:
    """Score marked threads for one turn, and return how many."""
    kind, done, deadline = ability.kind, 0, time.monotonic() + TURN_SECONDS
    if priority == Priority.BULK:
        _mark_for_rescoring(ability)
        if not due(kind, priority).exists():
            return 0
    has_passed_on = False
    # A live worker prepares even with nothing to score, to be warm and to find problems early.
    while ability.engine.prepare():
        lease, thread_ids = _claim(kind, priority)
        if not has_passed_on and due(kind, priority).exists():
            nudges.to_score(kind, priority)  # for an idle worker, or else for this one's next turn
            has_passed_on = True
        try:
            done += _score(ability, lease, thread_ids) if thread_ids else 0
        except Exception:  # the marks stay, and are tried one by one when the lease ends
            logger.exception("Scoring threads %s for %s failed.", thread_ids, kind)
        if not due(kind, priority).exists():
            return done
        if time.monotonic() > deadline:
            break
    if not has_passed_on:
        nudges.to_score(kind, priority)
    return done


def _claim(kind: str, priority: Priority) -> tuple[UUID, list[str]]:
    waiting, size = due(kind, priority).values_list("id", "attempts"), BATCH_THREADS[priority]
    recent = waiting.filter(active_at__gte=_recent_from()) if priority == Priority.BULK else waiting
    # The rest go oldest first: then an author's earlier replies have been encoded, each with its thread.
    wanted = dict(recent.order_by("-active_at")[:size]) or dict(waiting.order_by("active_at")[:size])
    if retried := [(key, attempts) for key, attempts in wanted.items() if attempts]:
        wanted = dict(retried[:1])  # alone, in case it is the one that fails
    lease, until = uuid4(), timezone.now() + FIRST_LEASE * 2 ** min(7, max(wanted.values(), default=0))
    due(kind, priority).filter(id__in=wanted).update(lease=lease, free_at=until, attempts=F("attempts") + 1)
    return lease, list(Mark.objects.filter(id__in=wanted, lease=lease).values_list("thread_id", flat=True))


def _recent_from() -> datetime:
    latest = KnownThread.objects.order_by("-active_at").values_list("active_at", flat=True)[:LEAST_RECENT]
    return min([timezone.now() - RECENT, *latest])


def _score(ability: Ability, lease: UUID, thread_ids: list[str]) -> int:
    results = ability.engine.score(thread_ids)
    with transaction.atomic():
        KnownThread.objects.filter(id__in=thread_ids).locked()
        held = Mark.objects.filter(kind=ability.kind, thread__in=thread_ids, lease=lease)
        current = {mark.thread_id: mark for mark in held.select_for_update()}
        ability.engine.store({key: result for key, result in results.items() if key in current})
        held.delete()
    if waits := [
        (timezone.now() - each.marked_at).total_seconds() for each in current.values() if each.priority == Priority.LIVE
    ]:
        totals = {"live_results": F("live_results") + len(waits), "live_seconds": F("live_seconds") + sum(waits)}
        AbilityState.objects.filter(kind=ability.kind).update(**totals)
    return len(current)


def _mark_for_rescoring(ability: Ability) -> None:
    wanted = AbilityState.objects.filter(kind=ability.kind, needs_rescoring=True)
    if not wanted.exists():
        return
    with transaction.atomic():  # so that a worker killed here leaves the request standing
        if wanted.update(needs_rescoring=False):
            threads = ability.threads_to_rescore().only("active_at").order_by("id").iterator()
            while chunk := list(islice(threads, 2000)):
                mark(ability.kind, chunk, Priority.BULK)
