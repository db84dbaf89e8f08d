"""API tokens. Only a token's hash is stored."""

import hashlib
import secrets

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cqa_site.accounts.models import ApiToken, User

MOST_TOKENS = 50


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def create(user: User, name: str) -> str:
    if user.is_imported or not user.is_active:
        raise ValidationError(_("%(name)s cannot sign in, and so cannot have a token.") % {"name": user.username})
    if user.cqa_tokens.count() >= MOST_TOKENS:
        raise ValidationError(_("A member can have %(most)d tokens. Revoke one first.") % {"most": MOST_TOKENS})
    secret = "cqa_" + secrets.token_urlsafe(32)
    ApiToken.objects.create(user=user, name=name, digest=digest(secret))
    return secret


def revoke(user: User, token_id: int) -> None:
    user.cqa_tokens.filter(pk=token_id).delete()


def owner(secret: str) -> User | None:
    return User.objects.filter(cqa_tokens__digest=digest(secret), is_active=True).first()
