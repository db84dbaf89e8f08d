"""A member's notifications. One goes with its post, and an invitation with its question's need."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from cqa_site.accounts.models import User
from cqa_site.forum.models import Post, Question
from cqa_site.notifications.models import Notification, Verb

IS_WITHDRAWN = Q(verb__in=(Verb.INVITED, Verb.SUGGESTED)) & (
    Q(post__question__accepted__isnull=False) | Q(post__question__is_closed=True) | Q(post__question__is_locked=True)
)


def of(user: User) -> QuerySet[Notification]:
    standing = Notification.objects.filter(Exists(Post.objects.public().filter(pk=OuterRef("post"))), user=user)
    return standing.exclude(IS_WITHDRAWN).select_related("actor", "post__question").order_by("-pk")


def mark_read(user: User, question: Question | None = None) -> None:
    unread = Notification.objects.filter(Q(post__question=question) if question else Q(), user=user, read_at=None)
    if unread.exists():  # most page views then need no write
        unread.update(read_at=timezone.now(), mail_at=None)
