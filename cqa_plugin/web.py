"""What the pages that write have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from cqa_plugin.access import require_admin

View = Callable[..., HttpResponse]
SLOWEST_POLL_MS = 30_000
MOST_COUNTED = 500


def is_htmx(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request") == "true"


def poll_count(request: HttpRequest) -> int:
    polls = request.GET.get("polls", "")
    return int(polls[:4]) if polls.isdecimal() else 0


def next_poll(polls: int) -> dict[str, int]:
    """A page that waits for a worker asks quickly at first, and then ever more rarely."""
    return {"polls": polls + 1, "delay": min(SLOWEST_POLL_MS, 300 + 10 * polls**2)}


def back(request: HttpRequest) -> HttpResponse:
    target = request.POST.get("next") or request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(target, request.get_host()) and target.startswith(("/", "http"))
    return redirect(target if is_ours else request.META.get("SCRIPT_NAME", "") + "/")


def action(view: Callable[..., HttpResponse | None]) -> View:
    """A signed-in POST. A refusal becomes a message, and without a response the person returns where they were."""

    @wraps(view)
    def act(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except ValidationError as refusal:
            messages.error(request, " ".join(refusal.messages))
            response = None
        if response is not None:
            return response
        return HttpResponse(headers={"HX-Refresh": "true"}) if is_htmx(request) else back(request)

    return require_POST(login_required(act))


def admin_page(view: View) -> View:
    @wraps(view)
    def show(request: HttpRequest, **arguments: Any) -> HttpResponse:
        require_admin(request.user)
        return view(request, **arguments)

    return login_required(show)


def cleaned(form: BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise ValidationError([f"{field.label}: {error}" for field in form for error in field.errors])
    return form.cleaned_data


def capped_count(rows: QuerySet[Any]) -> str:
    """Counting all of a large table would be the slowest part of its page."""
    count = rows[: MOST_COUNTED + 1].count()
    return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count)
