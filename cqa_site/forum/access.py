"""The only way views get at a question or a post. A hidden one looks the same as one that does not exist."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import BigIntegerField, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from cqa_plugin.host import Viewer
from cqa_plugin.prepared import prepared
from cqa_site.accounts.access import require_writer
from cqa_site.accounts.models import User
from cqa_site.forum.models import Post, Question, State


def get_question(viewer: Viewer, question_id: int) -> Question:
    public = find_public([question_id]).get(question_id)
    return public or get_object_or_404(Question.objects.visible_to(viewer), pk=question_id)


def find_public(question_ids: list[int]) -> dict[int, Question]:
    possible = [key for key in question_ids if key <= BigIntegerField.MAX_BIGINT]
    return {question.pk: question for question in _public_questions(possible)} if possible else {}


def get_post(viewer: Viewer, post_id: int) -> Post:
    return get_object_or_404(Post.objects.visible_to(viewer).select_related("question", "author"), pk=post_id)


def question_to_change(user: User, question_id: int) -> Question:
    """Locked for the transaction, and read after the lock was taken."""
    require_writer(user)
    question = get_object_or_404(Question.objects.visible_to(user).select_for_update(no_key=True), pk=question_id)
    if question.is_locked and not user.moderates:
        raise PermissionDenied(_("This question is locked."))
    return question


def post_to_change(user: User, post_id: int) -> Post:
    question_to_change(user, get_post(user, post_id).question_id)
    return get_post(user, post_id)


def require_owner(user: User, post: Post) -> None:
    if post.author != user and not user.moderates:
        raise PermissionDenied(_("Only its author or a moderator can change a post."))


def require_public(post: Post) -> None:
    if not post.state == post.question.state == State.PUBLIC:
        raise ValidationError(_("That post is deleted or waiting for approval."))


@prepared
def _public_questions(ids: list[int]) -> QuerySet[Question]:
    return Question.objects.public().filter(pk__in=ids)
