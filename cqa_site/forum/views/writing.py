"""The forms for posts. A refused one comes back with its text."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from cqa_plugin.access import Conflict
from cqa_site.accounts.access import signed_in
from cqa_site.forum import content, differences, editing, posting
from cqa_site.forum.access import get_post, get_question, require_owner
from cqa_site.forum.forms import BodyForm, EditForm, QuestionForm, ReplyForm
from cqa_site.forum.models import Kind, Post, State

POSTED_COOKIE = "cqa_posted"  # tells the editor's script which draft to forget


@login_required
def ask(request: HttpRequest) -> HttpResponse:
    form = QuestionForm(
        request.POST or None, initial={"tag_names": request.GET.get("tag"), "title": request.GET.get("title")}
    )
    posted = _submit(request, form, lambda **values: posting.ask(signed_in(request), **values).opening)
    return posted or render(
        request,
        "forum/write.html",
        {"form": form, "heading": _("Ask a question"), "has_title": True, "is_new_question": True},
    )


@login_required
def reply(request: HttpRequest, question_id: int) -> HttpResponse:
    question, to = get_question(request.user, question_id), request.POST.get("reply_to") or request.GET.get("to", "")
    answered = question.posts.public().filter(pk=to[:18], kind=Kind.REPLY).first() if to.isdecimal() else None
    form = ReplyForm(request.POST or None, initial={"reply_to": answered and answered.pk})
    posted = _submit(request, form, lambda **values: posting.reply(signed_in(request), question_id, **values))
    return posted or render(
        request, "forum/write.html", {"form": form, "heading": _("Your reply"), "about": answered or question.opening}
    )


@login_required
def comment(request: HttpRequest, post_id: int) -> HttpResponse:
    parent, form = get_post(request.user, post_id), BodyForm(request.POST or None)
    posted = _submit(request, form, lambda body: posting.comment(signed_in(request), post_id, body))
    return posted or render(
        request, "forum/write.html", {"form": form, "heading": _("Your comment"), "about": parent, "is_comment": True}
    )


@login_required
def edit(request: HttpRequest, post_id: int) -> HttpResponse:
    editor, post = signed_in(request), get_post(request.user, post_id)
    require_owner(editor, post)
    now = editing.snapshot(post, None, post.created_at)
    values = request.POST.copy()
    form = EditForm(
        values or None, initial={"body": now.body, "title": now.title, "tag_names": now.tags, "version": now.version}
    )
    if posted := _submit(request, form, lambda **values: editing.edit(editor, post_id, **values)):
        return posted
    context = {"form": form, "heading": _("Edit"), "has_title": post.kind == Kind.OPENING, "edited": post}
    if any(isinstance(error, Conflict) for error in form.non_field_errors().as_data()):
        values["version"] = str(now.version)  # having seen the other edit, they may save over it
        mine = "\n".join(values.get(name, "") for name in ("title", "tag_names", "body")).replace("\r\n", "\n")
        context["conflict"] = differences.marked_up(f"{now.title}\n{now.tags}\n{now.body}".strip(), mine.strip())
    return render(request, "forum/write.html", context)


@require_POST
@login_required
def preview(request: HttpRequest) -> HttpResponse:
    body_format = request.POST.get("format", "")
    body = request.POST.get("body", "")[: content.BODY_LENGTH]
    try:
        return HttpResponse(content.render(body, body_format if body_format in ("html", "text") else "markdown").html)
    except ValidationError as refusal:
        return HttpResponse(format_html('<p class="notice error">{}</p>', refusal.messages[0]))


def _submit(request: HttpRequest, form: Form, write: Callable[..., Post]) -> HttpResponse | None:
    if not form.is_valid():
        return None
    try:
        post = write(**form.cleaned_data)
    except (ValidationError, PermissionDenied) as refusal:
        form.add_error(None, refusal if isinstance(refusal, ValidationError) else str(refusal))
        return None
    if post.state == State.HELD:
        messages.info(request, _("Thank you. New members' posts with links appear once a moderator has approved them."))
    response = redirect(post.thread_url)
    response.set_cookie(POSTED_COOKIE, request.path, max_age=60, samesite="Lax")
    return response
