"""Reading a thread, a post's permalink, and its history."""

from itertools import pairwise

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cqa_site.accounts.access import signed_in
from cqa_site.community.paging import page_of
from cqa_site.forum import differences, fragments, reading
from cqa_site.forum.access import find_public, get_post, get_question
from cqa_site.forum.models import Revision
from cqa_site.forum.thread_parts import Standing, parts_of, standing_of
from cqa_site.notifications import inbox
from cqa_site.search import likeness
from ranking.display import TABS


def thread(request: HttpRequest, question_id: int, slug: str = "") -> HttpResponse:
    viewer, known = request.user, reading.known_thread(question_id)
    question = get_question(viewer, question_id)
    if slug != question.slug:
        query = request.GET.urlencode()
        # Not permanent: a browser would remember it, and loop if the title were changed back.
        return redirect(question.get_absolute_url() + (f"?{query}" if query else ""))
    tab = request.GET.get("tab", "")
    tab = tab if tab in TABS else "best"
    standing = standing_of(viewer, question) if viewer.is_authenticated else Standing()
    parts, is_hit = parts_of(request, question, known, standing, tab)
    if standing.has_unread:
        inbox.mark_read(signed_in(request), question)
    context = {
        "question": question,
        "known": known,
        "parts": parts,
        "standing": standing,
        "related": likeness.related(question),
        "duplicate_of": question.duplicate_of_id
        and find_public([question.duplicate_of_id]).get(question.duplicate_of_id),
    }
    return fragments.with_status(render(request, "forum/thread.html", context), is_hit=is_hit)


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
