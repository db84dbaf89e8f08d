"""Training cases: each past question's candidates as they stood when it was asked, and who then answered."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ml.comparison import Comparison, compare
from ml.experts.candidates import Candidates, Followed, Search
from ml.experts.events import Answered, Asked, Event
from ml.experts.index import AnswerIndex
from ml.experts.ranker import Ranker
from ml.progress import Listener, Progress, ignore


@dataclass
class Case:
    asked: Asked
    candidates: Candidates
    answered: np.ndarray  # one flag per candidate
    passed: np.ndarray  # was invited and did not answer


@dataclass
class Forum:
    events: Sequence[Event]  # in order
    followed: Followed = field(default_factory=dict)
    invited: Mapping[str, Sequence[str]] = field(default_factory=dict)  # thread: members whose invitation has ended


def to_cases(forum: Forum, latest: int, listen: Listener = ignore) -> list[Case]:
    """An answerer who was no candidate is not added: that would teach that inactive members answer."""
    answerers = defaultdict(set)
    for event in forum.events:
        if isinstance(event, Answered):
            answerers[event.thread].add(event.member)
    answered = [event.thread for event in forum.events if isinstance(event, Asked) and event.thread in answerers]
    taught = set(answered[-latest:])
    index, cases = AnswerIndex(), []
    for event in forum.events:
        if isinstance(event, Asked) and event.thread in taught:
            search, invited = Search(index, event, event.time), forum.invited.get(event.thread, ())
            candidates = search.candidates([*search.shortlist(), *invited], forum.followed)
            hits = np.array([member in answerers[event.thread] for member in candidates.members], dtype=bool)
            if hits.any() and not hits.all():
                cases.append(Case(event, candidates, hits, np.isin(candidates.members, invited) & ~hits))
                listen(Progress())
        index.add(event)
    return cases


def reciprocal_rank(case: Case, scores: np.ndarray) -> float:
    """Ties count against the answerer."""
    return 1 / (1 + int((scores[~case.answered] >= scores[case.answered].max()).sum()))


def compare_rankers(cases: Sequence[Case], rival: Ranker, new: Ranker) -> Comparison:
    before, after = (
        np.array([reciprocal_rank(case, each.scores(case.candidates)) for case in cases]) for each in (rival, new)
    )
    figures = {
        "mrr": (float(before.mean()), float(after.mean())),
        "hit_at_5": (float((before >= 1 / 5).mean()), float((after >= 1 / 5).mean())),
    }
    return compare((after - before).tolist(), figures)
