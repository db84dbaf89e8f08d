from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cqa_plugin.access import Conflict, get_thread
from cqa_plugin.web import action, admin_page, back, capped_count, cleaned, is_htmx, poll_count
from ranking import display, queue, reviews, split
from ranking.forms import DecisionForm, FilterForm, PolicyForm
from ranking.models import LabelPolicy, ReplyLabel
from ranking.templatetags.cqa_ranking import watcher

SKIPPED = "cqa_skipped"
MOST_SKIPPED = 500


@login_required
def review(request: HttpRequest, template: str) -> HttpResponse:
    form = FilterForm(request.GET)
    filters = queue.Filters(**form.cleaned_data) if form.is_valid() else queue.Filters()
    skipped = request.session.get(SKIPPED, [])
    items = queue.next_batch(request.user, filters, skipped)
    if not items and skipped:  # only skipped ones are left, so they come round again
        del request.session[SKIPPED]
        items = queue.next_batch(request.user, filters)
    context = {
        "form": form,
        "is_filtered": filters != queue.Filters() or bool(form.errors),
        "items": items,
        "waiting": capped_count(queue.waiting(request.user)),
        "needed": split.reviews_needed(),
        "agreement": queue.agreement(),
    }
    return render(request, template, context)


@action
def decide(request: HttpRequest, reply_id: str) -> HttpResponse | None:
    return _change(
        request, reply_id, lambda: reviews.decide(request.user, reply_id, **cleaned(DecisionForm(request.POST)))
    )


@action
def undo(request: HttpRequest, reply_id: str) -> HttpResponse | None:
    return _change(request, reply_id, lambda: reviews.undo(request.user, reply_id))


@action
def dispute(request: HttpRequest, reply_id: str) -> HttpResponse | None:
    return _change(request, reply_id, lambda: reviews.dispute(request.user, reply_id))


@action
def skip(request: HttpRequest, reply_id: str) -> HttpResponse | None:
    queue.scopes_of(request.user)
    request.session[SKIPPED] = [*request.session.get(SKIPPED, []), reply_id][-MOST_SKIPPED:]
    return HttpResponse(status=204) if is_htmx(request) else None


@action
def decide_many(request: HttpRequest) -> None:
    queue.scopes_of(request.user)
    saved = 0
    for reply_id in request.POST.getlist("reply")[: queue.BATCH]:
        if request.POST.get(f"{reply_id}-label"):
            try:
                reviews.decide(request.user, reply_id, **cleaned(DecisionForm(request.POST, prefix=reply_id)))
                saved += 1
            except ValidationError as refusal:
                messages.error(request, " ".join(refusal.messages))
    messages.success(request, ngettext("Saved %d label.", "Saved %d labels.", saved) % saved)


def labels(request: HttpRequest, thread_id: str) -> HttpResponse:
    """Polled by an open thread. Sends every label once scoring ends, since a new reply can change earlier ones."""
    thread = get_thread(request.user, thread_id)
    context = watcher(thread, poll_count(request))
    replies = [] if context["is_scoring"] else display.arrange(thread, request.user, "oldest")
    return render(request, "ranking/_labels.html", context | {"replies": replies})


@admin_page
def policy(request: HttpRequest) -> HttpResponse:
    form = PolicyForm(request.POST or None, initial={"audience": LabelPolicy.get().audience})
    if form.is_valid():
        reviews.set_audience(request.user, form.cleaned_data["audience"])
        messages.success(request, _("Saved."))
        return back(request)
    context = {"form": form, "agreement": queue.agreement(), "needed": split.reviews_needed()}
    return render(request, "ranking/policy.html", context | {"confirmed": capped_count(split.confirmed())})


def _change(request: HttpRequest, reply_id: str, write: Callable[[], object]) -> HttpResponse | None:
    """Answer htmx with the reply's fresh state, which after a conflict lets the moderator choose again."""
    problem = ""
    try:
        write()
    except Conflict as conflict:
        if not is_htmx(request):
            raise
        problem = " ".join(conflict.messages)
    if not is_htmx(request):
        return None
    row = get_object_or_404(ReplyLabel.objects.select_related("answer__thread"), pk=reply_id)
    if "in_queue" in request.POST:
        items = queue.to_items([row], [row] if request.POST.get("drawn_at_random") else [])
        return render(request, "ranking/_item.html", {"item": items[0], "problem": problem})
    shown = display.one_reply(row.answer.thread, request.user, reply_id)
    return render(request, "ranking/_label.html", {"reply": shown, "problem": problem})
