"""The costly parts of a thread's page. All visitors share one copy, and all members who have no part in it another."""

import secrets
from typing import Any, NamedTuple

from django.db.models import Exists, QuerySet
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from cqa_plugin.host import Viewer
from cqa_plugin.models import KnownThread
from cqa_plugin.prepared import prepared
from cqa_site.accounts.access import moderates
from cqa_site.accounts.models import User
from cqa_site.exchange import credits
from cqa_site.forum import discovery, fragments, reading
from cqa_site.forum.models import Post, Question, State, Vote
from cqa_site.forum.templatetags.forum import tag_links
from cqa_site.notifications.models import Notification
from experts.models import Invitation
from ranking.display import TABS
from ranking.models import LabelPolicy

TOKEN_PLACE = secrets.token_hex()  # stands for the CSRF token, and no post can guess it


class Parts(NamedTuple):
    structured_data: str
    tags: str
    posts: str


class Standing(NamedTuple):
    """What a member has to do with a thread."""

    has_posted: bool = False
    has_voted: bool = False
    follows: bool = False
    has_bookmarked: bool = False
    has_unread: bool = False
    was_invited: bool = False


def standing_of(member: User, question: Question) -> Standing:
    return Standing(*_standing(member.pk, question.pk, str(member.pk), str(question.pk))[0])


def parts_of(
    request: HttpRequest, question: Question, known: KnownThread | None, standing: Standing, tab: str
) -> tuple[Parts, bool]:
    """Also says whether they had been kept. `known` must have been read before `question`."""
    viewer = request.user
    is_personal = moderates(viewer) or standing.has_posted or standing.has_voted
    if is_personal or not known or question.state != State.PUBLIC:
        parts, kept = _render(request, viewer, question, known, tab), None
    else:
        key = ("thread", request.path, known.stamp, tab, viewer.is_authenticated, LabelPolicy.get().audience)
        kept = fragments.find(*key)
        # Rendered for nobody in particular, in case this member posts or votes at this very moment.
        anyone = User(pk=0) if viewer.is_authenticated else viewer
        parts = kept or fragments.keep(_render(request, anyone, question, known, tab), *key)
    if viewer.is_authenticated:
        parts = parts._replace(posts=mark_safe(parts.posts.replace(TOKEN_PLACE, get_token(request))))
    return parts, bool(kept)


def _render(request: HttpRequest, viewer: Viewer, question: Question, known: KnownThread | None, tab: str) -> Parts:
    read = reading.read(viewer, question, known, tab)
    context = {
        "request": request,
        "user": viewer,
        "csrf_token": TOKEN_PLACE,
        "question": question,
        "reading": read,
        "tab": tab,
        "tabs": TABS.items(),
        "credits": credits.for_thread(question.pk),
    }
    posts = render_to_string("forum/_posts.html", context)
    return Parts(discovery.structured_data(question, read), tag_links(question.tags.all()), posts)


@prepared
def _standing(member: int, question: int, member_key: str, question_key: str) -> QuerySet[Any]:
    ties: list[QuerySet[Any]] = [
        Post.objects.filter(question=question, author=member),
        Vote.objects.filter(post__question=question, user=member),
        Question.followers.through.objects.filter(question=question, user=member),
        Question.bookmarked_by.through.objects.filter(question=question, user=member),
        Notification.objects.filter(post__question=question, user=member, read_at=None),
        Invitation.objects.filter(thread=question_key, member=member_key),
    ]
    return Question.objects.filter(pk=question).values_list(*map(Exists, ties))
