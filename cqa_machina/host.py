"""A topic is a thread, and its forum is its scope."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.mail import send_mail
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from machina.core.db.models import get_model
from machina.core.loading import get_class

from cqa_plugin.host import Host, Member, Viewer
from ml.records import Reply, Thread

Forum, Topic, Post = (
    get_model("forum", "Forum"),
    get_model("forum_conversation", "Topic"),
    get_model("forum_conversation", "Post"),
)
Permissions = get_class("forum_permission.handler", "PermissionHandler")
users: Any = get_user_model()._default_manager


class MachinaHost(Host):
    def thread_ids(self) -> Iterable[str]:
        return map(str, Topic.approved_objects.values_list("pk", flat=True))

    def load_threads(self, ids: Collection[str]) -> list[Thread]:
        posts = Post.approved_objects.filter(topic__in=ids, topic__approved=True).select_related("topic", "poster")
        by_topic = defaultdict(list)
        for post in posts.order_by("created", "pk"):
            by_topic[post.topic].append(post)
        return [
            Thread(
                **_fields(opening, topic.pk),
                title=topic.subject,
                replies=[Reply(**_fields(post, post.pk)) for post in replies],
                scope=str(topic.forum_id),
                discussion=topic.is_announce,
                closed=topic.is_locked,
            )
            for topic, (opening, *replies) in by_topic.items()
        ]

    def members(self, ids: Collection[str]) -> Mapping[str, Member]:
        return {
            str(user.pk): Member(
                str(user.pk),
                user.get_username(),
                reverse("forum_member:profile", args=[user.pk]),
                barred=not user.is_active,
            )
            for user in users.filter(pk__in=ids)
        }

    def member_named(self, name: str) -> str | None:
        user = users.filter(**{users.model.USERNAME_FIELD: name}).first()
        return str(user.pk) if user else None

    def visible_scopes(self, user: Viewer) -> Collection[str]:
        return [str(forum.pk) for forum in Permissions().get_readable_forums(Forum.objects.all(), user)]

    def moderated_scopes(self, user: Viewer) -> Collection[str]:
        forums = Permissions().get_moderation_queue_forums(user) if user.is_authenticated else ()
        return {str(forum.pk) for forum in forums}.intersection(self.visible_scopes(user))

    def who_can_see(self, member_ids: Collection[str], scope: str) -> Collection[str]:
        forum, permissions = Forum.objects.get(pk=scope), Permissions()
        return [str(user.pk) for user in users.filter(pk__in=member_ids) if permissions.can_read_forum(forum, user)]

    def thread_url(self, thread_id: str) -> str:
        return reverse("cqa_machina:topic", args=[thread_id])

    def reply_url(self, thread_id: str, reply_id: str) -> str:
        return reverse("cqa_machina:post", args=[thread_id, reply_id])

    def notify_invited(self, member_id: str, thread_id: str, sender_id: str, text: str) -> None:
        """Machina has no inbox, so on the site an invitation shows under “Questions for you” and on the topic."""
        address = getattr(users.get(pk=member_id), users.model.get_email_field_name(), "")
        origin = getattr(settings, "CQA_ORIGIN", "")
        body = f"{text}\n\n{origin}{self.thread_url(thread_id)}\n\n-- \n{origin}{reverse('cqa_experts:preferences')}\n"
        if address:
            transaction.on_commit(lambda: send_mail(" ".join(text.split()), body, None, [address]), robust=True)


def _fields(post: Any, key: int) -> dict[str, Any]:
    return {
        "id": str(key),
        "body": post.content.rendered,
        "format": "html",
        "author": str(post.poster_id) if post.poster_id else None,
        "author_name": post.poster.get_username() if post.poster else post.username,
        "created_at": post.created if settings.USE_TZ else timezone.make_aware(post.created),
    }
