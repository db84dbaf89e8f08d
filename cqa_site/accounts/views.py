"""Ways in, and a member's own settings."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_not_required, login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from cqa_plugin.web import action, cleaned
from cqa_site.accounts import links, membership, personal_data, tokens
from cqa_site.accounts.access import signed_in
from cqa_site.accounts.forms import ProfileForm, SetupForm, TokenForm


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not links.opens_setup(token):
        raise PermissionDenied(_("This link has been used or has expired."))
    form = SetupForm(request.POST or None)
    if form.is_valid():
        login(request, membership.create_first_admin(token, **form.cleaned_data))
        return redirect("forum:list")
    return render(request, "accounts/setup.html", {"form": form})


@login_not_required
def demo(request: HttpRequest, token: str) -> HttpResponse:
    user = links.demo_user(token)
    if not user:
        raise Http404
    login(request, user)
    return redirect("forum:list")


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if not links.invitation(secret).exists():
        raise PermissionDenied(_("That invitation has been used or has expired."))
    request.session[links.SESSION_KEY] = secret
    return redirect("account_login" if settings.SOCIALACCOUNT_ONLY else "account_signup")


@login_required
def preferences(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = ProfileForm(request.POST or None, initial={"about": user.about, "mail": user.mail})
    if form.is_valid():
        try:
            membership.update_profile(user, **form.cleaned_data)
        except ValidationError as refusal:
            form.add_error("about", refusal)
        else:
            messages.success(request, _("Saved."))
            return redirect("accounts:preferences")
    return render(request, "accounts/preferences.html", {"form": form, "token_form": TokenForm()})


@never_cache
@action
def create_token(request: HttpRequest) -> HttpResponse:
    secret = tokens.create(signed_in(request), cleaned(TokenForm(request.POST))["name"])
    return render(request, "accounts/secret.html", {"title": _("Your new token"), "secret": secret})


@action
def revoke_token(request: HttpRequest, token_id: int) -> None:
    tokens.revoke(signed_in(request), token_id)


@login_required
def export(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="my-data.json"'}
    return JsonResponse(personal_data.export(signed_in(request)), headers=headers, json_dumps_params={"indent": 1})


@action
def leave(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.POST.get("username") != user.username:
        raise ValidationError(_("Type your name exactly to confirm."))
    membership.leave(user)
    logout(request)
    messages.success(request, _("Your account has been deleted."))
    return redirect("forum:list")
