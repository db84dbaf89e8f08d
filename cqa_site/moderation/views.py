from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from cqa_site.accounts.access import require_moderator, signed_in
from cqa_site.accounts.models import User
from cqa_site.community import audit
from cqa_site.community.paging import page_of
from cqa_site.forum import tags
from cqa_site.forum.access import get_post, get_question
from cqa_site.forum.models import Post, Question, Tag
from cqa_site.moderation import flags, forms, members, threads


@login_required
def queue(request: HttpRequest) -> HttpResponse:
    return render(request, "moderation/queue.html", {"page": page_of(request, flags.waiting(request.user))})


@login_required
def audit_log(request: HttpRequest) -> HttpResponse:
    return render(request, "moderation/log.html", {"page": page_of(request, audit.entries(request.user), 50)})


@login_required
def flag(request: HttpRequest, key: int) -> HttpResponse:
    post = get_post(request.user, key)
    form = forms.FlagForm(request.POST or None)
    return _ask(request, _("Flag for a moderator"), post.question.title, post, form, flags.flag, _("Thank you."))


@login_required
def switches(request: HttpRequest, key: int) -> HttpResponse:
    require_moderator(request.user)
    question = get_question(request.user, key)
    form = forms.SwitchesForm(
        request.POST or None, initial={name: getattr(question, name) for name in threads.SWITCHES}
    )
    return _ask(request, _("Pin, close or lock"), question.title, question, form, threads.set_switches)


@login_required
def duplicate(request: HttpRequest, key: int) -> HttpResponse:
    require_moderator(request.user)
    question, form = get_question(request.user, key), forms.DuplicateForm(request.POST or None)
    return _ask(request, _("Mark as a duplicate"), question.title, question, form, threads.mark_duplicate)


@login_required
def to_question(request: HttpRequest, key: int) -> HttpResponse:
    require_moderator(request.user)
    post, form = get_post(request.user, key), forms.TitleForm(request.POST or None)
    return _ask(request, _("Turn into a question"), post.body[:300], post, form, threads.to_question)


@login_required
def suspend(request: HttpRequest, key: int) -> HttpResponse:
    require_moderator(request.user)
    user, form = get_object_or_404(User, pk=key), forms.SuspensionForm(request.POST or None)
    return _ask(request, _("Suspend"), user.username, user, form, members.suspend)


@login_required
def merge(request: HttpRequest, key: int) -> HttpResponse:
    require_moderator(request.user)
    tag = get_object_or_404(Tag, pk=key)
    return _ask(request, _("Merge or rename"), tag.name, tag, forms.MergeForm(request.POST or None), tags.merge)


def _ask(
    request: HttpRequest,
    heading: str,
    about: str,
    subject: Post | Question | User | Tag,
    form: Form,
    write: Callable[..., Question | Tag | None],
    thanks: str = "",
) -> HttpResponse:
    """A small form whose values go to one write. Afterwards, the page of its result or of its subject."""
    if form.is_valid():
        try:
            result = write(signed_in(request), subject.pk, **form.cleaned_data)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, thanks or _("Saved."))
            return redirect(result or subject)
    return render(
        request, "moderation/form.html", {"heading": heading, "about": about, "subject": subject, "form": form}
    )
