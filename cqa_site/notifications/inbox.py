"""A member's notifications. One goes with its post, and an invitation with its question's need."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from cqa_plugin.prepared import prepared
from cqa_site.accounts.models import User
from cqa_site.forum.models import Post, Question
from cqa_site.notifications.models import Notification, Verb

MOST_COUNTED = 99
IS_INVITATION = Q(verb__in=(Verb.INVITED, Verb.SUGGESTED))


def of(user: User | int) -> QuerySet[Notification]:
    """Subqueries, not joins: on old statistics, Postgres can take minutes to join these six tables."""
    public = Post.objects.public().filter(pk=OuterRef("post"))
    wanting = public.filter(question__accepted=None, question__is_closed=False, question__is_locked=False)
    standing = Notification.objects.filter((~IS_INVITATION & Q(Exists(public))) | Q(Exists(wanting)), user=user)
    return standing.prefetch_related("actor", "post__question").order_by("-id")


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
    return of(user_id).prefetch_related(None).filter(read_at=None).values_list("pk")[:MOST_COUNTED]
