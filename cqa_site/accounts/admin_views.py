"""The admin's list of members."""

from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from cqa_plugin.web import action, admin_page, cleaned
from cqa_site.accounts import links, membership
from cqa_site.accounts.access import signed_in
from cqa_site.accounts.forms import AccountForm
from cqa_site.accounts.models import Role, User
from cqa_site.community.paging import page_of


@admin_page
def members(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("name", "").strip()
    users = User.objects.filter(Q(username__icontains=wanted) | Q(email__icontains=wanted), is_imported=False)
    context = {"page": page_of(request, users.order_by("-id")), "wanted": wanted, "roles": Role.choices}
    return render(request, "accounts/members.html", context)


@admin_page
@action
def change_account(request: HttpRequest, user_id: int) -> None:
    user = get_object_or_404(User, pk=user_id)
    membership.change_account(signed_in(request), user, **cleaned(AccountForm(request.POST)))
    messages.success(request, _("Saved."))


@never_cache
@action
def invite(request: HttpRequest) -> HttpResponse:
    link = settings.CQA_ORIGIN + links.invitation_path(signed_in(request))
    return render(
        request, "accounts/secret.html", {"title": _("An invitation for one person, good for 14 days"), "secret": link}
    )


@never_cache
@admin_page
@action
def password_link(request: HttpRequest, user_id: int) -> HttpResponse:
    if settings.SOCIALACCOUNT_ONLY:
        raise Http404
    user = get_object_or_404(User, pk=user_id, is_imported=False)
    link = settings.CQA_ORIGIN + links.password_reset_path(signed_in(request), user)
    title = _("A link with which %(name)s can set a new password") % {"name": user.username}
    return render(request, "accounts/secret.html", {"title": title, "secret": link})
