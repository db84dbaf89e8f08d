"""The one path from a thread record to what a label model reads, in training and in serving alike."""

import hashlib
import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ml.records import Thread
from ml.text import Prose, prose

THANKS = re.compile(
    r"\b(thank|thanx|thx|tnx|cheers|appreciate|works? (now|great|fine|perfectly)|(that|it|this) (worked|works|fixed))"
    r"|谢谢|感谢|ありがと",
    re.IGNORECASE,
)
SOLVED = re.compile(
    r"\b(solved|fixed|figured|resolved|solution|never ?mind|got it|found (it|the|out))\b", re.IGNORECASE
)


class Pair(NamedTuple):
    """The texts on which a reply's vector depends."""

    title: str
    body: str
    reply: str

    @property
    def question(self) -> str:
        return f"{self.title} {self.body}"

    @property
    def digest(self) -> str:
        return hashlib.blake2b("\0".join(self).encode(), digest_size=16).hexdigest()


class Facts(NamedTuple):
    by_asker: float
    position: float
    is_first: float
    is_last: float
    author_repeats: float
    length: float
    has_link: float
    has_code: float
    has_question_mark: float
    says_thanks: float
    says_solved: float
    asker_is_next: float
    thanked_next: float


@dataclass
class Example:
    """A thread as parallel lists, with one entry per reply."""

    pairs: list[Pair]
    facts: list[Facts]
    histories: list[tuple[Pair, ...]]  # each newest first


class PastReply(NamedTuple):
    author: str
    time: float
    thread: str
    pair: Pair


class History:
    """Authors' replies, from which a reply sees only earlier ones in other threads."""

    def __init__(self, replies: Iterable[PastReply]) -> None:
        self._by_author: dict[str, list[PastReply]] = defaultdict(list)
        for reply in sorted(replies):
            self._by_author[reply.author].append(reply)

    def before(self, author: str | None, time: float, thread: str, limit: int) -> tuple[Pair, ...]:
        replies = self._by_author.get(author, []) if author else []
        end = bisect_left(replies, time, key=lambda reply: reply.time)
        earlier = (replies[index] for index in range(end - 1, -1, -1))
        return tuple(islice((reply.pair for reply in earlier if reply.thread != thread), limit))


def to_examples(threads: Sequence[Thread], history_replies: int, history: History | None = None) -> list[Example]:
    """Without a `history`, the threads are a whole forum and are each other's history."""
    examples = [_without_history(thread) for thread in threads]
    times = _reply_times(threads)
    history = history or History(
        PastReply(reply.author, time, thread.id, pair)
        for thread, example, thread_times in zip(threads, examples, times, strict=True)
        for reply, pair, time in zip(thread.replies, example.pairs, thread_times, strict=True)
        if reply.author
    )
    for thread, example, thread_times in zip(threads, examples, times, strict=True):
        example.histories = [
            history.before(reply.author, time, thread.id, history_replies)
            for reply, time in zip(thread.replies, thread_times, strict=True)
        ]
    return examples


def _reply_times(threads: Sequence[Thread]) -> list[list[float]]:
    """Where replies have no dates, earlier means earlier in the file."""
    dated = [[reply.created_at.timestamp() for reply in thread.replies if reply.created_at] for thread in threads]
    if all(len(times) == len(thread.replies) for times, thread in zip(dated, threads, strict=True)):
        return dated
    return [[float(place)] * len(thread.replies) for place, thread in enumerate(threads)]


def _without_history(thread: Thread) -> Example:
    body = prose(thread).excerpt
    texts = [prose(reply) for reply in thread.replies]
    return Example([Pair(thread.title, body, text.excerpt) for text in texts], _facts(thread, texts), [])


def _facts(thread: Thread, texts: list[Prose]) -> list[Facts]:
    by_asker = [thread.is_by_asker(reply) for reply in thread.replies] + [False]
    thanks = [bool(THANKS.search(text.excerpt)) for text in texts] + [False]
    earlier: Counter[str | None] = Counter()
    facts = []
    for index, (reply, text) in enumerate(zip(thread.replies, texts, strict=True)):
        asker_is_next = by_asker[index + 1] and not by_asker[index]
        facts.append(
            Facts(
                by_asker=by_asker[index],
                position=math.log1p(min(index, 30)) / 2,
                is_first=index == 0,
                is_last=index == len(texts) - 1,
                author_repeats=math.log1p(min(earlier[reply.author], 5)),
                length=(math.log(20 + min(text.length, 5000)) - 5) / 2,
                has_link=text.has_link,
                has_code=text.has_code,
                has_question_mark="?" in text.excerpt or "？" in text.excerpt,
                says_thanks=thanks[index],
                says_solved=by_asker[index] and bool(SOLVED.search(text.excerpt)),
                asker_is_next=asker_is_next,
                thanked_next=asker_is_next and thanks[index + 1],
            )
        )
        earlier[reply.author] += reply.author is not None
    return facts
