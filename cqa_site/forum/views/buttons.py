"""One-click actions on a post, a question or a tag."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cqa_plugin.web import action, cleaned, is_htmx
from cqa_site.accounts.access import signed_in
from cqa_site.accounts.models import User
from cqa_site.forum import voting
from cqa_site.forum.forms import VoteForm
from cqa_site.forum.reading import Entry


@action
def vote(request: HttpRequest, post_id: int) -> HttpResponse:
    value = cleaned(VoteForm(request.POST))["value"]
    post = voting.vote(signed_in(request), post_id, value)
    if is_htmx(request):
        return render(request, "forum/_votes.html", {"entry": Entry(post, own_vote=value), "question": post.question})
    return redirect(post.thread_url)


@action
def switch(request: HttpRequest, key: int, write: Callable[[User, int, bool], None]) -> None:
    write(signed_in(request), key, request.POST.get("on") == "1")


@action
def press(request: HttpRequest, key: int, write: Callable[[User, int], object]) -> None:
    write(signed_in(request), key)
