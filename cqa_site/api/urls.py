from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from cqa_plugin import runs
from cqa_site.api import calls, inputs, outputs, views
from cqa_site.api.routing import Handler, endpoint, paged, route
from cqa_site.community import audit
from cqa_site.forum import editing, following, posting, tags, uploads, voting
from cqa_site.forum.access import get_post, get_question
from cqa_site.moderation import flags, members, threads
from cqa_site.notifications import inbox
from experts import invitations
from ranking import reviews


def switch(write: Callable[[Any, int, bool], None], on: str, off: str) -> dict[str, Any]:
    return {
        "put": endpoint(lambda user, key: write(user, key, True), on),
        "delete": endpoint(lambda user, key: write(user, key, False), off),
    }


def of_plugin(write: Callable[..., object], summary: str, takes: Any = None) -> Handler:
    """The reusable apps know ids as strings."""
    return endpoint(lambda user, key, **values: write(user, str(key), **values), summary, takes)


reading_and_writing = [
    route(
        "questions/",
        "questions",
        get=paged(
            calls.questions, "List or search questions", outputs.Question, inputs.QuestionFilter, calls.as_questions
        ),
        post=endpoint(posting.ask, "Ask", inputs.NewQuestion, outputs.WholeQuestion, 201),
    ),
    route(
        "questions/<int:id>/", "question", get=endpoint(get_question, "Read a question", gives=outputs.WholeQuestion)
    ),
    route(
        "questions/<int:id>/replies/",
        "replies",
        get=endpoint(calls.replies, "List all replies, in display order", gives=outputs.Replies),
        post=endpoint(calls.reply, "Reply", inputs.NewReply, outputs.Reply, 201),
    ),
    route("questions/<int:id>/follow/", "follow", **switch(following.follow_question, "Follow", "Stop following")),
    route("questions/<int:id>/bookmark/", "bookmark", **switch(following.bookmark, "Bookmark", "Remove the bookmark")),
    route(
        "posts/<int:id>/",
        "post",
        get=endpoint(get_post, "Read an opening post, a reply or a comment", gives=outputs.Post),
        patch=endpoint(editing.edit, "Edit", inputs.Edit, outputs.Post),
        delete=endpoint(editing.delete, "Delete"),
    ),
    route("posts/<int:id>/restore/", "restore", post=endpoint(editing.restore, "Restore")),
    route("posts/<int:id>/revisions/", "revisions", get=paged(calls.revisions, "List versions", outputs.Revision)),
    route(
        "posts/<int:id>/comments/",
        "comments",
        get=paged(calls.comments, "List comments", outputs.Post),
        post=endpoint(posting.comment, "Comment", inputs.Body, outputs.Post, 201),
    ),
    route("posts/<int:id>/vote/", "vote", put=endpoint(voting.vote, "Set your vote", inputs.Vote, outputs.Post)),
    route("replies/<int:id>/accepted/", "accepted", **switch(voting.accept, "Accept", "Take the acceptance back")),
    route("uploads/", "uploads", post=endpoint(uploads.store, "Upload a file", inputs.NewUpload, outputs.Upload, 201)),
    route("tags/", "tags", get=paged(lambda _viewer: tags.by_use(), "List tags", outputs.Tag)),
    route("tags/<int:id>/follow/", "follow_tag", **switch(following.follow_tag, "Follow", "Stop following")),
    route("users/<str:username>/", "user", get=endpoint(calls.member, "Read a profile", gives=outputs.Member)),
]
ones_own = [
    route("me/", "me", for_members=True, get=endpoint(lambda user: user, "Who you are", gives=outputs.Member)),
    route(
        "me/bookmarks/",
        "bookmarks",
        for_members=True,
        get=paged(calls.bookmarks, "List bookmarks", outputs.Question, load=calls.as_questions),
    ),
    route("me/inbox/", "inbox", for_members=True, get=paged(inbox.of, "List notifications", outputs.Notification)),
    route("me/inbox/read/", "read", post=endpoint(inbox.mark_read, "Mark all notifications as read")),
    route("me/for-you/", "for_you", for_members=True, get=paged(calls.questions_for, "Questions for you", outputs.Fit)),
    route(
        "me/invitation-settings/",
        "invitation_settings",
        for_members=True,
        get=endpoint(calls.invitation_settings, "Read them", gives=inputs.InvitationSettings),
        patch=endpoint(calls.invitation_settings, "Change them", inputs.InvitationSettings, inputs.InvitationSettings),
    ),
]
labels_and_invitees = [
    route(
        "replies/<int:id>/label/",
        "label",
        put=endpoint(calls.decide, "Confirm or correct a label (moderators)", inputs.Decision, outputs.Reply),
        delete=of_plugin(reviews.undo, "Undo your decision (moderators)"),
    ),
    route("replies/<int:id>/dispute/", "dispute", post=of_plugin(reviews.dispute, "Ask for a review of your reply")),
    route(
        "review/",
        "review",
        for_members=True,
        get=paged(calls.review_queue, "The next batch (moderators)", outputs.ReviewItem),
    ),
    route(
        "questions/<int:id>/suggested-invitees/",
        "invitees",
        for_members=True,
        get=endpoint(calls.suggested_invitees, "Whom to invite (the asker, moderators)", gives=outputs.Suggestions),
    ),
    route("questions/<int:id>/invitations/", "invite", post=of_plugin(invitations.invite, "Invite", inputs.Invitee)),
    route("questions/<int:id>/decline/", "decline", post=of_plugin(invitations.decline, "Decline your invitation")),
    route(
        "training-runs/",
        "runs",
        for_members=True,
        get=paged(calls.training_runs, "List runs (admins)", outputs.TrainingRun),
        post=endpoint(runs.retrain, "Retrain (admins)", inputs.NewRun, outputs.TrainingRun, 201),
    ),
    route(
        "training-runs/<int:id>/",
        "run",
        for_members=True,
        get=endpoint(calls.training_run, "Read a run (admins)", gives=outputs.TrainingRun),
        delete=endpoint(calls.cancel_run, "Cancel a run (admins)"),
    ),
]
moderating = [
    route(
        "flags/",
        "flagged",
        for_members=True,
        get=paged(flags.waiting, "Flagged and held posts (moderators)", outputs.Flagged),
    ),
    route(
        "posts/<int:id>/flags/",
        "flags",
        post=endpoint(flags.flag, "Flag", inputs.Reason),
        delete=endpoint(flags.dismiss, "Dismiss its flags (moderators)"),
    ),
    route("posts/<int:id>/approve/", "approve", post=endpoint(flags.approve, "Approve a held post (moderators)")),
    route(
        "questions/<int:id>/state/",
        "state",
        patch=endpoint(threads.set_switches, "Pin, close, lock (moderators)", inputs.Switches),
    ),
    route(
        "questions/<int:id>/duplicate/",
        "duplicate",
        put=endpoint(threads.mark_duplicate, "Mark as a duplicate (moderators)", inputs.Original),
    ),
    route(
        "replies/<int:id>/to-comment/",
        "to_comment",
        post=endpoint(threads.to_comment, "Turn into a comment (moderators)"),
    ),
    route(
        "replies/<int:id>/to-question/",
        "to_question",
        post=endpoint(
            threads.to_question, "Turn into a question (moderators)", inputs.Title, outputs.WholeQuestion, 201
        ),
    ),
    route(
        "members/<int:id>/suspension/",
        "suspension",
        put=endpoint(members.suspend, "Suspend (moderators)", inputs.Suspension),
    ),
    route(
        "members/<int:id>/remove-spammer/",
        "spammer",
        post=endpoint(members.remove_spammer, "Remove with all posts (moderators)"),
    ),
    route("tags/<int:id>/merge/", "merge", post=endpoint(tags.merge, "Merge or rename (moderators)", inputs.Merge)),
    route(
        "tags/<int:id>/discussion/",
        "discussion",
        **switch(tags.set_discussion, "Mark as discussion (moderators)", "Unmark (moderators)"),
    ),
    route(
        "audit-log/",
        "audit_log",
        for_members=True,
        get=paged(audit.entries, "The audit log (moderators)", outputs.AuditEntry),
    ),
]

app_name = "api"
urlpatterns = [
    path("", views.reference, name="docs"),
    path("schema/", login_not_required(SpectacularAPIView.as_view()), name="schema"),
    path("v1/", include(reading_and_writing + ones_own + labels_and_invitees + moderating)),
]
