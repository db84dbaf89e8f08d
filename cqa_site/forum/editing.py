"""Editing, deleting and restoring posts."""

from collections.abc import Iterable
from datetime import datetime

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from cqa_plugin.access import Conflict
from cqa_site.accounts.models import User
from cqa_site.community import audit
from cqa_site.community.limits import spend
from cqa_site.community.models import Deed
from cqa_site.forum import content, tags, voting
from cqa_site.forum.access import post_to_change, require_owner
from cqa_site.forum.announcing import announce
from cqa_site.forum.models import Kind, Post, Revision, State
from cqa_site.notifications import sending


@transaction.atomic
def edit(
    editor: User,
    post_id: int,
    version: int,
    body: str,
    title: str | None = None,
    tag_names: Iterable[str] | None = None,
) -> Post:
    """`version` is the one that the editor started from. A title and tags apply to an opening post."""
    spend(editor, "posts")
    post = post_to_change(editor, post_id)
    require_owner(editor, post)
    written, question = content.checked(body, post.kind, post.format), post.question
    before = snapshot(post, post.author, post.created_at)
    if post.kind == Kind.OPENING and title is not None and title != question.title:
        question.title = content.checked_title(title)
        question.save(update_fields=["title"])
    if post.kind == Kind.OPENING and tag_names is not None:
        tags.put_on(question, tags.checked(tag_names))
    post.body, post.html, post.edited_at = written.body, written.html, timezone.now()
    after = snapshot(post, editor, post.edited_at)
    if (after.title, after.tags, after.body) == (before.title, before.tags, before.body):
        return post
    if version != post.version:
        raise Conflict(_("Someone else edited this post while you were editing it."))
    after.version = post.version = post.version + 1
    Revision.objects.bulk_create([before, after], ignore_conflicts=True)
    post.save()
    if editor != post.author:
        audit.record(editor, Deed.EDIT, post)
    if post.state == State.PUBLIC and content.first_state(editor, written) == State.HELD:
        set_state(post, State.HELD)
    else:
        retitled = after.title != before.title  # every post is found by its question's title
        announce(question, question.posts.values_list("pk", flat=True) if retitled else [post.pk])
        sending.tell_of_mentions(post, written.members)
    return post


@transaction.atomic
def delete(user: User, post_id: int) -> None:
    post = post_to_change(user, post_id)
    require_owner(user, post)
    others = post.question.posts.filter(kind=Kind.REPLY, state=State.PUBLIC).exclude(author=user)
    if post.kind == Kind.OPENING and not user.moderates and others.exists():
        raise PermissionDenied(_("Other people have replied, so only a moderator can delete this question."))
    if post.state != State.DELETED:
        post.deleted_by_author = user == post.author
        set_state(post, State.DELETED)
        if user != post.author:
            audit.record(user, Deed.DELETE, post)


@transaction.atomic
def restore(user: User, post_id: int) -> None:
    post = post_to_change(user, post_id)
    require_owner(user, post)
    if post.state == State.DELETED:
        if not (post.deleted_by_author or user.moderates):
            raise PermissionDenied(_("A moderator deleted this post, so only a moderator can restore it."))
        set_state(post, content.first_state(user, content.Content(post.body, post.html)))
        if user != post.author:
            audit.record(user, Deed.RESTORE, post)


def set_state(post: Post, state: State) -> None:
    """Its question must be locked."""
    if state != State.PUBLIC and post.question.accepted_id == post.pk:
        voting.move_acceptance(post.question, None)
    post.state = state
    post.save(update_fields=["state", "deleted_by_author"])
    affected = post.question.posts.filter(Q() if post.kind == Kind.OPENING else Q(pk=post.pk) | Q(parent=post))
    announce(post.question, affected.values_list("pk", flat=True))


def snapshot(post: Post, editor: User | None, at: datetime) -> Revision:
    revision = Revision(post=post, version=post.version, editor=editor, body=post.body, created_at=at)
    if post.kind == Kind.OPENING:
        revision.title, revision.tags = post.question.title, " ".join(tag.name for tag in post.question.tags.all())
    return revision
