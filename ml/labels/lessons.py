"""What a thread teaches: its labels, and more weakly its accepted reply, its votes and its comments."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ml.labels.examples import Example, History, to_examples
from ml.records import LABELS, Label, Post, Reply, Thread
from ml.text import prose


class Target(NamedTuple):
    chances: tuple[float, ...]  # good, potential, bad
    weight: float


ACCEPTED = Target((0.96, 0.03, 0.01), 0.6)
UPVOTED = Target((0.9, 0.08, 0.02), 0.4)
FOLLOW_UP = Target((0.05, 0.15, 0.8), 0.3)  # a comment by the asker
QUERY = Target((0.1, 0.3, 0.6), 0.2)
REMARK = Target((0.25, 0.5, 0.25), 0.2)
HINT = Target((0.4, 0.45, 0.15), 0.4)  # a comment that suggests something, even as a question
NOTHING = Target((0.0, 0.0, 0.0), 0.0)
LEAST_VOTES = 2
COMMENTS_PER_POST = 2
SHORTENED_SHARE = 0.4
SUGGESTS = re.compile(
    r"\b(have you (tried|looked|checked|considered)|did you (try|check)|why not|how about|what about|maybe|perhaps"
    r"|you (could|can|might|should|need)|try)\b",
    re.IGNORECASE,
)
SENTENCES = re.compile(r".{50,}?[.!。](?=\s|$)")


@dataclass
class Lesson:
    example: Example
    targets: list[Target]
    labels: list[Label | None]
    accepted: int | None
    reply_ids: list[str]


@dataclass(kw_only=True)
class _Comment(Reply):
    pass


def to_lessons(
    threads: Sequence[Thread], history_replies: int, history: History | None = None, *, augment: bool = False
) -> list[Lesson]:
    threads = [_as_conversation(_shortened(thread) if augment else thread) for thread in threads]
    lessons = [
        Lesson(
            example,
            [_target(thread, reply) for reply in thread.replies],
            [reply.label for reply in thread.replies],
            next((index for index, reply in enumerate(thread.replies) if reply.accepted), None),
            [reply.id for reply in thread.replies],
        )
        for thread, example in zip(threads, to_examples(threads, history_replies, history), strict=True)
    ]
    return [lesson for lesson in lessons if any(target.weight for target in lesson.targets)]


def _target(thread: Thread, reply: Reply) -> Target:
    if reply.label:
        return Target(tuple(float(label == reply.label) for label in LABELS), 1.0)
    if isinstance(reply, _Comment):
        if thread.is_by_asker(reply):
            return FOLLOW_UP
        return HINT if SUGGESTS.search(reply.body) else QUERY if "?" in reply.body else REMARK
    if reply.accepted:
        return ACCEPTED
    return UPVOTED if reply.score >= LEAST_VOTES else NOTHING


def _as_conversation(thread: Thread) -> Thread:
    """Comments become replies behind their post, as they would be on a forum that has no comments."""

    def as_replies(comments: list[Post]) -> list[Reply]:
        return [_Comment(**vars(comment)) for comment in comments[:COMMENTS_PER_POST]]

    replies = as_replies(thread.comments)
    for reply in thread.replies:
        replies += [reply, *as_replies(reply.comments)]
    return replace(thread, replies=replies)


def _shortened(thread: Thread) -> Thread:
    """Cut some unlabelled answers to their opening, or the model learns that only long text answers."""
    chance = random.Random(thread.id)

    def shorten(reply: Reply) -> Reply:
        opening = not reply.label and chance.random() < SHORTENED_SHARE and SENTENCES.match(prose(reply).excerpt)
        return replace(reply, body=opening[0], format="text") if opening else reply

    return replace(thread, replies=[shorten(reply) for reply in thread.replies])
