from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cqa_site.community.paging import page_of
from cqa_site.search import finding
from cqa_site.search.index import plain_text
from cqa_site.search.snippets import Marker


def search(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("q", "")
    try:
        query = finding.parse(typed)
    except ValidationError as refusal:
        return render(request, "search/results.html", {"problem": refusal.messages[0]}, status=400)
    page, marker = page_of(request, finding.search(query)), Marker(query.text)
    results = [
        (post, marker.whole(post.question.title), marker.snippet(plain_text(post.html)))
        for post in finding.posts_of(page.items)
    ]
    return render(request, "search/results.html", {"typed": typed, "page": page, "results": results})


def similar(request: HttpRequest) -> HttpResponse:
    return render(request, "search/_similar.html", {"questions": finding.similar(request.GET.get("title", ""))})
