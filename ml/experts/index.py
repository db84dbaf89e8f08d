"""The answer history in memory, updated event by event. A replay and a live site use the same one."""

from array import array
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ml.experts.events import Answered, Asked, Event
from ml.experts.similarity import SimilarityIndex
from ml.text import words

RECENT_QUESTIONS = 6
MAIN_TAGS = 5
BODY_WORDS = 120
REMEMBERED_ANSWERS = 300  # per member; older ones count only towards their total
ANSWER = np.dtype([("member", "i4"), ("question", "i4"), ("asker", "i4"), ("time", "f8"), ("delay", "f4")])
NOBODY = -1


class Subject(NamedTuple):
    title: str
    tags: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Interests:
    """What MDSIUR reads of a member. Compared by identity, so that a batch encodes each once."""

    recent: tuple[Subject, ...]  # newest first
    tags: tuple[str, ...]


@dataclass(slots=True)
class Member:
    id: str
    row: int
    answers: "array[int]" = field(default_factory=lambda: array("i"))  # oldest first
    questions_asked: int = 0
    last_asked: float = -np.inf
    interests: Interests | None = None


@dataclass(slots=True)
class Question:
    thread: str
    row: int
    time: float
    asker: int
    subject: Subject
    content: int
    answers: dict[int, int] = field(default_factory=dict)  # member row: answer row


def question_terms(asked: Asked) -> list[str]:
    return 2 * words(asked.title) + words(asked.body)[:BODY_WORDS]


class AnswerIndex:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.members: list[Member] = []
        self.questions: list[Question] = []
        self.answers = np.zeros(1024, ANSWER)
        self.timeline = array("i")  # answer rows, oldest first
        self.question_texts, self.question_tags, self.answer_texts = (SimilarityIndex() for _ in range(3))
        self._member_of: dict[str, Member] = {}
        self._question_of: dict[str, Question] = {}
        for event in events:
            self.add(event)

    def member(self, member_id: str) -> Member:
        if member_id not in self._member_of:
            self.members.append(Member(member_id, len(self.members)))
            self._member_of[member_id] = self.members[-1]
        return self._member_of[member_id]

    def add(self, event: Event) -> None:
        if isinstance(event, Asked):
            self._add_question(event)
        elif event.thread in self._question_of:
            self._add_answer(event)

    def replace(self, thread: str, asked: Asked | None, answers: Iterable[Answered]) -> None:
        """Bring one thread up to date. Without `asked`, it is gone."""
        first = {answer.member: answer for answer in sorted(answers, key=lambda answer: -answer.time)}
        known = self._question_of.get(thread)
        is_same = known is not None and known.content == hash(asked)
        if known:
            for member_row in list(known.answers):
                if not is_same or self.members[member_row].id not in first:
                    self._remove_answer(known, self.members[member_row])
        if not is_same:
            self._question_of.pop(thread, None)
        if asked:
            self.add(asked)
            for answer in first.values():
                self.add(answer)

    def interests(self, member: Member) -> Interests:
        if member.interests is None:
            rows = self.answers["question"][member.answers[-REMEMBERED_ANSWERS:].tolist()]
            subjects = [self.questions[row].subject for row in rows[::-1].tolist()]
            tags = Counter(tag for subject in subjects for tag in subject.tags).most_common(MAIN_TAGS)
            member.interests = Interests(tuple(subjects[:RECENT_QUESTIONS]), tuple(tag for tag, _ in tags))
        return member.interests

    def _add_question(self, asked: Asked) -> None:
        if asked.thread in self._question_of:
            return
        asker = self.member(asked.asker) if asked.asker else None
        if asker and asked.time != asker.last_asked:
            asker.questions_asked += 1
            asker.last_asked = max(asker.last_asked, asked.time)
        subject, asker_row = Subject(asked.title, asked.tags), asker.row if asker else NOBODY
        self.questions.append(Question(asked.thread, len(self.questions), asked.time, asker_row, subject, hash(asked)))
        self._question_of[asked.thread] = self.questions[-1]
        self.question_texts.add(question_terms(asked))
        self.question_tags.add(asked.tags)

    def _add_answer(self, answered: Answered) -> None:
        """Only a member's first reply to somebody else's question counts."""
        question, member = self._question_of[answered.thread], self.member(answered.member)
        if member.row == question.asker or member.row in question.answers:
            return
        row = self.answer_texts.size
        self.answer_texts.add(words(answered.text)[:BODY_WORDS])
        if row == len(self.answers):
            self.answers = np.concatenate([self.answers, np.zeros_like(self.answers)])
        delay = max(0.0, answered.time - question.time)
        self.answers[row] = (member.row, question.row, question.asker, answered.time, delay)
        question.answers[member.row] = row
        times = self.answers["time"]
        for rows in (member.answers, self.timeline):
            if rows and times[rows[-1]] > answered.time:
                insort(rows, row, key=times.__getitem__)
            else:
                rows.append(row)
        member.interests = None

    def _remove_answer(self, question: Question, member: Member) -> None:
        row = question.answers.pop(member.row)
        times = self.answers["time"]
        for rows in (member.answers, self.timeline):
            del rows[rows.index(row, bisect_left(rows, times[row], key=times.__getitem__))]
        member.interests = None
