"""Asking, replying and commenting."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from cqa_site.accounts.access import require_writer
from cqa_site.accounts.models import User
from cqa_site.community.limits import spend
from cqa_site.forum import content, tags
from cqa_site.forum.access import post_to_change, question_to_change, require_public
from cqa_site.forum.announcing import announce
from cqa_site.forum.content import Content
from cqa_site.forum.models import Kind, Post, Question, State
from cqa_site.notifications import sending

SAME_POST_WITHIN = timedelta(minutes=10)


@transaction.atomic
def ask(author: User, title: str, body: str, tag_names: Iterable[str] = ()) -> Question:
    require_writer(author)
    title, written = content.checked_title(title), content.checked(body, Kind.OPENING)
    spend(author, "posts")
    if twin := _twin(author, written, kind=Kind.OPENING, question__title=title):
        return twin.question
    question = Question.objects.create(title=title, author=author)
    tags.put_on(question, tags.checked(tag_names))
    _publish(author, written, question, kind=Kind.OPENING)
    return question


@transaction.atomic
def reply(author: User, question_id: int, body: str, reply_to: int | None = None) -> Post:
    written = content.checked(body, Kind.REPLY)
    spend(author, "posts")
    question = question_to_change(author, question_id)
    if not question.takes_replies:
        raise ValidationError(_("This question takes no more replies."))
    if reply_to and not question.posts.filter(pk=reply_to, kind=Kind.REPLY).exists():
        raise ValidationError(_("The reply you are answering is not in this thread."))
    place = {"kind": Kind.REPLY, "reply_to_id": reply_to or None}
    return _twin(author, written, question=question, **place) or _publish(author, written, question, **place)


@transaction.atomic
def comment(author: User, post_id: int, body: str) -> Post:
    written = content.checked(body, Kind.COMMENT)
    spend(author, "posts")
    parent = post_to_change(author, post_id)
    require_public(parent)
    place = {"kind": Kind.COMMENT, "parent_id": parent.parent_id or parent.pk}
    return _twin(author, written, **place) or _publish(author, written, parent.question, **place)


def _twin(author: User, written: Content, **place: Any) -> Post | None:
    """The post that a double click or a retried request has made already."""
    recent = Post.objects.filter(author=author, created_at__gt=timezone.now() - SAME_POST_WITHIN)
    return recent.filter(body=written.body, **place).exclude(state=State.DELETED).first()


def _publish(author: User, written: Content, question: Question, **place: Any) -> Post:
    state = content.first_state(author, written)
    post = Post.objects.create(
        question=question, author=author, body=written.body, html=written.html, state=state, **place
    )
    if post.kind == Kind.OPENING:
        question.followers.add(author)
    announce(question, [post.pk])
    sending.tell_of_post(post, written.members)
    return post
