"""A member's notifications. One goes with its post, and an invitation with its question's need."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from cqa_plugin.prepared import prepared
from cqa_site.accounts.models import User
from cqa_site.forum.models import Post, Question
from cqa_site.notifications.models import Notification, Verb

MOST_COUNTED = 99
IS_WITHDRAWN = Q(verb__in=(Verb.INVITED, Verb.SUGGESTED)) & (
    Q(post__question__accepted__isnull=False) | Q(post__question__is_closed=True) | Q(post__question__is_locked=True)
)


def of(user: User | int) -> QuerySet[Notification]:
    standing = Notification.objects.filter(Exists(Post.objects.public().filter(pk=OuterRef("post"))), user=user)
    return standing.exclude(IS_WITHDRAWN).select_related("actor", "post__question").order_by("-id")


def unread_count(user: User) -> int:
    return len(_unread(user.pk)) if _any_unread(user.pk) else 0  # the first is far quicker to plan


def mark_read(user: User, question: Question | None = None) -> None:
    unread = Notification.objects.filter(Q(post__question=question) if question else Q(), user=user, read_at=None)
    unread.update(read_at=timezone.now(), mail_at=None)


@prepared
def _any_unread(user_id: int) -> QuerySet[Any]:
    return Notification.objects.filter(user=user_id, read_at=None).values_list("pk")[:1]


@prepared
def _unread(user_id: int) -> QuerySet[Any]:
    return of(user_id).filter(read_at=None).values_list("pk")[:MOST_COUNTED]
