"""Searching, and questions like a given one."""

import re
from dataclasses import dataclass
from typing import Any

from django.core.cache import caches
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from cqa_site.forum import tags
from cqa_site.forum.models import Kind, Post, Question
from cqa_site.search import terms
from cqa_site.search.engines import engine

LONGEST_QUERY = 500
MOST_POSTS = 1000  # the best that a search looks at
SIMILAR_SHOWN = 5
FILTER = re.compile(r"\[(?P<tag>[^\[\]]+)\]|\buser:(?P<user>\S+)|\bis:(?P<state>(?:un)?answered)\b", re.IGNORECASE)
SAY_NOTHING = frozenset(
    terms.of_query(
        "a about an and any are as at be best but by can could do does for from get have how i if in is it me my not "
        "of on or s should t that the there this to use what when where which who why will with would you"
    )
)


@dataclass
class Query:
    text: str
    of_posts: Q
    of_questions: list[Q]


def parse(typed: str) -> Query:
    if len(typed) > LONGEST_QUERY:
        raise ValidationError(_("A search can have %(longest)d characters.") % {"longest": LONGEST_QUERY})
    query = Query(FILTER.sub(" ", typed), Q(), [])
    for found in list(FILTER.finditer(typed))[: tags.MOST_TAGS + 2]:
        if found["tag"]:
            query.of_questions.append(Q(tags__name=tags.normal(found["tag"])))
        elif found["user"]:
            query.of_posts &= Q(author__username__iexact=found["user"].removeprefix("@"))
        else:
            answered = Q(pk__in=Question.objects.answered().values("pk"))
            query.of_questions.append(answered if found["state"].lower() == "answered" else ~answered)
    return query


def search(query: Query) -> list[int]:
    """The id of each matching thread's best post, best first."""
    wanted = terms.of_query(query.text)
    wanted = [term for term in wanted if term not in SAY_NOTHING] or wanted
    posts = Post.objects.public().filter(query.of_posts)
    for condition in query.of_questions:
        posts = posts.filter(question__in=Question.objects.filter(condition))
    is_filtered = bool(query.of_posts or query.of_questions)
    found: QuerySet[Any, tuple[int, int]]
    if wanted:
        documents = engine().with_all(wanted)
        found = (documents.filter(post__in=posts) if is_filtered else documents).values_list("post__question", "pk")
    elif is_filtered:
        newest = (posts if query.of_posts else posts.filter(kind=Kind.OPENING)).order_by("-created_at")
        found = newest.values_list("question", "pk")
    else:
        return []
    best: dict[int, int] = {}
    for question_id, post_id in found[:MOST_POSTS]:
        best.setdefault(question_id, post_id)
    return list(best.values())


def posts_of(ids: list[int]) -> list[Post]:
    posts = Post.objects.public().select_related("question__author").prefetch_related("question__tags").in_bulk(ids)
    return [posts[key] for key in ids if key in posts]


def similar(title: str) -> list[Question]:
    return _public(_ids_like(title))


def related(question: Question) -> list[Question]:
    """Which are alike is remembered for a while, but whether each may be shown is not."""
    key = f"related-{question.pk}-{question.created_at.timestamp()}"
    ids = caches["local"].get_or_set(key, lambda: _ids_like(question.title), 600) or []
    return _public([each for each in ids if each != question.pk])


def _ids_like(title: str) -> list[int]:
    wanted = [term for term in terms.of_query(title[:LONGEST_QUERY]) if term not in SAY_NOTHING]
    return list(engine().titled_with_any(wanted).values_list("post__question", flat=True)[:8]) if wanted else []


def _public(ids: list[int]) -> list[Question]:
    questions = Question.objects.public().in_bulk(ids)
    return [questions[key] for key in ids if key in questions][:SIMILAR_SHOWN]
