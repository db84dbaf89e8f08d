"""The site's sign-up rules, as allauth asks for them."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.views.defaults import permission_denied

from cqa_site.accounts import links
from cqa_site.accounts.models import User
from cqa_site.community.limits import refuse_blocked
from cqa_site.community.models import Community, SignUp


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        rule = Community.get().sign_up_rule
        if rule == SignUp.INVITATION:
            return links.invitation(request.session.get(links.SESSION_KEY, "")).exists()
        return rule == SignUp.OPEN

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        used, _kinds = links.invitation(request.session.pop(links.SESSION_KEY, "")).delete()
        is_vouched_by_provider = settings.CQA_OIDC_DOMAINS and hasattr(form, "sociallogin")
        if Community.get().sign_up_rule == SignUp.INVITATION and not (used or is_vouched_by_provider):
            raise PermissionDenied(_("That invitation has been used or has expired."))
        return super().save_user(request, user, form, commit)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        refuse_blocked(username)
        return super().clean_username(username, shallow)

    def validate_unique_email(self, email: str) -> str:
        refuse_blocked(email)
        return super().validate_unique_email(email)

    def format_email_subject(self, subject: str) -> str:
        return f"[{Community.get().name}] {subject}"

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = {"name": Community.get().name, "domain": settings.CQA_URL}
        super().send_mail(template_prefix, email, {**context, "current_site": site})


class SignOnAdapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """At every sign-in, not only the first."""
        domains = {each.email.rpartition("@")[2].lower() for each in sociallogin.email_addresses if each.verified}
        if settings.CQA_OIDC_DOMAINS and domains.isdisjoint(settings.CQA_OIDC_DOMAINS):
            cause = _("This site takes only verified addresses from certain domains, and yours is not one.")
            # allauth would answer PermissionDenied with a page that names no cause.
            raise ImmediateHttpResponse(permission_denied(request, PermissionDenied(cause)))

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        if settings.CQA_OIDC_DOMAINS:  # naming a domain invites everyone in it
            return Community.get().sign_up_rule != SignUp.CLOSED
        return bool(super().is_open_for_signup(request, sociallogin))

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> User:
        """Providers often offer the address, or its first half, as the name. It is not proposed as a public one."""
        return super().populate_user(request, sociallogin, {"email": data.get("email")})
