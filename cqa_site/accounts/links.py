"""Links that let someone in: the first admin, an invited member, a forgotten password, and the demo's cast."""

import secrets
from datetime import timedelta

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core import signing
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from cqa_plugin.access import require_admin
from cqa_site.accounts.models import SignUpInvitation, User
from cqa_site.accounts.tokens import digest
from cqa_site.community import audit
from cqa_site.community.models import Deed

SIGNED_LINKS_LAST = timedelta(days=7)
INVITATIONS_LAST = timedelta(days=14)
SESSION_KEY = "cqa_sign_up_invitation"


def setup_path() -> str:
    return reverse("accounts:setup", args=[signing.dumps(True, salt="setup")])


def opens_setup(token: str) -> bool:
    """Good once: it is refused as soon as there is an admin."""
    return bool(_read(token, "setup")) and not User.objects.filter(is_superuser=True).exists()


def demo_path(user: User) -> str:
    return reverse("accounts:demo", args=[signing.dumps(user.pk, salt="demo")])


def demo_user(token: str) -> User | None:
    return User.objects.filter(pk=_read(token, "demo"), is_active=True).first() if settings.CQA_DEMO else None


def invitation_path(admin: User) -> str:
    require_admin(admin)
    secret = secrets.token_urlsafe(24)
    SignUpInvitation.objects.create(digest=digest(secret), expires_at=timezone.now() + INVITATIONS_LAST)
    return reverse("accounts:join", args=[secret])


def invitation(secret: str) -> QuerySet[SignUpInvitation]:
    return SignUpInvitation.objects.filter(digest=digest(secret), expires_at__gt=timezone.now())


def password_reset_path(admin: User, user: User) -> str:
    """For a site without mail, where the admin passes the link on."""
    require_admin(admin)
    audit.record(admin, Deed.MEMBER, user, password_link=user.username)
    parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=parts)


def _read(token: str, purpose: str) -> int:
    try:
        return int(signing.loads(token, salt=purpose, max_age=SIGNED_LINKS_LAST))
    except signing.BadSignature:
        return 0
