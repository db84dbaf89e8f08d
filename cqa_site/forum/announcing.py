"""What follows from any write to a thread: its counters, the search index, and the labels and invitees."""

from collections.abc import Collection, Iterable

from django.db.models import Count, Max

from cqa_plugin import bulk
from cqa_plugin.changes import threads_changed
from cqa_plugin.models import Priority
from cqa_site.forum.models import Kind, Post, Question, State, Tag
from cqa_site.search import index

BATCH = 200


def announce(question: Question, changed_posts: Iterable[int] = (), priority: Priority = Priority.LIVE) -> None:
    """The question must be locked. `changed_posts` are those whose text or visibility changed."""
    posts = Post.objects.filter(question=question)
    opening = posts.values("state", "score", "created_at").get(kind=Kind.OPENING)
    replies = posts.filter(kind=Kind.REPLY, state=State.PUBLIC).aggregate(count=Count("pk"), last=Max("created_at"))
    if (is_public := opening["state"] == State.PUBLIC) != (question.state == State.PUBLIC):
        bulk.add(Tag, "uses", dict.fromkeys(question.tags.values_list("pk", flat=True), 1 if is_public else -1))
    question.state, question.score = opening["state"], opening["score"]
    question.reply_count, question.active_at = replies["count"], replies["last"] or opening["created_at"]
    question.save(update_fields=["state", "score", "reply_count", "active_at"])
    index.refresh(list(changed_posts))
    threads_changed([str(question.pk)], priority)


def announce_many(question_ids: Collection[int]) -> None:
    """For a change that leaves text and counters as they are."""
    ids = sorted(map(str, question_ids))
    for start in range(0, len(ids), BATCH):
        threads_changed(ids[start : start + BATCH], Priority.BULK)
