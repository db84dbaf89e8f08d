"""The answer history, as the events that the invitee model reads. A reply labelled Bad is no evidence."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.utils import timezone

from cqa_plugin.models import Answer, AnswerQuerySet, KnownThread
from ml.experts.events import Answered, Asked, Event, in_order
from ml.experts.index import AnswerIndex

SLOWEST_COMMIT = timedelta(minutes=2)  # a change is stamped before its transaction shows it


def asked(thread: KnownThread) -> Asked:
    return Asked(
        thread.id, thread.asked_at.timestamp(), thread.asker or None, thread.title, thread.excerpt, tuple(thread.tags)
    )


def all_events() -> list[Event]:
    questions = map(asked, KnownThread.objects.filter(is_gone=False).iterator())
    return in_order([*questions, *_answered(Answer.objects.all())])


def _answered(answers: AnswerQuerySet) -> Iterator[Answered]:
    rows = answers.showing_expertise().values_list("thread_id", "created_at", "thread__asked_at", "author", "excerpt")
    for thread_id, created_at, asked_at, author, text in rows.iterator():
        yield Answered(thread_id, max(created_at, asked_at).timestamp(), author, text)


class LiveIndex:
    """A worker's index, which reads only the threads that changed since it last looked."""

    def __init__(self) -> None:
        self.looked_at = timezone.now()
        self.applied: dict[str, datetime] = self._changed_lately()
        self.index = AnswerIndex(all_events())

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
