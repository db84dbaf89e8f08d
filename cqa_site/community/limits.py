"""Rate limits and blocklists."""

import re
import unicodedata
from datetime import timedelta
from typing import Literal

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from cqa_site.accounts.models import User
from cqa_site.community.models import Community, Quota

HOUR = timedelta(hours=1)


class TooFast(ValidationError):
    pass


def spend(user: User, action: Literal["posts", "votes"]) -> None:
    """Call first in the write's transaction. Its row lock also makes one member's requests take turns."""
    quota, _created = Quota.objects.select_for_update().get_or_create(user=user, action=action)
    now = timezone.now()
    if now - quota.since >= HOUR:
        quota.since, quota.used = now, 0
    allowed = getattr(Community.get(), f"{action}_per_hour{'_when_new' if user.is_new else ''}")
    if quota.used >= allowed and not user.moderates:
        minutes = 1 + (quota.since + HOUR - now) // timedelta(minutes=1)
        message = _("You have reached the limit of %(allowed)d an hour. Try again in %(minutes)d min.")
        raise TooFast(message % {"allowed": allowed, "minutes": minutes})
    quota.used += 1
    quota.save()


def refuse_blocked(text: str) -> None:
    community, text = Community.get(), _folded(text)
    for word in _lines(community.blocked_words):
        # Only Latin letters and digits make a longer word of it: Chinese has no spaces to look for.
        if re.search(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", text):
            raise ValidationError(_("“%(word)s” is not allowed on this site.") % {"word": word})
    for domain in _lines(community.blocked_domains):
        if re.search(rf"(?<![a-z0-9-]){re.escape(domain)}(?![a-z0-9-]|\.[a-z0-9])", text):
            raise ValidationError(_("The domain %(domain)s is not allowed on this site.") % {"domain": domain})


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _lines(text: str) -> list[str]:
    return [line.strip() for line in _folded(text).splitlines() if line.strip()]
