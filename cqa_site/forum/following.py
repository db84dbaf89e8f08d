"""Following questions and tags, and bookmarks."""

from typing import Any

from django.shortcuts import get_object_or_404

from cqa_site.accounts.models import User
from cqa_site.forum.access import get_question
from cqa_site.forum.models import Tag


def follow_question(user: User, question_id: int, on: bool) -> None:
    _switch(get_question(user, question_id).followers, user, on)


def bookmark(user: User, question_id: int, on: bool) -> None:
    _switch(get_question(user, question_id).bookmarked_by, user, on)


def follow_tag(user: User, tag_id: int, on: bool) -> None:
    _switch(get_object_or_404(Tag, pk=tag_id).followers, user, on)


def _switch(members: Any, user: User, on: bool) -> None:
    if on:
        members.add(user)
    else:
        members.remove(user)
