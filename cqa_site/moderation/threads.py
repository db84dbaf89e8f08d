"""Changing what a question takes, and moving replies that are in the wrong place."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cqa_site.accounts.access import require_moderator
from cqa_site.accounts.models import User
from cqa_site.community import audit
from cqa_site.community.models import Deed
from cqa_site.forum import content, tags, voting
from cqa_site.forum.access import post_to_change, question_to_change, require_public
from cqa_site.forum.announcing import announce
from cqa_site.forum.models import Kind, Post, Question

SWITCHES = ("is_pinned", "is_closed", "is_locked", "is_discussion")


@transaction.atomic
def set_switches(moderator: User, question_id: int, **switches: bool) -> None:
    require_moderator(moderator)
    question = question_to_change(moderator, question_id)
    if changed := {name: on for name, on in switches.items() if on != getattr(question, name)}:
        reopened = {"duplicate_of": None} if changed.get("is_closed") is False else {}
        Question.objects.filter(pk=question.pk).update(**changed, **reopened)
        announce(question)
        audit.record(moderator, Deed.QUESTION, question, **{name[3:]: on for name, on in changed.items()})


@transaction.atomic
def mark_duplicate(moderator: User, question_id: int, original: int) -> None:
    require_moderator(moderator)
    question = question_to_change(moderator, question_id)
    if (
        not Question.objects.public()
        .filter(pk=original)
        .exclude(pk=question.pk)
        .exclude(duplicate_of=question)
        .exists()
    ):
        raise ValidationError(_("Name another public question, which is not itself a duplicate of this one."))
    Question.objects.filter(pk=question.pk).update(duplicate_of=original, is_closed=True)
    announce(question)
    audit.record(moderator, Deed.QUESTION, question, duplicate_of=original)


@transaction.atomic
def to_comment(moderator: User, post_id: int) -> None:
    """It goes under the reply that it answered, or else under the question."""
    post = _released_reply(moderator, post_id)
    answered = post.question.posts.public().filter(pk=post.reply_to_id or 0).first()
    moved = Post.objects.filter(pk__in=[post.pk, *Post.objects.filter(parent=post).values_list("pk", flat=True)])
    moved.update(kind=Kind.COMMENT, parent=answered or post.question.opening, reply_to=None)
    announce(post.question)
    audit.record(moderator, Deed.TO_COMMENT, post)


@transaction.atomic
def to_question(moderator: User, post_id: int, title: str) -> Question:
    post = _released_reply(moderator, post_id)
    question = Question.objects.create(title=content.checked_title(title), author=post.author)
    tags.put_on(question, post.question.tags.all())
    question.followers.set([post.author] if post.author else [])
    Post.objects.filter(parent=post).update(question=question)
    Post.objects.filter(pk=post.pk).update(question=question, kind=Kind.OPENING, reply_to=None)
    announce(post.question)
    announce(question, question.posts.values_list("pk", flat=True))
    audit.record(moderator, Deed.TO_QUESTION, question)
    return question


def _released_reply(moderator: User, post_id: int) -> Post:
    require_moderator(moderator)
    post = post_to_change(moderator, post_id)
    require_public(post)
    if post.kind != Kind.REPLY:
        raise ValidationError(_("Only a reply can be moved."))
    if post.question.accepted_id == post.pk:
        voting.move_acceptance(post.question, None)
    Post.objects.filter(reply_to=post).update(reply_to=None)
    return post
