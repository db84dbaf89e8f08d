from django.contrib.auth.decorators import login_not_required, login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt

from cqa_plugin.web import action
from cqa_site.accounts import membership
from cqa_site.accounts.access import signed_in
from cqa_site.accounts.models import Mail
from cqa_site.community.paging import page_of
from cqa_site.notifications import inbox, mail


@login_required
def show_inbox(request: HttpRequest) -> HttpResponse:
    return render(request, "notifications/inbox.html", {"page": page_of(request, inbox.of(signed_in(request)))})


@action
def mark_all_read(request: HttpRequest) -> None:
    inbox.mark_read(signed_in(request))


@csrf_exempt  # a mail program posts here, with only the signed link (RFC 8058)
@login_not_required
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    user = mail.unsubscriber(token)
    if not user:
        raise Http404
    if request.method == "POST":
        membership.update_profile(user, mail=Mail.NEVER)
    return render(request, "notifications/unsubscribe.html", {"is_done": request.method == "POST"})
