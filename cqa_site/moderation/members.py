"""Suspending a member, and removing a spammer."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from cqa_plugin.changes import member_left
from cqa_site.accounts import membership
from cqa_site.accounts.access import require_moderator
from cqa_site.accounts.models import Role, User
from cqa_site.community import audit
from cqa_site.community.models import Deed
from cqa_site.forum import editing, uploads
from cqa_site.forum.access import post_to_change
from cqa_site.forum.models import Post, State
from cqa_site.moderation.models import Flag

LONGEST_SUSPENSION = 3650


@transaction.atomic
def suspend(moderator: User, user_id: int, days: int, reason: str = "") -> None:
    """Zero days ends a suspension."""
    user = _subject(moderator, user_id)
    until = timezone.now() + timedelta(days=days) if days else None
    User.objects.filter(pk=user.pk).update(suspended_until=until, suspension_reason=reason if days else "")
    audit.record(moderator, Deed.SUSPEND, user, member=user.username, days=days, reason=reason)


@transaction.atomic
def remove_spammer(moderator: User, user_id: int) -> None:
    """An admin can reactivate the account, and a moderator restore each post. The uploads are gone for good."""
    user = _subject(moderator, user_id)
    posts = Post.objects.filter(author=user).exclude(state=State.DELETED).order_by("question", "pk")
    post_ids = list(posts.values_list("pk", flat=True))
    for post_id in post_ids:
        post = post_to_change(moderator, post_id)
        post.deleted_by_author = False
        editing.set_state(post, State.DELETED)
    membership.set_active(user, False)
    uploads.delete_all(user.cqa_uploads.exclude(uploads.is_the_logo()))
    Flag.objects.filter(user=user).delete()
    member_left(str(user.pk))
    audit.record(moderator, Deed.SPAMMER, user, member=user.username, posts=len(post_ids))


def _subject(moderator: User, user_id: int) -> User:
    require_moderator(moderator)
    user = get_object_or_404(User, pk=user_id)
    if user.role != Role.MEMBER:
        raise PermissionDenied(_("That is a moderator or an admin. An admin has to change their role first."))
    return user
