"""Searching."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from cqa_plugin.prepared import prepared
from cqa_site.accounts.models import User
from cqa_site.forum import tags
from cqa_site.forum.models import Kind, Post, Question, Tag
from cqa_site.search import terms
from cqa_site.search.engines import engine

LONGEST_QUERY = 500
MOST_POSTS, MOST_TITLES = 400, 100  # the newest matches are ranked, so that a common word costs the same on any site
FILTER = re.compile(r"\[(?P<tag>[^\[\]]+)\]|\buser:(?P<user>\S+)|\bis:(?P<state>(?:un)?answered)\b", re.IGNORECASE)


class Hit(NamedTuple):
    id: int  # of the question
    post_id: int


@dataclass
class Query:
    """Names are looked up first, since a database can plan for an id and not for a name."""

    text: str
    authors: list[int] = field(default_factory=list)
    tags: list[int] = field(default_factory=list)
    states: set[str] = field(default_factory=set)

    @property
    def is_filtered(self) -> bool:
        return bool(self.authors or self.tags or self.states)

    def narrow(self, rows: QuerySet[Any], question: str, author: str) -> QuerySet[Any]:
        """`question` and `author` are the rows' ways to them."""
        for author_id in self.authors:
            rows = rows.filter(**{author: author_id})
        for tag_id in self.tags:
            rows = rows.filter(Exists(Question.tags.through.objects.filter(question=OuterRef(question), tag=tag_id)))
        for state in self.states:
            questions = Question.objects.answered() if state == "answered" else Question.objects.unanswered()
            rows = rows.filter(Exists(questions.filter(pk=OuterRef(question))))
        return rows


def parse(typed: str) -> Query:
    if len(typed) > LONGEST_QUERY:
        raise ValidationError(_("A search can have %(longest)d characters.") % {"longest": LONGEST_QUERY})
    query = Query(FILTER.sub(" ", typed))
    for found in list(FILTER.finditer(typed))[: tags.MOST_TAGS + 2]:
        if found["tag"]:
            query.tags.append(_id_of(Tag.objects.filter(name=tags.normal(found["tag"]))))
        elif found["user"]:
            query.authors.append(_id_of(User.objects.filter(username__iexact=found["user"].removeprefix("@"))))
        else:
            query.states.add(found["state"].lower())
    return query


def search(query: Query) -> list[Hit]:
    """Each matching thread's best post, best first."""
    wanted = terms.of_query(query.text)
    if wanted := [term for term in wanted if term not in terms.SAY_NOTHING] or wanted:
        found = _matches(wanted, query, in_title=False)
        if len(found) == MOST_POSTS:  # a title counts for most, however old it is
            found = _matches(wanted, query, in_title=True) + found
        found.sort(key=lambda row: -row[2])
    else:
        found = list(_newest_that_pass(query)[:MOST_POSTS]) if query.is_filtered else []
    best: dict[int, int] = {}
    for question_id, post_id, *_relevance in found:
        best.setdefault(question_id, post_id)
    return [*map(Hit._make, best.items())]


def _id_of(named: QuerySet[Any]) -> int:
    return named.values_list("pk", flat=True).first() or 0


def _newest_that_pass(query: Query) -> QuerySet[Any]:
    if query.authors:
        posts = query.narrow(Post.objects.public(), "question", "author")
        return posts.order_by("-created_at").values_list("question", "pk")
    opening = Post.objects.filter(question=OuterRef("pk"), kind=Kind.OPENING).values("pk")
    questions = query.narrow(Question.objects.public(), "pk", "author")
    return questions.order_by("-created_at").values_list("pk", Subquery(opening))


def _matches(wanted: list[str], query: Query, *, in_title: bool) -> list[Any]:
    text = engine().query(wanted, in_title=in_title)
    if query.is_filtered:
        documents = query.narrow(engine().matching(text, in_title=in_title), "post__question", "post__author")
        return list(_newest(documents, MOST_TITLES if in_title else MOST_POSTS))
    return _in_titles(text) if in_title else _anywhere(text)


def _newest(documents: QuerySet[Any], most: int) -> QuerySet[Any]:
    return documents.values_list("post__question", "pk", F("relevance")).order_by("-pk")[:most]


@prepared
def _anywhere(text: str) -> QuerySet[Any]:
    return _newest(engine().matching(text, in_title=False), MOST_POSTS)


@prepared
def _in_titles(text: str) -> QuerySet[Any]:
    return _newest(engine().matching(text, in_title=True), MOST_TITLES)
