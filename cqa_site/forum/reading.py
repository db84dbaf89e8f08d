"""A thread's posts, arranged for one viewer."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.http import Http404

from cqa_plugin.host import Viewer
from cqa_plugin.models import KnownThread
from cqa_plugin.prepared import prepared
from cqa_site.forum.models import Kind, Post, Question, State, Vote
from ranking.display import Shown, arrange


@dataclass
class Entry:
    post: Post
    comments: list[Post] = field(default_factory=list)
    answers: Post | None = None  # the reply that this one answers
    label: Shown | None = None
    own_vote: int = 0


@dataclass
class Reading:
    opening: Entry
    replies: list[Entry]
    known: KnownThread | None  # None unless the question is public


def known_thread(question_id: int) -> KnownThread | None:
    return next(iter(_known_threads(str(question_id))), None)


def read(viewer: Viewer, question: Question, known: KnownThread | None, tab: str = "best") -> Reading:
    """Replies that are not public come last, for those who may see them."""
    posts = _posts(question.pk)
    if any(post.state != State.PUBLIC for post in posts) or question.state != State.PUBLIC:
        visible = set(question.posts.visible_to(viewer).values_list("pk", flat=True))
        posts = [post for post in posts if post.pk in visible]
    votes = dict(_votes(question.pk, viewer.pk)) if viewer.is_authenticated else {}
    entries, comments = {}, defaultdict[int | None, list[Post]](list)
    for post in posts:
        post.question = question
        if post.kind == Kind.COMMENT:
            comments[post.parent_id].append(post)
        else:
            entries[post.pk] = Entry(post, comments[post.pk], own_vote=votes.get(post.pk, 0))
    for entry in entries.values():
        answered = entries.get(entry.post.reply_to_id or 0)
        entry.answers = answered.post if answered and answered.post.state == State.PUBLIC else None
    opening = next((entry for entry in entries.values() if entry.post.kind == Kind.OPENING), None)
    if not opening:  # it was deleted a moment ago
        raise Http404
    del entries[opening.post.pk]
    replies = []
    for shown in arrange(known, viewer, tab) if known else ():
        if int(shown.id) in entries:
            replies.append(entries.pop(int(shown.id)))
            replies[-1].label = shown
    return Reading(opening, replies + list(entries.values()), known)


@prepared
def _known_threads(thread_id: str) -> QuerySet[KnownThread]:
    return KnownThread.objects.filter(pk=thread_id, is_gone=False)


@prepared
def _posts(question_id: int) -> QuerySet[Post]:
    return Post.objects.filter(question=question_id).select_related("author").order_by("created_at", "id")


@prepared
def _votes(question_id: int, user_id: int) -> QuerySet[Any]:
    return Vote.objects.filter(post__question=question_id, user=user_id).values_list("post", "value")
