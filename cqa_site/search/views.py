from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cqa_plugin.prepared import prepared
from cqa_site.community.paging import page_of
from cqa_site.forum import fragments
from cqa_site.forum.models import Kind, Post
from cqa_site.forum.rows import rows_of, stamps_of
from cqa_site.search import finding, likeness
from cqa_site.search.index import plain_text
from cqa_site.search.snippets import Marker


def search(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("q", "")
    try:
        query = finding.parse(typed)
    except ValidationError as refusal:
        return render(request, "search/results.html", {"problem": refusal.messages[0]}, status=400)
    page, marker = page_of(request, finding.search(query)), Marker(query.text)
    rows, is_hit = rows_of(stamps_of([hit.id for hit in page.items]))
    posts = {post.id: post for post in _public_posts([hit.post_id for hit in page.items])} if rows else {}
    marked = [
        row._replace(
            url=row.url if post.kind == Kind.OPENING else f"{row.url}#post-{post.id}",
            heading=marker.whole(row.title),
            snippet=marker.snippet(plain_text(post.html)),
        )
        for hit in page.items
        if (row := rows.get(hit.id)) and (post := posts.get(hit.post_id))
    ]
    response = render(request, "search/results.html", {"typed": typed, "page": page, "rows": marked})
    return fragments.with_status(response, is_hit=is_hit)


def similar(request: HttpRequest) -> HttpResponse:
    return render(request, "search/_similar.html", {"questions": likeness.similar(request.GET.get("title", ""))})


@prepared
def _public_posts(ids: list[int]) -> QuerySet[Any]:
    return Post.objects.public().filter(pk__in=ids).values_list("id", "kind", "html", named=True)
