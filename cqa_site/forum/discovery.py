"""What search engines and feed readers get: sitemap, Atom and QAPage data."""

import json
import re
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.sitemaps import Sitemap
from django.contrib.syndication.views import Feed
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.safestring import SafeString, mark_safe

from cqa_site.community.models import Community
from cqa_site.forum import tags
from cqa_site.forum.models import Kind, Post, Question, State, Tag
from cqa_site.forum.reading import Reading

FEED_LENGTH = 30
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class IdRanges:
    """The questions as a sequence in which each stands at its id, so that a slice needs no counting."""

    def __len__(self) -> int:
        return Question.objects.order_by("-pk").values_list("pk", flat=True).first() or 0

    def __getitem__(self, part: slice) -> QuerySet[Question]:
        questions = Question.objects.public().filter(pk__gt=part.start, pk__lte=part.stop)
        return questions.only("title", "active_at").order_by("pk")


class QuestionSitemap(Sitemap):
    limit = 2500

    def items(self) -> Any:
        return IdRanges()

    def lastmod(self, question: Question) -> datetime:
        return question.active_at

    def get_latest_lastmod(self) -> None:
        return None

    def get_protocol(self, protocol: str | None = None) -> str:
        return urlsplit(settings.CQA_URL).scheme


class QuestionFeed(Feed):
    """The newest questions of the site, or of one tag."""

    feed_type = Atom1Feed

    def get_object(self, request: HttpRequest, tag_id: int | None = None) -> Tag | None:
        return get_object_or_404(tags.in_use(), pk=tag_id) if tag_id else None

    def title(self, tag: Tag | None) -> str:
        return NOT_IN_XML.sub("", f"{Community.get().name}: {tag.name}" if tag else Community.get().name)

    def link(self, tag: Tag | None) -> str:
        return tag.get_absolute_url() if tag else reverse("forum:list")

    def items(self, tag: Tag | None) -> QuerySet[Post]:
        newest = (tag.questions if tag else Question.objects).public().order_by("-created_at")[:FEED_LENGTH]
        openings = Post.objects.filter(kind=Kind.OPENING, question__in=newest.values("pk"))
        return openings.select_related("question", "author").order_by("-created_at")

    def item_title(self, opening: Post) -> str:
        return NOT_IN_XML.sub("", opening.question.title)

    def item_description(self, opening: Post) -> str:
        return NOT_IN_XML.sub("", opening.html)

    def item_link(self, opening: Post) -> str:
        return opening.thread_url

    def item_guid(self, opening: Post) -> str:
        return settings.CQA_ORIGIN + opening.get_absolute_url()

    def item_author_name(self, opening: Post) -> str:
        return opening.author.username if opening.author else "anonymous"

    def item_pubdate(self, opening: Post) -> datetime:
        return opening.created_at


def structured_data(question: Question, reading: Reading) -> SafeString:
    def described(post: Post) -> dict[str, Any]:
        return {
            "@type": "Question" if post.kind == Kind.OPENING else "Answer",
            "text": post.html,
            "upvoteCount": post.score,
            "datePublished": post.created_at.isoformat(),
            "url": settings.CQA_ORIGIN + post.thread_url,
            **({"author": {"@type": "Person", "name": post.author.username}} if post.author else {}),
        }

    replies = [entry.post for entry in reading.replies if entry.post.state == State.PUBLIC][:5]
    main = described(reading.opening.post) | {"name": question.title, "answerCount": question.reply_count}
    main["suggestedAnswer"] = [described(post) for post in replies if post.pk != question.accepted_id]
    if accepted := [post for post in replies if post.pk == question.accepted_id]:
        main["acceptedAnswer"] = described(accepted[0])
    page = {"@context": "https://schema.org", "@type": "QAPage", "mainEntity": main}
    return mark_safe(json.dumps(page, ensure_ascii=False).replace("<", "\\u003c"))  # so no text can end the script
