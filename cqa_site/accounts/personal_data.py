"""Everything the site holds about one member, for them to take away."""

from typing import Any

from cqa_site.accounts.models import User
from cqa_site.forum.models import Post, Question, Revision, Tag, Vote
from cqa_site.moderation.models import Flag
from experts.models import Invitation, Preferences


def export(user: User) -> dict[str, Any]:
    account = ("username", "email", "about", "date_joined", "last_login", "reputation", "mail", "suspended_until")
    post = ("id", "kind", "question", "body", "format", "score", "state", "created_at")
    tables = {
        "posts": Post.objects.filter(author=user).values(*post),
        "questions": Question.objects.filter(author=user).values("id", "title"),
        "revisions": Revision.objects.filter(editor=user).values("post", "title", "body", "created_at"),
        "votes": Vote.objects.filter(user=user).values("post", "value"),
        "flags": Flag.objects.filter(user=user).values("post", "reason", "created_at"),
        "bookmarks": Question.objects.filter(bookmarked_by=user).values_list("pk", flat=True),
        "followed_questions": Question.objects.filter(followers=user).values_list("pk", flat=True),
        "followed_tags": Tag.objects.filter(followers=user).values_list("name", flat=True),
        "invitations": Invitation.objects.filter(member=user.pk).values("thread", "outcome", "created_at"),
        "invitation_settings": Preferences.objects.filter(pk=user.pk).values(),
        "tokens": user.cqa_tokens.values("name", "created_at"),
    }
    return {
        "account": {name: getattr(user, name) for name in account},
        "uploads": [upload.get_absolute_url() for upload in user.cqa_uploads.all()],
        **{name: list(rows) for name, rows in tables.items()},
    }
