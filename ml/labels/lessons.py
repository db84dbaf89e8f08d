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
FOLLOW_UP = Target((0.03, 0.12, 0.85), 0.4)  # a comment by the asker, or one that asks
REMARK = Target((0.2, 0.45, 0.35), 0.2)
NOTHING = Target((0.0, 0.0, 0.0), 0.0)
LEAST_VOTES = 2
COMMENTS_PER_POST = 2
SHORTENED_SHARE = 0.4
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
        return FOLLOW_UP if thread.is_by_asker(reply) or "?" in reply.body else REMARK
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
