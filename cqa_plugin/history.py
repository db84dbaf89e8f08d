"""Keeps the answer history equal to the host's threads."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from uuid import uuid4

from django.utils import timezone

from cqa_plugin.abilities import Change
from cqa_plugin.bulk import upsert
from cqa_plugin.dates import to_database
from cqa_plugin.models import Answer, KnownThread
from ml.records import Thread
from ml.text import prose

ANSWER_FIELDS = ("thread_id", "author", "created_at", "position", "digest", "votes", "accepted")


def record(known_threads: Sequence[KnownThread], threads: Mapping[str, Thread]) -> list[Change]:
    """The threads must be locked. One that is missing from `threads` is gone."""
    stored = Answer.objects.filter(thread__in=known_threads).values_list("id", *ANSWER_FIELDS)
    before = {row[0]: dict(zip(ANSWER_FIELDS, row[1:], strict=True)) for row in stored}
    changes, rewritten = [], []
    for known in known_threads:
        thread = threads.get(known.id)
        change = Change(known, thread, known.is_gone and thread is not None, False, [], [])
        digests = []
        for position, reply in enumerate(thread.replies if thread else ()):
            now = {
                "thread_id": known.id,
                "author": reply.author or "",
                "created_at": to_database(reply.created_at),
                "position": position,
                "digest": _digest(reply.format, reply.body),
                "votes": reply.score,
                "accepted": reply.accepted,
            }
            digests.append((reply.id, reply.author, now["digest"]))
            old = before.pop(reply.id, None)
            if old is None or old["digest"] != now["digest"]:
                change.written.append(reply)
                rewritten.append(Answer(id=reply.id, excerpt=prose(reply).excerpt, **now))
            elif old != now:
                change.revotes.append(reply)
                Answer.objects.filter(id=reply.id).update(**now)
        previous_digest = known.digest
        _describe(known, thread, digests)
        change.affects_labels = known.digest != previous_digest
        changes.append(change)
    Answer.objects.filter(id__in=before).delete()
    upsert(KnownThread, known_threads, [field.name for field in KnownThread._meta.fields if not field.primary_key])
    upsert(Answer, rewritten, ["excerpt", *ANSWER_FIELDS])
    return changes


def set_labels(labels: Mapping[str, str], thread_ids: Collection[str]) -> None:
    """Note replies' current labels. Their threads must be locked."""
    by_label = defaultdict(list)
    for reply_id, label in labels.items():
        by_label[label].append(reply_id)
    updates = [
        Answer.objects.filter(id__in=ids).exclude(label=label).update(label=label) for label, ids in by_label.items()
    ]
    changed = {"changed_at": timezone.now()} if any(updates) else {}
    KnownThread.objects.filter(id__in=thread_ids).update(stamp=uuid4(), **changed)


def _describe(known: KnownThread, thread: Thread | None, reply_digests: Sequence[object]) -> None:
    known.is_gone, known.changed_at, known.stamp = thread is None, timezone.now(), uuid4()
    if thread is None:
        known.title = known.excerpt = known.asker = known.digest = ""
        known.tags = []
        return
    known.scope, known.title, known.tags, known.asker = thread.scope, thread.title, thread.tags, thread.author or ""
    known.excerpt = prose(thread).excerpt
    known.asked_at = to_database(thread.created_at)
    known.active_at = to_database((thread.replies[-1] if thread.replies else thread).created_at)
    known.solved = any(reply.accepted for reply in thread.replies)
    known.discussion, known.closed = thread.discussion, thread.closed
    known.digest = _digest(thread.title, known.excerpt, thread.author, thread.discussion, reply_digests)


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()
