"""Who might answer a question, and the plain facts about each. Training and serving choose them alike."""

import hashlib
import heapq
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ml.experts.events import Asked
from ml.experts.index import (
    MAIN_TAGS,
    NOBODY,
    REMEMBERED_ANSWERS,
    AnswerIndex,
    Interests,
    Member,
    Subject,
    question_terms,
)

DAY = 86_400.0
SILENCE = 30 * DAY
LATEST_ANSWERS = 3000
SIMILAR_QUESTIONS = 200
MOST_ACTIVE, MOST_SIMILAR, MOST_FOLLOWERS = 70, 50, 30
HALF_LIVES = (0.25, 2, 7, 30, 180)  # days
FOLLOWING_WORTH = 2.0  # answers in the tag
SIMILAR_TEXT, SIMILAR_TAGS = 0.12, 0.6  # cosines from which a reader would call two questions similar
FACT_COUNT = 38

Followed = Mapping[str, Collection[str]]  # member: tags


@dataclass
class Candidates:
    subject: Subject
    members: list[str]
    facts: np.ndarray  # [members, FACT_COUNT]
    interests: list[Interests]
    plain_scores: np.ndarray  # the rule that serves until a model is trained


class Search:
    """One question against the index, at one moment."""

    def __init__(self, index: AnswerIndex, asked: Asked, now: float) -> None:
        self.index, self.asked, self.now = index, asked, now
        terms = question_terms(asked)
        self.by_text = index.question_texts.similarities(terms)
        self.by_tags = index.question_tags.similarities(asked.tags)
        self.by_answer = index.answer_texts.similarities(terms)
        self.latest = index.answers[np.asarray(index.timeline[-LATEST_ANSWERS:])]
        moments = np.append(self.latest["time"], now)
        self.silences = [moments[at : at + 2] for at in np.flatnonzero(np.diff(moments) > SILENCE)]

    def shortlist(self) -> list[str]:
        """The members who are most active now, and those who answered the most similar questions."""
        active = _leaders(self.latest["member"], (self._days_ago(self.latest["time"]) + 0.5) ** -0.8, MOST_ACTIVE)
        likeness = 2 * self.by_text + self.by_tags
        nearest = _top(likeness, SIMILAR_QUESTIONS).tolist()
        similar = self.index.answers[[row for each in nearest for row in self.index.questions[each].answers.values()]]
        weights = likeness[similar["question"]] / (1 + self._days_ago(similar["time"]) / 60)
        rows = active + _leaders(similar["member"], weights, MOST_SIMILAR)
        return [self.index.members[row].id for row in rows]

    def some_followers(self, followed: Followed) -> list[str]:
        """Of a much-followed tag's followers, each question takes others, which spreads the load."""
        followers = [member for member, tags in followed.items() if not set(self.asked.tags).isdisjoint(tags)]
        return heapq.nlargest(
            MOST_FOLLOWERS, followers, key=lambda each: hashlib.sha256(f"{self.asked.thread} {each}".encode()).digest()
        )

    def candidates(self, member_ids: Sequence[str], followed: Followed) -> Candidates:
        members = [self.index.member(each) for each in dict.fromkeys(member_ids) if each != self.asked.asker]
        follows = np.array([not set(self.asked.tags).isdisjoint(followed.get(each.id, ())) for each in members])
        facts, plain_scores = self._facts(members, follows)
        interests = [self._interests(member, followed.get(member.id)) for member in members]
        subject = Subject(self.asked.title, self.asked.tags)
        return Candidates(subject, [member.id for member in members], facts, interests, plain_scores)

    def evidence(self, member_id: str, limit: int) -> list[str]:
        """The similar threads that a member answered, closest first."""
        rows = self.index.answers["question"][self.index.member(member_id).answers[-REMEMBERED_ANSWERS:].tolist()]
        closeness = np.maximum(self.by_text[rows] / SIMILAR_TEXT, self.by_tags[rows] / SIMILAR_TAGS)
        closest = [at for at in _top(closeness, limit).tolist() if closeness[at] >= 1]
        return [self.index.questions[rows[at]].thread for at in closest]

    def _interests(self, member: Member, followed_tags: Collection[str] | None) -> Interests:
        answered = self.index.interests(member)
        if not followed_tags:
            return answered
        return Interests(
            answered.recent, tuple(sorted(followed_tags, key=lambda tag: (tag not in self.asked.tags, tag)))[:MAIN_TAGS]
        )

    def _days_ago(self, times: np.ndarray) -> np.ndarray:
        """Time in which the whole forum was silent, as after an old dump's end, says nothing about a member."""
        skipped = sum(np.clip(end - np.maximum(times, start + DAY), 0, None) for start, end in self.silences)
        return np.clip((self.now - times - skipped) / DAY, 0, 3650)

    def _facts(self, members: list[Member], follows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not members:
            return np.zeros((0, FACT_COUNT), np.float32), np.zeros(0)
        remembered = [np.asarray(member.answers[-REMEMBERED_ANSWERS:]) for member in members]
        rows = np.concatenate(remembered)
        owner = np.repeat(np.arange(len(members)), [len(each) for each in remembered])
        answers = self.index.answers[rows]
        age = self._days_ago(answers["time"])

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(owner, values, len(members)).astype(float)

        def mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
            return total(values * weights) / (1 + total(weights))  # drawn towards zero where there is little to go on

        def highest(values: np.ndarray, lowest: float = 0.0) -> np.ndarray:
            found = np.full(len(members), lowest)
            np.maximum.at(found, owner, values.astype(float))
            return found

        decays = [0.5 ** (age / half_life) for half_life in HALF_LIVES]
        month, half_year, ever = decays[3], decays[4], np.ones_like(age)
        idle = -highest(-age, -3650.0)
        activity = [
            np.log1p([len(member.answers) for member in members]),
            *(np.log1p(total(decay)) for decay in decays),
            *(np.log(1e-3 + total(decay) / (1e-9 + decay.sum())) for decay in decays[1:4]),
            np.log(0.01 + idle),
            np.log1p(np.argsort(np.argsort(idle, kind="stable"))),
            np.log(0.1 + np.maximum(0, highest(age) - idle)),
            np.log1p([member.questions_asked for member in members]),
            np.log(0.01 + self._days_ago(np.array([member.last_asked for member in members]))),
        ]
        turn = 2 * np.pi * (answers["time"] - self.now - 3600) / DAY  # most answers come within hours
        asker = self.index.member(self.asked.asker).row if self.asked.asker else NOBODY
        habits = [
            mean(np.cos(turn), half_year),
            mean(np.sin(turn), half_year),
            mean(np.exp(4 * (np.cos(turn) - 1)) - 0.2, month),
            mean(np.cos(turn / 7), half_year),
            mean(np.log1p(answers["delay"] / 3600) - 2, half_year),
            mean(answers["delay"] < 2 * DAY, half_year),
            np.log1p(total((answers["asker"] == asker) & (asker != NOBODY))),
            np.log1p(total((answers["asker"] == asker) * (asker != NOBODY) * decays[2])),
        ]
        text, tags = self.by_text[answers["question"]], self.by_tags[answers["question"]]
        followed = FOLLOWING_WORTH * follows
        similarity = [np.log1p(total(tags * half_year) + followed)]
        for alike in (3 * text, tags, 3 * self.by_answer[rows]):
            sums = (np.log(0.02 + total(alike**2 * decay)) for decay in (ever, month))
            similarity += [*sums, highest(alike), highest(alike * decays[2]), mean(alike, half_year)]
        plain_scores = (
            total(month * (0.3 + tags + 3 * text)) + 0.05 * total(half_year * (0.1 + tags + 3 * text)) + followed
        )
        return np.column_stack([*activity, *habits, *similarity]).astype(np.float32), plain_scores


def _top(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest positive values, highest first."""
    places = np.flatnonzero(values > 0)
    if len(places) > count:
        places = places[values[places] >= np.partition(values[places], -count)[-count]]
    return places[np.lexsort((-places, -values[places]))][:count]  # of equals, the newest


def _leaders(members: np.ndarray, weights: np.ndarray, count: int) -> list[int]:
    distinct, owner = np.unique(members, return_inverse=True)
    return list(distinct[_top(np.bincount(owner, weights, len(distinct)), count)].tolist())
