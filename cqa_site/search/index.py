"""Keeps the text index equal to the public posts."""

import re
from collections.abc import Collection

from selectolax.lexbor import LexborHTMLParser

from cqa_site.forum.models import Kind, Post
from cqa_site.search import terms
from cqa_site.search.engines import Terms, engine
from cqa_site.search.models import Document

BREAKS = re.compile(r"</?(?:p|br|div|li|t[dh]|d[dt]|h[1-6r]|pre|blockquote|aside|summary|img)\b")


def refresh(post_ids: Collection[int]) -> None:
    """Their questions must be locked."""
    if post_ids:
        Document.objects.filter(pk__in=post_ids).delete()
        posts = Post.objects.public().filter(pk__in=post_ids).values_list("pk", "kind", "question__title", "html")
        engine().add({key: _terms(kind, title, html) for key, kind, title, html in posts})


def plain_text(html: str) -> str:
    return " ".join(LexborHTMLParser(BREAKS.sub(r" \g<0>", html)).text().split())


def _terms(kind: str, title: str, html: str) -> Terms:
    of_title, of_body = terms.of_post(title), terms.of_post(plain_text(html))
    return Terms(of_title, of_body, []) if kind == Kind.OPENING else Terms([], of_body, of_title)
