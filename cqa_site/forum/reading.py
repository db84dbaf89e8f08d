"""A thread's posts, arranged for one viewer."""

from collections import defaultdict
from dataclasses import dataclass, field

from cqa_plugin.host import Viewer
from cqa_plugin.models import KnownThread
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


def read(viewer: Viewer, question: Question, tab: str = "best") -> Reading:
    """Replies that are not public come last, for those who may see them."""
    posts = question.posts.visible_to(viewer).select_related("author").order_by("created_at", "id")
    votes = (
        dict(Vote.objects.filter(post__question=question, user=viewer).values_list("post", "value"))
        if viewer.is_authenticated
        else {}
    )
    entries, comments = {}, defaultdict[int | None, list[Post]](list)
    for post in posts:
        if post.kind == Kind.COMMENT:
            comments[post.parent_id].append(post)
        else:
            entries[post.pk] = Entry(post, comments[post.pk], own_vote=votes.get(post.pk, 0))
    for entry in entries.values():
        answered = entries.get(entry.post.reply_to_id or 0)
        entry.answers = answered.post if answered and answered.post.state == State.PUBLIC else None
    opening = entries.pop(next(key for key, entry in entries.items() if entry.post.kind == Kind.OPENING))
    known = KnownThread.objects.filter(pk=question.pk, is_gone=False).first()
    replies = []
    for shown in arrange(known, viewer, tab) if known else ():
        if int(shown.id) in entries:
            replies.append(entries.pop(int(shown.id)))
            replies[-1].label = shown
    return Reading(opening, replies + list(entries.values()), known)
