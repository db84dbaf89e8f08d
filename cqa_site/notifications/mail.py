"""Notifications by e-mail: all that are due for one member go in one message."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import ngettext

from cqa_site.accounts.models import Mail, User
from cqa_site.community.models import Community
from cqa_site.notifications import inbox
from cqa_site.notifications.models import Notification
from cqa_site.search.index import plain_text

RETRY_AFTER = timedelta(minutes=10)
GIVE_UP_AFTER = timedelta(days=3)
MOST_LISTED = 50
logger = logging.getLogger(__name__)


def send_due() -> int:
    """Claims by putting the time forward, so a failed or interrupted message is tried again."""
    sent = 0
    due = Notification.objects.filter(mail_at__lte=timezone.now())
    for user in User.objects.filter(pk__in=due.values("user")):
        retry_at = timezone.now() + RETRY_AFTER
        due.filter(user=user).update(mail_at=retry_at)
        claimed = Notification.objects.filter(user=user, mail_at=retry_at)
        worth_telling = inbox.of(user).filter(mail_at=retry_at, created_at__gt=timezone.now() - GIVE_UP_AFTER)
        try:
            if _takes_mail(user) and (notifications := list(worth_telling)):
                sent += _message(user, notifications).send()
        except OSError as error:
            logger.warning("Mail to member %s failed, and will be tried again: %r", user.pk, error)
        else:
            claimed.update(mail_at=None)
    return sent


def unsubscriber(token: str) -> User | None:
    try:
        return User.objects.filter(pk=signing.Signer(salt="unsubscribe").unsign(token)).first()
    except signing.BadSignature:
        return None


def _takes_mail(user: User) -> bool:
    is_verified = User.objects.filter(pk=user.pk, emailaddress__email__iexact=user.email, emailaddress__verified=True)
    return user.is_active and user.mail != Mail.NEVER and is_verified.exists()


def _message(user: User, notifications: list[Notification]) -> EmailMessage:
    token = signing.Signer(salt="unsubscribe").sign(str(user.pk))
    unsubscribe = settings.CQA_ORIGIN + reverse("notifications:unsubscribe", args=[token])
    count, first = len(notifications), notifications[0]
    several = ngettext("%d notification", "%d notifications", count) % count
    subject = f"[{Community.get().name}] " + (f"{first}: {first.post.question.title}" if count == 1 else several)
    context = {
        "entries": [(each, plain_text(each.post.html)) for each in notifications[:MOST_LISTED]],
        "has_invitation": any(each.is_invitation for each in notifications),
        "origin": settings.CQA_ORIGIN,
        "unsubscribe": unsubscribe,
    }
    headers = {"List-Unsubscribe": f"<{unsubscribe}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    body = render_to_string("notifications/mail.txt", context)
    return EmailMessage(" ".join(subject.split()), body, to=[user.email], headers=headers)
