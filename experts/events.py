"""The answer history, as the events that the invitee model reads. A reply labelled Bad is no evidence."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.utils import timezone

from cqa_plugin.models import Answer, AnswerQuerySet, KnownThread
from ml.experts.events import Answered, Asked, Event, in_order
from ml.experts.index import AnswerIndex

MOST_THREADS, MOST_REPLIES = 30_000, 100_000
MOST_CHANGES = 5_000
SLOWEST_COMMIT = timedelta(minutes=2)  # a change is stamped before its transaction shows it


def asked(thread: KnownThread) -> Asked:
    return Asked(
        thread.id, thread.asked_at.timestamp(), thread.asker or None, thread.title, thread.excerpt, tuple(thread.tags)
    )


def latest_events() -> list[Event]:
    """Those of the most recently active threads, which bounds memory on a site of any size."""
    threads = KnownThread.objects.filter(is_gone=False, active_at__gte=_horizon())
    return in_order([*map(asked, threads.iterator()), *_answered(Answer.objects.filter(thread__in=threads))])


def _horizon() -> datetime:
    by_activity = KnownThread.objects.order_by("-active_at").values_list("active_at", flat=True)
    answers = Answer.objects.order_by("-thread__active_at").values_list("thread__active_at", flat=True)
    edges = [*by_activity[MOST_THREADS : MOST_THREADS + 1], *answers[MOST_REPLIES : MOST_REPLIES + 1]]
    return max(edges, default=by_activity.last() or timezone.now())


def _answered(answers: AnswerQuerySet) -> Iterator[Answered]:
    rows = answers.showing_expertise().values_list("thread_id", "created_at", "thread__asked_at", "author", "excerpt")
    for thread_id, created_at, asked_at, author, text in rows.iterator():
        yield Answered(thread_id, max(created_at, asked_at).timestamp(), author, text)


class LiveIndex:
    """A worker's index, which reads only the threads that changed since it last looked."""

    def __init__(self) -> None:
        self.looked_at = timezone.now()
        self.applied: dict[str, datetime] = self._changed_lately()
        self.index, self.unread = AnswerIndex(), deque(latest_events())
        self.room = len(self.unread) + MOST_THREADS

    def build_for(self, seconds: float) -> bool:
        """Whether it is whole now."""
        deadline = time.monotonic() + seconds
        while self.unread and time.monotonic() < deadline:
            self.index.add(self.unread.popleft())
        return not self.unread

    @property
    def is_outgrown(self) -> bool:
        """As after an import, or once batch scoring has changed many threads. Building it anew is then quicker."""
        changed = KnownThread.objects.filter(changed_at__gt=self.looked_at)
        return changed[MOST_CHANGES:].exists() or len(self.index.questions) > self.room

    def fresh(self) -> AnswerIndex:
        now, changed = timezone.now(), self._changed_lately()
        stale = [key for key, changed_at in changed.items() if self.applied.get(key) != changed_at]
        for start in range(0, len(stale), 500):
            batch = stale[start : start + 500]
            answers = defaultdict(list)
            for answer in _answered(Answer.objects.filter(thread__in=batch)):
                answers[answer.thread].append(answer)
            for thread in KnownThread.objects.filter(id__in=batch):
                self.index.replace(thread.id, None if thread.is_gone else asked(thread), answers[thread.id])
        self.looked_at, self.applied = now, changed
        return self.index

    def _changed_lately(self) -> dict[str, datetime]:
        threads = KnownThread.objects.filter(changed_at__gt=self.looked_at - SLOWEST_COMMIT)
        return dict(threads.order_by("changed_at").values_list("id", "changed_at"))
