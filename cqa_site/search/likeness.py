"""Questions whose titles are like a given one."""

import math
from collections import defaultdict
from heapq import nlargest
from typing import Any

from django.core.cache import caches
from django.db.models import QuerySet

from cqa_plugin.prepared import prepared
from cqa_site.forum.access import find_public
from cqa_site.forum.models import Post, Question
from cqa_site.search import terms
from cqa_site.search.engines import engine
from cqa_site.search.finding import LONGEST_QUERY

SHOWN = 5
MOST_TERMS = 6  # the longest, which tend to be the rarest
NEWEST_TITLES = 30  # for each term, and for all of them together
REMEMBERED_SECONDS = 3600


def similar(title: str) -> list[Question]:
    return _public(_ids_like(title))


def related(question: Question) -> list[Question]:
    """Which are alike is remembered for a while, but whether each may be shown is not."""
    key = f"related-{question.pk}-{hash((question.title, question.created_at))}"
    ids = caches["local"].get_or_set(key, lambda: _ids_like(question.title), REMEMBERED_SECONDS) or []
    return _public([each for each in ids if each != question.pk])


def _ids_like(title: str) -> list[int]:
    telling = [term for term in terms.of_query(title[:LONGEST_QUERY]) if term not in terms.SAY_NOTHING]
    wanted, likeness = nlargest(MOST_TERMS, telling, key=len), defaultdict[int, float](float)
    for group in [[term] for term in wanted] + [wanted] * (len(wanted) > 1):
        openings = _titled(engine().query(group, in_title=True))
        for post_id in openings:
            likeness[post_id] += len(group) / math.log(2 + len(openings))
    best = nlargest(SHOWN + 3, likeness, key=likeness.__getitem__)
    questions = dict(_questions_of(best)) if best else {}
    return [questions[post_id] for post_id in best if post_id in questions]


@prepared
def _titled(query: str) -> QuerySet[Any]:
    return engine().matching(query, in_title=True).order_by("-pk").values_list("pk", flat=True)[:NEWEST_TITLES]


@prepared
def _questions_of(post_ids: list[int]) -> QuerySet[Any]:
    return Post.objects.filter(pk__in=post_ids).values_list("pk", "question")


def _public(ids: list[int]) -> list[Question]:
    questions = find_public(ids)
    return [questions[key] for key in ids if key in questions][:SHOWN]
