"""Who is told of what. Each is called in the write's transaction."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from cqa_plugin import nudges
from cqa_site.accounts.models import Mail, User
from cqa_site.forum.models import Kind, Post
from cqa_site.notifications.models import Notification, Verb

DIGEST_HOUR = 7
OF_A_NEW_POST: dict[str, Verb] = {Kind.OPENING: Verb.ASKED, Kind.REPLY: Verb.REPLIED, Kind.COMMENT: Verb.COMMENTED}


def tell_of_post(post: Post, mentioned: Iterable[User]) -> None:
    verbs = dict.fromkeys(_audience(post), OF_A_NEW_POST[post.kind])
    _tell_once(post, verbs | dict.fromkeys(mentioned, Verb.MENTIONED))


def tell_of_mentions(post: Post, mentioned: Iterable[User]) -> None:
    _tell_once(post, dict.fromkeys(mentioned, Verb.MENTIONED))


def tell_of_acceptance(post: Post, actor: User) -> None:
    _tell(post, actor.pk, {post.author: Verb.ACCEPTED} if post.author else {})


def tell_of_invitation(member_id: int, question_id: int, sender_id: int | None) -> None:
    opening = Post.objects.get(question=question_id, kind=Kind.OPENING)
    _tell(opening, sender_id, {User.objects.get(pk=member_id): Verb.INVITED if sender_id else Verb.SUGGESTED})


def _audience(post: Post) -> set[User]:
    if post.kind == Kind.OPENING:
        return set(User.objects.filter(cqa_followed_tags__questions=post.question_id))
    if post.kind == Kind.REPLY:
        return {*post.question.followers.all(), *User.objects.filter(cqa_posts=post.reply_to_id or 0)}
    conversation = Post.objects.public().filter(Q(pk=post.parent_id) | Q(parent=post.parent_id))
    return set(User.objects.filter(cqa_posts__in=conversation))


def _tell_once(post: Post, verbs: Mapping[User, Verb]) -> None:
    """One notification of a post, however many reasons there are and however often it is edited."""
    if verbs and Post.objects.public().filter(pk=post.pk).exists():
        told = Notification.objects.filter(post=post, verb__in=[Verb.MENTIONED, *OF_A_NEW_POST.values()])
        already = set(told.values_list("user", flat=True))
        _tell(post, post.author_id, {user: verb for user, verb in verbs.items() if user.pk not in already})


def _tell(post: Post, actor_id: int | None, verbs: Mapping[User, Verb]) -> None:
    rows = [
        Notification(user=user, verb=verb, actor_id=actor_id, post=post, mail_at=_mail_time(user))
        for user, verb in verbs.items()
        if user.pk != actor_id and user.is_active and not user.is_imported
    ]
    Notification.objects.bulk_create(rows, ignore_conflicts=True)
    if any(row.mail_at for row in rows):
        nudges.send("cqa_site.notifications.tasks.send_mail", [], "default", 60)


def _mail_time(user: User) -> datetime | None:
    now = timezone.localtime()
    if user.mail == Mail.NEVER or not settings.CQA_SENDS_MAIL:
        return None
    if user.mail == Mail.AT_ONCE:
        return now
    morning = now.replace(hour=DIGEST_HOUR, minute=0, second=0, microsecond=0)
    return morning if morning > now else morning + timedelta(days=1)
