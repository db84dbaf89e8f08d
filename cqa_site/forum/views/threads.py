"""Reading a thread, a post's permalink, and its history."""

from itertools import pairwise

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cqa_site.community.paging import page_of
from cqa_site.exchange import credits
from cqa_site.forum import differences, discovery, reading
from cqa_site.forum.access import get_post, get_question
from cqa_site.forum.models import Question, Revision
from cqa_site.notifications import inbox
from cqa_site.search import finding
from ranking.display import TABS


def thread(request: HttpRequest, question_id: int, slug: str = "") -> HttpResponse:
    viewer, question = request.user, get_question(request.user, question_id)
    if slug != question.slug:
        query = request.GET.urlencode()
        # Not permanent: a browser would remember it, and loop if the title were changed back.
        return redirect(question.get_absolute_url() + (f"?{query}" if query else ""))
    tab = request.GET.get("tab", "")
    tab = tab if tab in TABS else "best"
    read = reading.read(viewer, question, tab)
    context = {
        "question": question,
        "reading": read,
        "tab": tab,
        "tabs": TABS.items(),
        "related": finding.related(question),
        "duplicate_of": question.duplicate_of_id
        and Question.objects.public().filter(pk=question.duplicate_of_id).first(),
        "credits": credits.for_thread(question),
        "structured_data": discovery.structured_data(question, read),
    }
    if viewer.is_authenticated:
        inbox.mark_read(viewer, question=question)
        context["is_following"] = question.followers.filter(pk=viewer.pk).exists()
        context["is_bookmarked"] = question.bookmarked_by.filter(pk=viewer.pk).exists()
    return render(request, "forum/thread.html", context)


def permalink(request: HttpRequest, post_id: int) -> HttpResponse:
    return redirect(get_post(request.user, post_id).thread_url)


def history(request: HttpRequest, post_id: int) -> HttpResponse:
    post = get_post(request.user, post_id)
    page = page_of(request, post.revisions.select_related("editor").order_by("-version"), 10)
    oldest = page.items[-1].version if page.items else 0
    before_these = post.revisions.filter(version=oldest - 1).first() or Revision()
    changes = [
        (
            after,
            *(differences.marked_up(getattr(before, part), getattr(after, part)) for part in ("title", "tags", "body")),
        )
        for after, before in pairwise([*page.items, before_these])
    ]
    return render(request, "forum/history.html", {"post": post, "page": page, "changes": changes})
