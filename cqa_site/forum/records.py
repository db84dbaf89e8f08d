"""The forum's public threads as plain records."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from cqa_site.forum.models import Kind, Post, Question
from ml import records

COLUMNS = ("id", "question", "kind", "parent", "reply_to", "author", "author__username", "guest_name")
AS_THEY_ARE = ("body", "format", "score", "created_at")


def load_threads(ids: Collection[str]) -> list[records.Thread]:
    questions = Question.objects.public().prefetch_related("tags").in_bulk(ids)
    posts = Post.objects.public().filter(question__in=questions).order_by("created_at", "id")
    openings: dict[int, dict[str, Any]] = {}
    replies, comments = defaultdict(list), defaultdict[int, list[records.Post]](list)
    for row in posts.values(*COLUMNS, *AS_THEY_ARE):
        fields: dict[str, Any] = {name: row[name] for name in AS_THEY_ARE} | {
            "id": str(row["id"]),
            "author": _text(row["author"]),
            "author_name": row["author__username"] or row["guest_name"] or None,
        }
        if row["kind"] == Kind.COMMENT:
            comments[row["parent"]].append(records.Post(**fields))
        elif row["kind"] == Kind.OPENING:
            openings[row["question"]] = fields | {"id": str(row["question"]), "comments": comments[row["id"]]}
        else:
            fields |= {
                "accepted": row["id"] == questions[row["question"]].accepted_id,
                "reply_to": _text(row["reply_to"]),
            }
            replies[row["question"]].append(records.Reply(**fields, comments=comments[row["id"]]))
    return [
        records.Thread(
            **openings[key],
            title=question.title,
            tags=[tag.name for tag in question.tags.all()],
            replies=replies[key],
            discussion=question.is_discussion or any(tag.is_discussion for tag in question.tags.all()),
            closed=not question.takes_replies,
            duplicate_of=_text(question.duplicate_of_id),
        )
        for key, question in sorted(questions.items())
        if key in openings  # unless it was deleted between the two queries
    ]


def _text(key: int | None) -> str | None:
    return None if key is None else str(key)
