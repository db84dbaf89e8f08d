"""The API's reads, and the writes whose answer needs a read. Each takes the caller first."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from cqa_plugin import runs
from cqa_plugin.access import get_thread, require_admin
from cqa_plugin.host import Viewer
from cqa_plugin.models import TrainingRun
from cqa_site.accounts.models import User
from cqa_site.forum import listing, posting, reading
from cqa_site.forum.access import get_post, get_question
from cqa_site.forum.models import Post, Question, Revision, State
from cqa_site.search import finding
from experts import for_you, invitations, suggestions
from experts.models import Preferences
from ranking import display, queue, reviews


def questions(_viewer: Viewer, search: str, tab: str) -> QuerySet[Any] | list[finding.Hit]:
    """Only their ids. `as_questions` loads a page of them."""
    return finding.search(finding.parse(search)) if search.strip() else listing.in_order(Question.objects.all(), tab)


def as_questions(found: list[Any]) -> list[Question]:
    loaded = Question.objects.listed().in_bulk([each.id for each in found])
    return [loaded[each.id] for each in found if each.id in loaded]


def replies(viewer: Viewer, question_id: int) -> dict[str, list[reading.Entry]]:
    entries = reading.read(viewer, get_question(viewer, question_id), reading.known_thread(question_id)).replies
    return {"results": [entry for entry in entries if entry.post.state != State.DELETED]}


def reply(author: User, question_id: int, **values: Any) -> reading.Entry:
    return _entry(author, posting.reply(author, question_id, **values))


def decide(moderator: User, reply_id: int, **values: str) -> reading.Entry:
    reviews.decide(moderator, str(reply_id), **values)  # type: ignore[arg-type]
    return _entry(moderator, get_post(moderator, reply_id))


def comments(viewer: Viewer, post_id: int) -> QuerySet[Post]:
    return Post.objects.public().filter(parent=get_post(viewer, post_id)).select_related("author").order_by("pk")


def revisions(viewer: Viewer, post_id: int) -> QuerySet[Revision]:
    return get_post(viewer, post_id).revisions.select_related("editor").order_by("-version")


def suggested_invitees(user: User, question_id: int) -> dict[str, Any]:
    thread = get_thread(user, str(question_id))
    return {"results": suggestions.suggest(user, thread), "pending": suggestions.is_being_ranked(thread)}


def questions_for(user: User) -> list[dict[str, str]]:
    invited = [(each.thread, "invited") for each in for_you.open_invitations(user)]
    fitting = invited + for_you.questions_for(user)
    return [{"question": thread.id, "title": thread.title, "reason": reason} for thread, reason in fitting]


def invitation_settings(user: User, **changes: Any) -> Preferences:
    if changes:
        invitations.set_preferences(user, **changes)
    return Preferences.of(str(user.pk))


def bookmarks(user: User) -> QuerySet[Any]:
    return listing.in_order(Question.objects.filter(bookmarked_by=user), "newest")


def member(_viewer: Viewer, username: str) -> User:
    return get_object_or_404(User, username=username, is_active=True)


def review_queue(moderator: User) -> list[queue.Item]:
    return queue.next_batch(moderator, queue.Filters())


def training_runs(admin: User) -> QuerySet[TrainingRun]:
    require_admin(admin)
    runs.recover()
    return TrainingRun.objects.select_related("version").order_by("-pk")


def training_run(admin: User, run_id: int) -> TrainingRun:
    return get_object_or_404(training_runs(admin), pk=run_id)


def cancel_run(admin: User, run_id: int) -> None:
    runs.cancel(admin, training_run(admin, run_id))


def _entry(viewer: Viewer, post: Post) -> reading.Entry:
    known = reading.known_thread(post.question_id)
    return reading.Entry(post, label=display.one_reply(known, viewer, str(post.pk)) if known else None)
