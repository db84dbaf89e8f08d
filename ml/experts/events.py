"""All that the invitee model may know of a forum: who asked what, and who answered when."""

from collections.abc import Iterable
from typing import NamedTuple

from ml.errors import BadFile
from ml.records import Post, Thread
from ml.text import prose


class Asked(NamedTuple):
    thread: str
    time: float
    asker: str | None
    title: str
    body: str
    tags: tuple[str, ...]


class Answered(NamedTuple):
    thread: str
    time: float
    member: str
    text: str = ""


Event = Asked | Answered


def in_order(events: Iterable[Event]) -> list[Event]:
    """By time. An answer given in the very instant of a question was not yet known to its asker."""
    return sorted(events, key=lambda event: (event.time, isinstance(event, Answered)))


def to_events(threads: Iterable[Thread]) -> list[Event]:
    """Labels, votes and accepted marks stay behind: a file does not say when they were made."""
    events: list[Event] = []
    for thread in threads:
        asked_at = _time(thread)
        events.append(
            Asked(thread.id, asked_at, thread.author, thread.title, prose(thread).excerpt, tuple(thread.tags))
        )
        events += [
            # Merged threads hold replies that are older than their question.
            Answered(thread.id, max(asked_at, _time(reply)), reply.author, prose(reply).excerpt)
            for reply in thread.replies
            if reply.author
        ]
    return in_order(events)


def _time(post: Post) -> float:
    if not post.created_at:
        raise BadFile(f"Post {post.id} has no date. Ranking members needs the date of every question and reply.")
    return post.created_at.timestamp()
