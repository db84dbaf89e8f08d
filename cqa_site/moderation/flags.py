"""Posts that wait for a moderator: flagged ones, and new members' held ones."""

from typing import Any

from django.db import transaction
from django.db.models import Prefetch, QuerySet

from cqa_plugin.host import Viewer
from cqa_plugin.prepared import prepared
from cqa_site.accounts.access import require_moderator, require_writer
from cqa_site.accounts.models import User
from cqa_site.community import audit
from cqa_site.community.limits import spend
from cqa_site.community.models import Deed
from cqa_site.forum import content, editing
from cqa_site.forum.access import get_post, post_to_change, require_public
from cqa_site.forum.models import Post, State
from cqa_site.moderation.models import Flag
from cqa_site.notifications import sending
from cqa_site.notifications.inbox import MOST_COUNTED


@transaction.atomic
def flag(user: User, post_id: int, reason: str) -> None:
    require_writer(user)
    spend(user, "votes")
    post = get_post(user, post_id)
    require_public(post)
    Flag.objects.update_or_create(post=post, user=user, defaults={"reason": reason, "is_open": True})


def waiting(moderator: Viewer) -> QuerySet[Post]:
    require_moderator(moderator)
    posts = _waiting().select_related("question", "author").order_by("created_at")
    return posts.prefetch_related(Prefetch("flags", Flag.objects.filter(is_open=True).select_related("user")))


def waiting_count(moderator: Viewer) -> int:
    require_moderator(moderator)
    return len(_first_waiting())


def _waiting() -> QuerySet[Post]:
    held, flagged = Post.objects.filter(state=State.HELD), Flag.objects.filter(is_open=True)
    posts = Post.objects.filter(pk__in=held.values("pk").union(flagged.values("post")))  # an OR would read every post
    return posts.exclude(state=State.DELETED).exclude(question__state=State.DELETED)


@prepared
def _first_waiting() -> QuerySet[Any]:
    return _waiting().values_list("pk")[:MOST_COUNTED]


@transaction.atomic
def dismiss(moderator: User, post_id: int) -> None:
    require_moderator(moderator)
    post = get_post(moderator, post_id)
    if post.flags.filter(is_open=True).update(is_open=False):
        audit.record(moderator, Deed.DISMISS, post)


@transaction.atomic
def approve(moderator: User, post_id: int) -> None:
    """Its author's later posts wait no more."""
    require_moderator(moderator)
    post = post_to_change(moderator, post_id)
    if post.state == State.HELD:
        editing.set_state(post, State.PUBLIC)
        User.objects.filter(pk=post.author_id or 0).update(is_vouched_for=True)
        sending.tell_of_post(post, content.render(post.body, post.format).members)
        audit.record(moderator, Deed.APPROVE, post)
