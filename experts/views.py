from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cqa_plugin.access import get_thread
from cqa_plugin.host import get_host
from cqa_plugin.web import action, admin_page, cleaned, is_htmx, poll_count
from experts import for_you, invitations, statistics
from experts.forms import InviteForm, PolicyForm, PreferencesForm
from experts.models import InvitationPolicy, Preferences
from experts.templatetags.cqa_experts import box_context


@login_required
def box(request: HttpRequest, thread_id: str, problem: str = "") -> HttpResponse:
    context = box_context(request.user, get_thread(request.user, thread_id), poll_count(request))
    return render(request, "experts/_box.html", context | {"problem": problem})


@action
def invite(request: HttpRequest, thread_id: str) -> HttpResponse | None:
    try:
        invitations.invite(request.user, thread_id, cleaned(InviteForm(request.POST))["name"])
    except ValidationError as refusal:
        if not is_htmx(request):
            raise
        return box(request, thread_id, " ".join(refusal.messages))
    return box(request, thread_id) if is_htmx(request) else None


@action
def decline(request: HttpRequest, thread_id: str) -> None:
    invitations.decline(request.user, thread_id)
    messages.success(request, _("Declined. The asker is not told."))


@login_required
def questions_for_you(request: HttpRequest) -> HttpResponse:
    context = {"invitations": for_you.open_invitations(request.user), "questions": for_you.questions_for(request.user)}
    return render(request, "experts/for_you.html", context)


@login_required
def preferences(request: HttpRequest) -> HttpResponse:
    form = PreferencesForm(request.POST or None, instance=Preferences.of(get_host().member_id(request.user) or ""))
    if form.is_valid():
        invitations.set_preferences(request.user, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("cqa_experts:preferences")
    return render(request, "experts/preferences.html", {"form": form})


@admin_page
def overview(request: HttpRequest) -> HttpResponse:
    form = PolicyForm(request.POST or None, instance=InvitationPolicy.get())
    if form.is_valid():
        invitations.set_policy(request.user, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("cqa_experts:overview")
    return render(request, "experts/overview.html", {"form": form, **statistics.last_month()})
