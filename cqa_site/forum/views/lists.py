"""Pages that list questions, tags, or a member's posts."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from cqa_plugin.web import capped_count
from cqa_site.accounts.access import moderates, signed_in
from cqa_site.accounts.models import User
from cqa_site.community.paging import page_of
from cqa_site.forum import fragments, listing, rows, tags
from cqa_site.forum.models import Kind, Post, Question, QuestionQuerySet, Tag

COMPLETIONS = 8
LATEST_REPLIES = 200  # that a member's subjects are taken from


def questions(request: HttpRequest) -> HttpResponse:
    return _list(request, Question.objects.all(), heading=_("Questions"), is_home=True)


def tagged(request: HttpRequest, tag_id: int, slug: str) -> HttpResponse:
    tag = get_object_or_404(Tag.objects.all() if moderates(request.user) else tags.in_use(), pk=tag_id)
    if slug != tag.slug:
        return redirect(tag, permanent=True)
    is_following = tag.followers.filter(pk=request.user.pk or 0).exists()
    return _list(request, Question.objects.filter(tags=tag), heading=tag.name, tag=tag, is_following=is_following)


@login_required
def bookmarks(request: HttpRequest) -> HttpResponse:
    return _list(request, Question.objects.filter(bookmarked_by=signed_in(request)), heading=_("Bookmarks"))


def all_tags(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("name", "")
    found = tags.by_use().filter(name__contains=tags.normal(wanted))
    return render(request, "forum/tags.html", {"page": page_of(request, found, 96), "wanted": wanted})


def complete_tags(request: HttpRequest) -> HttpResponse:
    """Each option repeats the finished tags, since a datalist replaces the whole field."""
    typed = request.GET.get("tag_names", "")
    last = tags.SEPARATORS.split(typed)[-1]
    found = tags.by_use().filter(name__startswith=tags.normal(last))[:COMPLETIONS] if last else ()
    return render(request, "forum/_tag_options.html", {"start": typed.removesuffix(last), "tags": found})


def profile(request: HttpRequest, username: str) -> HttpResponse:
    member = get_object_or_404(
        User.objects.filter(Q() if moderates(request.user) else Q(is_active=True)), username=username
    )
    shows_questions = request.GET.get("tab") == "questions"
    posts = Post.objects.public().filter(author=member)
    asked, replies = (posts.filter(kind=kind).order_by("-created_at", "-id") for kind in (Kind.OPENING, Kind.REPLY))
    subjects = Tag.objects.filter(questions__in=list(replies.values_list("question", flat=True)[:LATEST_REPLIES]))
    context = {
        "member": member,
        "shows_questions": shows_questions,
        "page": page_of(request, (asked if shows_questions else replies).select_related("question")),
        "counts": {"opening": capped_count(asked), "reply": capped_count(replies)},
        "subjects": subjects.annotate(answered=Count("questions")).order_by("-answered", "name")[:12],
    }
    return render(request, "forum/profile.html", context)


def _list(request: HttpRequest, chosen: QuestionQuerySet, **context: Any) -> HttpResponse:
    tab = request.GET.get("tab", "")
    tab = tab if tab in listing.TABS else "newest"
    page = page_of(request, listing.in_order(chosen, tab))
    html, is_hit = rows.as_list(rows.stamps_of([each.id for each in page.items]))
    context |= {"page": page, "rows": html, "tab": tab, "tabs": listing.TABS.items()}
    return fragments.with_status(render(request, "forum/list.html", context), is_hit=is_hit)
