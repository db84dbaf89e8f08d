"""Votes, accepted replies, and the reputation they bring."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from cqa_site.accounts.models import User
from cqa_site.community.limits import spend
from cqa_site.forum.access import post_to_change, require_public
from cqa_site.forum.announcing import announce
from cqa_site.forum.models import Kind, Post, Question, Vote
from cqa_site.notifications import sending

UPVOTE_WORTH: dict[str, int] = {Kind.OPENING: 5, Kind.REPLY: 10, Kind.COMMENT: 0}
DOWNVOTE_COST = 2
ACCEPTANCE_WORTH = 15


@transaction.atomic
def vote(user: User, post_id: int, value: int) -> Post:
    """Sets the vote to -1, 0 or 1. It is no toggle, so a repeated request changes nothing."""
    spend(user, "votes")
    post = post_to_change(user, post_id)
    require_public(post)
    if post.author == user or post.kind == Kind.COMMENT:
        raise ValidationError(_("You can vote on other people's questions and replies."))
    cast, _created = Vote.objects.get_or_create(post=post, user=user, defaults={"value": 0})
    _reward(post.author_id, worth(post.kind, value) - worth(post.kind, cast.value))
    post.score += value - cast.value
    post.save(update_fields=["score"])
    cast.value = value
    cast.save()
    announce(post.question)
    return post


@transaction.atomic
def accept(user: User, post_id: int, is_accepted: bool) -> None:
    post = post_to_change(user, post_id)
    require_public(post)
    if user != post.question.author and not user.moderates:
        raise PermissionDenied(_("Only the asker or a moderator can accept a reply."))
    if post.kind != Kind.REPLY:
        raise ValidationError(_("Only a reply can be accepted."))
    if is_accepted != (post.question.accepted_id == post.pk):
        move_acceptance(post.question, post if is_accepted else None)
        announce(post.question)
        if is_accepted:
            sending.tell_of_acceptance(post, user)


def move_acceptance(question: Question, reply: Post | None) -> None:
    for post, sign in ((question.accepted, -1), (reply, 1)):
        if post and post.author_id != question.author_id:
            _reward(post.author_id, sign * ACCEPTANCE_WORTH)
    question.accepted = reply
    question.save(update_fields=["accepted"])


def worth(kind: str, votes: int) -> int:
    return votes * (UPVOTE_WORTH[kind] if votes > 0 or kind == Kind.COMMENT else DOWNVOTE_COST)


def _reward(user_id: int | None, points: int) -> None:
    if user_id and points:
        User.objects.filter(pk=user_id).update(reputation=F("reputation") + points)
